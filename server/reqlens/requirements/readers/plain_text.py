"""Text files: a document, a table, or one requirement whose id is the file's name."""

import re

from reqlens.requirements.discovery import is_named_by_id, is_named_like_specification
from reqlens.requirements.extraction.extractor import extract
from reqlens.requirements.file import Expectation, NoRequirementsError, RequirementFile
from reqlens.requirements.headers import is_header
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers import delimited, document
from reqlens.requirements.rows import TableRow

_LONGEST_TITLE = 100
# In characters. No single requirement is this long.
_LONGEST_ITEM = 10_000


def read(file: RequirementFile) -> list[Requirement]:
    text = file.text.strip()
    if not text:
        raise NoRequirementsError("it is empty")
    is_named = file.expectation is Expectation.NAMED
    # Excel's "Unicode text".
    first_lines = text.split("\n", 5)[:5] if is_named else []
    if any(is_header(file, TableRow(re.split(r"[\t;,]", line))) for line in first_lines):
        return delimited.read(file)
    whole = _as_one(file, text)
    is_item = is_named_by_id(file.path) and len(text) <= _LONGEST_ITEM
    if is_item and not is_named:
        return [whole]
    if file.expectation.is_doubtful or not (is_named or file.is_in_named_folder):
        return document.read(file)
    is_document = is_named_like_specification(file.path) or len(text) > _LONGEST_ITEM
    with file.holding_back_problems() as problems:
        is_one_item = is_item or not (is_document or file.is_named_itself)
        several = extract(file, document.parse(file), is_one_item)
    if len(several) > 1 or (several and is_document):
        file.report_all(problems)
        file.set_aside(whole)
        return several
    if len(text) > _LONGEST_ITEM and not is_named_by_id(file.path):
        file.set_aside(whole)
        raise NoRequirementsError("it has no ids and no demands, and is too long to be just one")
    return [whole]


def _as_one(file: RequirementFile, text: str) -> Requirement:
    first, _, rest = text.partition("\n")
    # Unlike a title, the first line of wrapped text ends a sentence or runs on.
    is_title = len(first) <= _LONGEST_TITLE and not first.rstrip().endswith((".", ",", "。"))
    if rest and is_title and not rest[0].islower():
        return document.whole_file(file, first.strip(), rest.strip())
    return document.whole_file(file, "", text)
