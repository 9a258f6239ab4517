"""AsciiDoc, by lines. The parsers for Python are under the GPL, or not yet stable."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import groupby

from reqlens.requirements.documents.blocks import DocumentBlock, table_block
from reqlens.requirements.limits import UnreadableError, check_nesting
from reqlens.requirements.markup import tidy
from reqlens.requirements.rows import MOST_COLUMNS, Cell, grid_of

_HEADING = re.compile(r"(={1,6}|#{1,6}) +(\S.*)")
_ITEM = re.compile(r"\s*(\*+|-|\.+|\d+\.) +(\S.*)")
_TERM = re.compile(r"(\S.{0,200}?):{2,4}(?: +(.*))?")
_ATTRIBUTE = re.compile(r":([\w-]+)!?:(?: +(.*))?")
_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|```\w*")
_TABLE = re.compile(r"[|,]={3,}")
# Delimiters of blocks whose content is ordinary, breaks, and macros that hold no text.
_NO_TEXT = re.compile(
    r"={4,}|\*{4,}|_{4,}|--|'''|<<<|(?:image|include|toc|ifn?def|ifeval|endif)::.*"
)
_NOTE = re.compile(r"(?:NOTE|TIP): ")
_ANCHOR = re.compile(r"\[\[([^\[\],]+)[^\[\]]*\]\]|\[#([^\[\].,%]+)[^\[\]]*\]")
# A link without text shows the name after its anchor's comma.
_NAMED_ANCHOR = re.compile(r"\[\[([^\[\],\n]+), *([^\[\]\n]{1,200})\]\]")
_BARE_LINK = re.compile(r"<<([^<>,\n]+)>>")
_COLUMNS = re.compile(r"""cols=(?:"([^"]*)"|'([^']*)'|([^,\]]*))""")
_CELL_START = re.compile(
    r"(?:(?<!\S)(?:(\d{1,3})?(?:\.(\d{1,3}))?\+)?[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|"
)
_REFERENCE = re.compile(r"\{([\w-]+)\}")
_LONGEST_ATTRIBUTE = 2000
_INLINE_RULES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (
            r"\[\[[^\[\]\n]*\]\]|\banchor:[\w.-]+\[\]|\bimage::?[^\s\[]{1,300}\[[^\[\]\n]*\]| \+$",
            "",
        ),
        (r"<<(?:[^<>,\n]*, *)?([^<>\n]*)>>", r"\1"),
        (r"\b(?:xref:|link:|(?=https?:))([^\s\[]{1,300})\[\]", r"\1"),
        (r"\b(?:xref|link|https?|mailto):[^\s\[]{1,300}\[([^\[\]\n]*?)\^?\]", r"\1"),
        (r"\[\.?line-through\]#+([^#]+)#+", r"~~\1~~"),
        (r"\[\.?[\w.#-]{1,40}\]#+([^#]+)#+", r"\1"),
        (r"\*\*|__|``", ""),
        *[(rf"(?<!\w)\{m}(?=\S)([^{m}]+)(?<=\S)\{m}(?!\w)", r"\1") for m in "*_`"],
        (r"\\([|{])", r"\1"),
    ]
]
_INLINE_MARKUP = re.compile(r"[\[<*_`+\\]")


def parse(text: str) -> list[DocumentBlock]:
    return _Parser(text).run()


class _Parser:
    def __init__(self, text: str) -> None:
        self._lines = deque(enumerate(map(str.rstrip, text.split("\n")), 1))
        self._blocks: list[DocumentBlock] = []
        self._shown_names = dict(_NAMED_ANCHOR.findall(text))
        self._attributes = {"nbsp": " ", "sp": " ", "empty": "", "plus": "+", "vbar": "|"}
        # The lines in brackets above the next block.
        self._options = ""
        # The marker of each list that we are in.
        self._markers: list[str] = []
        # The lines of the last block, while more may follow.
        self._open: list[str] = []
        self._is_attached = False

    def run(self) -> list[DocumentBlock]:
        while self._lines:
            number, line = self._lines.popleft()
            if line.startswith("//") and not _VERBATIM.fullmatch(line):
                continue
            if not self._read_structure(number, line):
                self._read_text(number, line)
        self._close()
        return self._blocks

    def _read_structure(self, number: int, line: str) -> bool:
        if not line or line == "+" or _NO_TEXT.fullmatch(line):
            self._close()
            self._is_attached |= line == "+"
        elif attribute := _ATTRIBUTE.fullmatch(line):
            value = self._expanded(attribute[2] or "")
            self._attributes[attribute[1].lower()] = value[:_LONGEST_ATTRIBUTE]
        elif line[0] == "[" and line[-1] == "]" and ("] " not in line or "=" in line):
            self._close()
            self._options += line
        elif _VERBATIM.fullmatch(line):
            body = self._until("```" if line[0] == "`" else line, number)
            if line[0] != "/":
                text = "\n".join(each for _, each in body)
                end = number + len(body) + 1
                self._add(DocumentBlock("verbatim", text, self._depth(), number, end, style="code"))
        elif _TABLE.fullmatch(line):
            if rows := grid_of(self._rows(self._until(line, number), line[0] == ",")):
                self._add(table_block(rows, self._depth()))
        else:
            return False
        return True

    def _read_text(self, number: int, line: str) -> None:
        block = DocumentBlock("paragraph", "", 0, number, number)
        is_in_paragraph = bool(self._open) and not self._markers
        if (heading := _HEADING.fullmatch(line)) and not is_in_paragraph:
            self._markers = []
            self._start(block._replace(kind="heading", depth=len(heading[1])), heading[2])
            self._close()
        elif item := _ITEM.fullmatch(line):
            marker = "." if item[1][0].isdecimal() else item[1]
            block = block._replace(style="numbered") if marker[0] == "." else block
            self._start(block._replace(kind="item", depth=self._nest(marker, number)), item[2])
        elif "::" in line and (term := _TERM.fullmatch(line)):
            depth = self._nest("::", number)
            self._start(block._replace(kind="item", depth=depth), f"{term[1]}: {term[2] or ''}")
        elif self._open:
            self._open.append(line.strip())
        elif line[0] == "." and line[1:2].strip(". "):
            self._start(block._replace(style="bold", depth=self._depth()), line[1:])
            self._close()
        else:
            if _NOTE.match(line):
                block = block._replace(style="note")
            elif line[0] == line[-1] == "*" and "*" not in line.strip("*"):
                block = block._replace(style="bold")
            self._start(block._replace(depth=self._depth()), line.strip())

    def _start(self, block: DocumentBlock, line: str) -> None:
        if anchor := _ANCHOR.search(self._options) or _ANCHOR.match(line):
            block = block._replace(anchor=anchor[1] or anchor[2])
        self._add(block)
        self._open = [line]

    def _add(self, block: DocumentBlock) -> None:
        self._close()
        self._blocks.append(block)
        self._options, self._is_attached = "", False

    def _close(self) -> None:
        if self._open:
            block = self._blocks[-1]
            text = self._plain("\n".join(self._open)).strip()
            last_line = (block.line or 1) + len(self._open) - 1
            self._blocks[-1] = block._replace(text=text, last_line=last_line)
            self._open = []

    def _depth(self) -> int:
        """Of a block that is no item. It ends the lists unless a `+` attaches it."""
        if not self._is_attached:
            self._markers = []
        return len(self._markers)

    def _nest(self, marker: str, number: int) -> int:
        if marker in self._markers:
            del self._markers[self._markers.index(marker) :]
        self._markers.append(marker)
        check_nesting(len(self._markers), number)
        return len(self._markers)

    def _until(self, delimiter: str, start: int) -> list[tuple[int, str]]:
        body: list[tuple[int, str]] = []
        is_table = _TABLE.fullmatch(delimiter)
        while self._lines:
            number, line = self._lines.popleft()
            if line == delimiter:
                return body
            # No cell holds a section, so a table that was left open ends at the next one.
            if is_table and line.startswith("==") and _HEADING.fullmatch(line):
                opening = DocumentBlock("verbatim", delimiter, 0, start, start, style="broken")
                self._close()
                self._blocks.append(opening)
                self._lines.appendleft((number, line))
                return body
            body.append((number, line))
        raise UnreadableError(f"no line with {delimiter} closes the block that starts here", start)

    def _rows(self, body: list[tuple[int, str]], has_commas: bool) -> list[list[Cell]]:
        if has_commas:
            split = ((number, next(csv.reader([line]))) for number, line in body if line)
            return [[Cell(self._plain(text.strip()), n, n) for text in row] for n, row in split]
        cells = [cell._replace(text=tidy(self._plain(cell.text))) for cell in _cells(body)]
        first_line = next((list(row) for _, row in groupby(cells, lambda cell: cell.line)), [])
        width = _declared_width(self._options) or sum(cell.width for cell in first_line)
        rows: list[list[Cell]] = []
        # By the number of a row, how much of it is taken.
        taken: dict[int, int] = {}
        for cell in cells:
            while not rows or taken.get(len(rows), 0) >= width:
                rows.append([])
            rows[-1].append(cell)
            for number in range(len(rows), len(rows) + cell.height):
                taken[number] = taken.get(number, 0) + cell.width
        return rows

    def _expanded(self, text: str) -> str:
        return _REFERENCE.sub(lambda name: self._attributes.get(name[1].lower(), name[0]), text)

    def _plain(self, text: str) -> str:
        text = self._expanded(text)
        if _INLINE_MARKUP.search(text):
            text = _BARE_LINK.sub(lambda link: self._shown_names.get(link[1], link[0]), text)
            for pattern, replacement in _INLINE_RULES:
                text = pattern.sub(replacement, text)
        return text


def _cells(body: list[tuple[int, str]]) -> Iterator[Cell]:
    starts: list[tuple[Cell, list[str]]] = []
    for number, line in body:
        if line.startswith("//"):
            continue
        before, *rest = _CELL_START.split(line)
        if starts and before.strip():
            item = _ITEM.fullmatch(before)
            starts[-1][1].append(f"- {item[2]}" if item else before)
            starts[-1] = starts[-1][0]._replace(last_line=number), starts[-1][1]
        for width, height, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            spans = min(int(width or 1) or 1, MOST_COLUMNS), int(height or 1) or 1
            starts.append((Cell("", number, number, *spans), [text]))
    for cell, lines in starts:
        # A cell that holds only an anchor shows the anchor's name to those who cite it.
        anchor = _ANCHOR.fullmatch("".join(lines).strip())
        yield cell._replace(text=anchor[1] or anchor[2] if anchor else "\n".join(lines))


def _declared_width(options: str) -> int:
    if not (match := _COLUMNS.search(options)):
        return 0
    value = (match[1] or match[2] or match[3] or "").strip()
    if value.isdecimal():
        return int(value[:3])
    repeats = (re.match(r"\s*(\d{1,3})\*", column) for column in re.split("[,;]", value))
    return sum(int(repeat[1]) if repeat else 1 for repeat in repeats)
