"""Text without markup, wrapped and cut into pages as in an RFC or a PDF."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from reqlens.requirements.documents.blocks import BULLET, DocumentBlock, depth_of_title, table_block
from reqlens.requirements.rows import TableRow
from reqlens.requirements.sentences import is_statement

_DOTTED_NUMBER = re.compile(r"\d+(?:\.\d+)+\.?\s+[^\Wa-z\d]")
_RULE = re.compile(r"([-=~*_])\1{2,}")
_HASHES = re.compile(r"(#{1,6}) +(.*)")
_CONTENTS_ENTRY = re.compile(r"\s*\d[\d.]*\s.{1,120} \d{1,3}")
_DIGITS = re.compile(r"\d+")
_ENDS = (".", "!", "?", ":", ";", "。")
# A page's header and footer are among this many lines from its edge.
_MARGIN = 3


class Line(NamedTuple):
    text: str
    # None in a file without lines, where `place` says where it is.
    number: int | None
    place: str = ""
    # Set in bold, or larger than the body.
    is_prominent: bool = False
    # Of a row of a table.
    cells: Sequence[str] = ()


def parse(text: str) -> list[DocumentBlock]:
    pages: list[list[Line]] = [[]]
    for number, line in enumerate(text.split("\n"), 1):
        if "\f" in line:
            pages.append([])
        pages[-1].append(Line(line.replace("\f", "").rstrip(), number))
    return parse_pages(pages)


def parse_pages(pages: Sequence[Sequence[Line]]) -> list[DocumentBlock]:
    blocks: list[DocumentBlock] = []
    for is_table, run in groupby(_joined(pages), lambda line: bool(line.cells)):
        lines = list(run)
        blocks += [table_block(_rows(lines))] if is_table else _blocks(lines)
    return blocks


def _rows(lines: Iterable[Line]) -> list[TableRow]:
    rows: list[TableRow] = []
    for line in lines:
        is_rest = rows and not line.cells[0] and line.place != rows[-1].place
        if is_rest and len(line.cells) == len(rows[-1].cells):
            # The page ended in the middle of the row.
            cells = [
                " ".join(pair).strip() for pair in zip(rows[-1].cells, line.cells, strict=True)
            ]
            rows[-1] = rows[-1]._replace(cells=cells)
        else:
            rows.append(TableRow(line.cells, place=line.place))
    return rows


def _contents(lines: Sequence[Line]) -> set[int]:
    """The lines of a list of contents without dots: titles in a row that end in a page number."""
    filled = [n for n, line in enumerate(lines) if line.text.strip()]
    is_entry = [_CONTENTS_ENTRY.fullmatch(lines[n].text) is not None for n in filled]
    found: set[int] = set()
    last = -_MARGIN - 1
    for index, position in enumerate(filled):
        # Once it has begun, a title may be wrapped.
        if is_entry[index] and (index - last <= _MARGIN or sum(is_entry[index : index + 3]) == 3):
            is_text = index - last > 1 and index and lines[filled[index - 1]].text.endswith(".")
            if not is_text or sum(is_entry[index : index + 2]) == 2:
                found.add(position)
                last = index
    return found


def _joined(pages: Sequence[Sequence[Line]]) -> list[Line]:
    """All lines but the headers and footers, so that a sentence can run over a page's end."""
    margins = [_margin(page) for page in pages]
    uses = Counter(shape for margin in margins for shape in set(margin.values()))
    least = max(2, len(pages) / 2)
    lines: list[Line] = []
    for page, margin in zip(pages, margins, strict=True):
        kept = [line for n, line in enumerate(page) if n not in margin or uses[margin[n]] < least]
        filled = [n for n, line in enumerate(kept) if line.text.strip()]
        if filled:
            is_going_on = kept[filled[0]].text.lstrip()[0].islower()
            if lines and lines[-1].text.endswith(_ENDS) and not (is_going_on or lines[-1].cells):
                lines.append(Line("", None))
            lines += kept[filled[0] : filled[-1] + 1]
    return lines


def _margin(page: Sequence[Line]) -> dict[int, str]:
    """The lines that may be a header or a footer, with their numbers blanked."""
    filled = [n for n, line in enumerate(page) if line.text.strip()]
    shapes = {}
    for n in filled[:_MARGIN] + filled[-_MARGIN:]:
        text = " ".join(page[n].text.split())
        # Requirements that differ only in their numbers are no footers.
        if not (page[n].cells or is_statement(text)) and not re.match(r"\W?[A-Z]+[-_]?\d", text):
            shapes[n] = _DIGITS.sub("0", text)
    return shapes


def _blocks(lines: Sequence[Line]) -> Iterator[DocumentBlock]:
    group: list[Line] = []
    indents: list[int] = []
    contents = _contents(lines)
    for index, line in enumerate(lines):
        text = line.text.strip()
        following = lines[index + 1].text.strip() if index + 1 < len(lines) else ""
        is_wrapped = bool(group) and not group[-1].text.endswith(_ENDS) and not line.is_prominent
        depth = _heading_depth(line, following, is_wrapped)
        is_gap = not text or _RULE.fullmatch(text) or index in contents
        is_start = BULLET.match(text) or _DOTTED_NUMBER.match(text)
        # A sentence runs on, also where its bold words fill a line.
        is_rest = bool(group) and not group[-1].text.endswith(_ENDS) and text[:1].islower()
        is_restyled = bool(group) and line.is_prominent != group[-1].is_prominent and not is_rest
        if group and (is_gap or depth or is_start or is_restyled):
            yield _block(group, indents)
            group = []
        if index in contents:
            yield DocumentBlock(
                "paragraph", text, 0, line.number, line.number, line.place, style="link"
            )
        elif depth:
            title = text.lstrip("# ")
            yield DocumentBlock("heading", title, depth, line.number, line.number, line.place)
            indents.clear()
        elif not is_gap:
            group.append(line)
    if group:
        yield _block(group, indents)


def _heading_depth(line: Line, following: str, is_wrapped: bool) -> int:
    text = line.text.strip()
    if hashes := _HASHES.fullmatch(text):
        return len(hashes[1])
    if not text or len(text) > 80 or _RULE.fullmatch(text):
        return 0
    depth = depth_of_title(text)
    if _RULE.fullmatch(following) and not is_wrapped and not text.endswith("."):
        return depth or (1 if following[0] == "=" else 2)
    if not depth or is_statement(text) or following[:1].islower():
        return 0
    # "1. Log in" is a step, unless it stands out or stands alone.
    stands_alone = not following and not is_wrapped and not line.text[0].isspace()
    return depth if depth > 1 or line.is_prominent or stands_alone or text.isupper() else 0


def _block(group: Sequence[Line], indents: list[int]) -> DocumentBlock:
    """`indents` has the indent of each list that we are in, and is brought up to date."""
    first = group[0]
    text = "\n".join(line.text.strip() for line in group)
    block = DocumentBlock("paragraph", text, 0, first.number, group[-1].number, first.place)
    indent = len(first.text) - len(first.text.lstrip())
    bullet = BULLET.match(text)
    while indents and indents[-1] >= indent:
        indents.pop()
    if not bullet:
        is_bold = all(line.is_prominent for line in group)
        return block._replace(depth=len(indents), style="bold" if is_bold else "")
    indents.append(indent)
    item = block._replace(kind="item", text=text[bullet.end() :], depth=len(indents))
    return item._replace(style="numbered") if bullet[1] else item
