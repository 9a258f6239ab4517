"""Text files: as a rule one requirement, whose id is the file's name."""

import re

from reqlens.requirements.blocks import Block
from reqlens.requirements.ids import IdFinder
from reqlens.requirements.model import Requirement
from reqlens.requirements.outline import read_by_ids
from reqlens.requirements.readers import delimited
from reqlens.requirements.source import Expectation, NoRequirementsError, Source
from reqlens.requirements.tables import Row, is_header

_LONGEST_TITLE = 100


def read(source: Source) -> list[Requirement]:
    if source.expectation is Expectation.NAMED and (several := _read_several(source)):
        return several
    text = source.text.strip()
    if not text:
        raise NoRequirementsError("it is empty")
    first, _, rest = text.partition("\n")
    # Unlike a title, the first line of wrapped text ends a sentence or runs on.
    is_title = len(first) <= _LONGEST_TITLE and not first.rstrip().endswith((".", ",", "。"))
    if rest and is_title and not rest[0].islower():
        return [whole_file(source, first.strip(), rest.strip())]
    return [whole_file(source, "", text)]


def whole_file(source: Source, title: str, text: str) -> Requirement:
    identifier = source.file.stem
    return Requirement(
        id=identifier,
        title=re.sub(rf"^{re.escape(identifier)}(?:\W+|$)", "", title),
        text=text,
        path=source.path,
        line=1,
        last_line=source.last_line,
        scope=source.file.parent.name + "/",
    )


def _read_several(source: Source) -> list[Requirement]:
    """Excel's "Unicode text" is a table, and some lists have one id to a line."""
    lines = source.text.split("\n")
    if any(is_header(source, Row(re.split(r"[\t;,]", line))) for line in lines[:5]):
        return delimited.read(source)
    finder = IdFinder(source.settings.id_pattern)
    labels = filter(None, map(finder.leading, lines))
    if sum(finder.is_certain(label.id) for label in labels) < 2:
        return []
    return read_by_ids(source, [Block("paragraph", source.text.rstrip(), 0, 1, source.last_line)])
