"""Text files: as a rule one requirement, whose id is the file's name."""

import re

from reqlens.requirements.blocks import DocumentBlock
from reqlens.requirements.file import Expectation, NoRequirementsError, RequirementFile
from reqlens.requirements.ids import IdFinder
from reqlens.requirements.model import Requirement
from reqlens.requirements.outline import read_by_ids
from reqlens.requirements.readers import delimited
from reqlens.requirements.tables import TableRow, is_header

_LONGEST_TITLE = 100


def read(file: RequirementFile) -> list[Requirement]:
    if file.expectation is Expectation.NAMED and (several := _read_several(file)):
        return several
    text = file.text.strip()
    if not text:
        raise NoRequirementsError("it is empty")
    first, _, rest = text.partition("\n")
    # Unlike a title, the first line of wrapped text ends a sentence or runs on.
    is_title = len(first) <= _LONGEST_TITLE and not first.rstrip().endswith((".", ",", "。"))
    if rest and is_title and not rest[0].islower():
        return [whole_file(file, first.strip(), rest.strip())]
    return [whole_file(file, "", text)]


def whole_file(file: RequirementFile, title: str, text: str) -> Requirement:
    identifier = file.disk_path.stem
    return Requirement(
        id=identifier,
        title=re.sub(rf"^{re.escape(identifier)}(?:\W+|$)", "", title),
        text=text,
        path=file.path,
        line=1,
        last_line=file.last_line,
        scope=file.disk_path.parent.name + "/",
    )


def _read_several(file: RequirementFile) -> list[Requirement]:
    """Excel's "Unicode text" is a table, and some lists have one id to a line."""
    lines = file.text.split("\n")
    if any(is_header(file, TableRow(re.split(r"[\t;,]", line))) for line in lines[:5]):
        return delimited.read(file)
    finder = IdFinder(file.settings.id_pattern)
    labels = [label for line in lines if (label := finder.leading(line))]
    if sum(finder.is_certain(label.id) for label in labels) < 2:
        return []
    return read_by_ids(file, [DocumentBlock("paragraph", file.text.rstrip(), 0, 1, file.last_line)])
