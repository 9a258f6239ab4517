"""Makes real the structure that people only type: bullets, numbers, and lines that are titles."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from reqlens.requirements import vocabulary
from reqlens.requirements.documents.blocks import (
    BULLET,
    DocumentBlock,
    is_contents_line,
    number_of_title,
)
from reqlens.requirements.extraction.numbering import nested_by_numbers
from reqlens.requirements.extraction.outline import DEEPEST_HEADING, Purpose, purpose_of
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import ends_in_verb, is_statement, is_story, is_wish, word_count
from reqlens.requirements.vocabulary import fold

TYPED_NUMBER = lazy(r"(\d+(?:\.\d+)+)(?:\.?\s+|\.(?=[A-Z]))(?![a-z])")
_FIELD_END = r"(?:\(s\))? ?(?:[:：|\n]|$)"
_USE_CASE_FIELD = lazy(rf"\W*{vocabulary.USE_CASE_FIELD}{_FIELD_END}")
_OTHER_FIELD = lazy(
    rf"\W*(?:{vocabulary.CRITERIA}|{vocabulary.DETAIL_FIELD}|{vocabulary.TEXT_NAME}){_FIELD_END}"
)
_TITLE = lazy(r"[^\n]{2,80}(?<![.,;!?。，；])")
_FIELD_VALUE = lazy(r"(?<=:) \D{1,80}$")
_MOST_TITLE_WORDS = 9
_UNNUMBERED = 2 * DEEPEST_HEADING + 1


def is_use_case_field(text: str) -> bool:
    """Whether it starts with a name such as "Actor" or "Precondition"."""
    return _USE_CASE_FIELD.match(fold(text[:50])) is not None


def is_known_field(text: str) -> bool:
    return is_use_case_field(text) or _OTHER_FIELD.match(fold(text[:50])) is not None


def split_lines(block: DocumentBlock) -> Iterator[DocumentBlock]:
    """Lines are one paragraph to the format, and may be several to their writer."""
    lines = block.text.split("\n") if block.kind == "paragraph" else []
    # In wrapped prose, some line runs on.
    are_apart = len(lines) > 2 and all(
        below[:1].isupper() or above.endswith((".", "。")) for above, below in pairwise(lines)
    )
    # So does a story that has a line for each of its clauses.
    are_apart = are_apart and (is_story(lines[0]) or not is_story(" ".join(lines[:2])))
    start = offset = 0
    for above, line in pairwise(lines):
        offset += len(above) + 1
        is_marked = BULLET.match(line) or TYPED_NUMBER.match(line) or is_known_field(line)
        is_marked = is_marked or (line.endswith(":") and above.endswith(".") and _is_short(line))
        is_under_title = not start and purpose_of(above) is not Purpose.UNKNOWN and _is_short(above)
        if are_apart or is_marked or (is_under_title and not line[:1].islower()):
            yield block.part(start, offset)
            start = offset
    yield block.part(start, len(block.text)) if start else block


def outlined(blocks: Sequence[DocumentBlock], labelled: Container[int]) -> list[DocumentBlock]:
    """The same blocks in the same places, as the kinds that they were meant to be."""
    uses = Counter(_FIELD_VALUE.sub("", block.text) for block in blocks)
    found: list[DocumentBlock] = []
    # The shape of the marker of each typed list that we are in.
    shapes: list[str] = []
    for position, block in enumerate(blocks):
        if position in labelled:
            shapes = []
        elif depth := _title_depth(blocks, position, _recurs(block, uses)):
            block, shapes = block._replace(kind="heading", depth=depth), []
        elif block.kind == "paragraph" and (
            marker := TYPED_NUMBER.match(block.text) or BULLET.match(block.text)
        ):
            shape = re.sub(r"[a-zA-Z]+", "a", re.sub(r"\d+", "1", marker[0].strip()))
            shapes = [*shapes[: shapes.index(shape) if shape in shapes else None], shape]
            block = block._replace(
                kind="item",
                text=block.text if "1.1" in shape else block.text[marker.end() :],
                depth=block.depth + len(shapes),
                style="numbered" if marker[1] else "",
            )
        elif block.kind != "heading" and block.depth:
            block = block._replace(depth=block.depth + len(shapes))
        elif found and _runs_on(found[-1], block, blocks[position + 1 : position + 2]):
            block = block._replace(depth=found[-1].depth or 1)
        else:
            shapes = []
        found.append(block)
    return nested_by_numbers(found)


def _recurs(block: DocumentBlock, uses: Counter[str]) -> bool:
    """Then it names a field, and no section. A numbered title is in the contents too."""
    count = uses[_FIELD_VALUE.sub("", block.text)]
    is_numbered = block.style == "numbered" or number_of_title(block.text)
    return count > 2 or (count == 2 and not is_numbered)


def _runs_on(above: DocumentBlock, block: DocumentBlock, below: Sequence[DocumentBlock]) -> bool:
    """Whether a paragraph belongs to the block above it. Word and PDF do not say so."""
    if block.kind != "paragraph" or block.line or above.kind not in ("item", "paragraph"):
        return False
    if not above.depth:
        return block.text[:1].islower()
    is_broken = above.text[-1:] not in ".!?。;" and not block.text[:1].isupper()
    is_between = block.text.endswith(".") and any(each.kind == "item" for each in below)
    return (is_broken or is_between) and not block.text.endswith((":", "："))


def _title_depth(blocks: Sequence[DocumentBlock], position: int, recurs: bool) -> int:
    """0 unless the block is a title that was not given the style of one."""
    block = blocks[position]
    # Word's automatic numbers make a title an item.
    is_numbered = block.kind == "item" and block.style == "numbered" and block.line is None
    is_line = block.kind == "paragraph" and not block.depth and block.style in ("", "bold")
    if not (is_line or is_numbered) or not _is_short(block.text) or position + 1 == len(blocks):
        return 0
    text, below = block.text, blocks[position + 1]
    above = blocks[position - 1] if position else DocumentBlock("heading", "")
    purpose = purpose_of(text)
    # A list goes on under it.
    if (
        is_known_field(text)
        or recurs
        or (below.depth > block.depth + 1 and below.kind == "item" == above.kind)
    ):
        return 0
    is_known = (purpose.is_aside and (text[-1] != ":" or block.style == "bold")) or (
        purpose is Purpose.REQUIREMENTS and word_count(text) < 5
    )
    is_over_text = below.kind != "heading" and not below.depth and not BULLET.match(below.text)
    if is_numbered:
        # The last item of a list is over text too.
        is_last = (above.kind, above.depth) == (block.kind, block.depth)
        is_over_text &= not (is_last or text[0].islower() or below.text[:1].islower())
        return (DEEPEST_HEADING + block.depth) * (is_over_text or (is_known and block.depth == 1))
    if number := number_of_title(text):
        is_title = is_known or block.style == "bold" or (is_over_text and below.text[:1].isalpha())
        is_title = is_title or number_of_title(below.text) == (*number, 1)
        return (DEEPEST_HEADING + len(number)) * is_title
    # The value of a field can stand on a line of its own.
    is_value = above.text.endswith(":") or is_known_field(above.text)
    is_over_fields = is_known_field(below.text) and not is_value and text[-1] != ":"
    is_over_more = below.kind in ("item", "table") or not _TITLE.fullmatch(below.text)
    is_name = is_over_more and word_count(text) < 5 and ":" not in text and len(text) < 30
    if BULLET.match(text) or not (is_known or is_over_fields or is_name or block.style == "bold"):
        return 0
    # Nothing says how far an introduction reaches, so no other title is taken to be part of it.
    return _UNNUMBERED + (purpose is not Purpose.REQUIREMENTS)


def _is_short(text: str) -> bool:
    if not _TITLE.fullmatch(text) or word_count(text) > _MOST_TITLE_WORDS:
        return False
    return not (is_statement(text) or is_wish(text) or ends_in_verb(text) or is_contents_line(text))
