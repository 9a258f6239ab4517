"""Recognises use cases by their fields, where they have no ids and perhaps no headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from reqlens.requirements import vocabulary
from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.extraction.outline import Purpose, caption_of, purpose_of
from reqlens.requirements.patterns import lazy
from reqlens.requirements.vocabulary import fold

_FIELD = lazy(rf"^\W*{vocabulary.USE_CASE_FIELD}(?:\(s\))? ?(?:[:|]|$)", re.MULTILINE)
_LONGEST_TITLE = 100
# Below any heading that people use.
_DEPTH = 8


def is_use_case(text: str, has_steps: bool) -> bool:
    """Whether it has the fields of exactly one."""
    fields = Counter(_FIELD.findall(fold(text)))
    return len(fields) + has_steps > 1 and max(fields.values()) == 1


def with_titles(blocks: Sequence[DocumentBlock]) -> list[DocumentBlock]:
    """The same, with a heading for each plain line that stands right above a use case's fields."""
    parts = [part for block in blocks for part in _split(block)]
    titles = {n for n in range(len(parts) - 1) if _is_title(parts, n)}
    if len(titles) < 2:
        return list(blocks)
    for index, part in enumerate(parts):
        # The last use case ends where the next chapter starts.
        is_chapter = purpose_of(caption_of(part)) is not Purpose.UNKNOWN and not _starts_field(part)
        if index in titles or is_chapter:
            parts[index] = part._replace(kind="heading", depth=_DEPTH - is_chapter)
    return parts


def _split(block: DocumentBlock) -> Iterator[DocumentBlock]:
    first, _, rest = block.text.partition("\n")
    if block.kind == "paragraph" and _FIELD.match(fold(rest[:50])) and not _starts_field(block):
        yield block.part(0, len(first))
        yield block.part(len(first), len(block.text))
    else:
        yield block


def _is_title(blocks: Sequence[DocumentBlock], index: int) -> bool:
    block = blocks[index]
    if block.kind != "paragraph" or not _starts_field(blocks[index + 1]) or _starts_field(block):
        return False
    # The value of a field can stand on a line of its own, and a description under a heading.
    above = blocks[index - 1] if index else None
    is_text = above and (
        above.text.endswith(":") or (above.kind == "heading" and block.text.endswith("."))
    )
    is_flow = re.search("steps|flow|flu[xj]o|scenario", fold(blocks[index + 1].text[:25]))
    return len(block.text) <= _LONGEST_TITLE and "\n" not in block.text and not (is_text or is_flow)


def _starts_field(block: DocumentBlock) -> bool:
    return _FIELD.match(fold(block.text[:50])) is not None
