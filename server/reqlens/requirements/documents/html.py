"""HTML, whether a person, a wiki or a converter wrote it."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Literal

from reqlens.requirements.documents.blocks import DocumentBlock, table_block, with_typed_headings
from reqlens.requirements.limits import check_nesting
from reqlens.requirements.markup import STRUCK_TAGS, tidy, without_stray_markup
from reqlens.requirements.rows import MOST_COLUMNS, Cell, grid_of

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_LISTS = frozenset({"ul", "ol", "dd"})
_BREAKS = _HEADINGS | _LISTS | {
    "p", "div", "li", "dl", "dt", "pre", "blockquote", "hr", "section", "article", "main", "body",
    "header", "aside", "details", "summary", "figure", "figcaption", "caption", "table", "tr",
}  # fmt: skip
_HIDDEN = frozenset({"script", "style", "title", "nav", "footer", "template", "svg", "button"})
# The sign that generators put after a heading, to link to it.
_HIDDEN_CLASSES = frozenset({"headerlink", "anchor", "hash-link"})
_EMPTY = frozenset({"br", "hr", "img", "input", "link", "meta"})
_SPACES = re.compile(r"\s+")


def parse(html: str) -> list[DocumentBlock]:
    return list(with_typed_headings(parse_fragment(html)))


def parse_fragment(html: str, line: int = 1, keeps_spaces: bool = False) -> list[DocumentBlock]:
    parser = _Parser(line - 1, keeps_spaces)
    parser.feed(without_stray_markup(html))
    parser.close()
    return parser.blocks


@dataclass
class _Table:
    rows: list[list[Cell]] = field(default_factory=list)
    # The cell that is being read.
    cell: Cell | None = None


class _Parser(HTMLParser):
    """End tags are often left out, so any tag that starts a block ends the one before."""

    def __init__(self, offset: int, keeps_spaces: bool) -> None:
        super().__init__()
        self.blocks: list[DocumentBlock] = []
        self._offset = offset
        self._keeps_spaces = keeps_spaces
        self._pieces: list[str] = []
        self._line = self._last_line = 0
        self._opener = ""
        self._lists: list[str] = []
        self._table: _Table | None = None
        self._inner_tables = 0
        self._hidden: list[str] = []
        self._open = {"bold": 0, "link": 0}
        # The styles that all text of the block has had.
        self._styles: set[str] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if self._hidden:
            self._hidden += [tag] * (tag == self._hidden[0])
        elif tag not in _EMPTY and _is_hidden(tag, values):
            self._hidden = [tag]
        elif tag == "br":
            self._pieces.append("\n")
        elif tag in ("table", "tr", "td", "th"):
            self._start_in_table(tag, values)
        elif tag in _BREAKS:
            self._start_block(tag)
        else:
            self._mark(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        if self._hidden:
            del self._hidden[: tag == self._hidden[0]]
        elif tag == "table" and self._table and not self._inner_tables:
            self._end_table()
        elif tag in _BREAKS and self._table:
            self._inner_tables -= tag == "table"
            self._pieces.append("\n")
        elif tag in _BREAKS:
            self._end_block()
            self._opener = ""
            if tag in _LISTS and self._lists:
                self._lists.pop()
        else:
            self._mark(tag, -1)

    def handle_data(self, data: str) -> None:
        if self._hidden:
            return
        if content := data.strip():
            start = self._offset + self.getpos()[0] + data.count("\n", 0, data.index(content[0]))
            self._line = self._line or start
            self._last_line = start + content.count("\n")
            styles = {style for style, count in self._open.items() if count}
            self._styles = styles if self._styles is None else self._styles & styles
        is_exact = self._keeps_spaces or self._opener == "pre"
        self._pieces.append(data if is_exact else _SPACES.sub(" ", data))

    def close(self) -> None:
        super().close()
        self._end_table()
        self._end_block()

    def _mark(self, tag: str, step: int) -> None:
        if tag in STRUCK_TAGS:
            self._pieces.append("~~")
        elif style := {"b": "bold", "strong": "bold", "a": "link"}.get(tag):
            self._open[style] = max(self._open[style] + step, 0)

    def _start_block(self, tag: str) -> None:
        if self._table and tag in ("h1", "h2") and not self._keeps_spaces:
            # A table that holds chapters only lays out the page.
            self._end_table()
        if self._table:
            if self._pieces[-1:] != ["\n- "]:
                self._pieces.append("\n- " if tag == "li" else "\n")
            return
        # A paragraph that opens a list item is the item's own text.
        is_in_item = self._opener == "li" and not self._line and tag in ("p", "div")
        self._end_block()
        self._opener = "li" if is_in_item else tag
        if tag == "dt" and self._lists[-1:] == ["dd"]:
            self._lists.pop()
        elif tag in _LISTS and not (tag == "dd" and self._lists[-1:] == ["dd"]):
            self._lists.append(tag)
            check_nesting(len(self._lists), self._offset + self.getpos()[0])

    def _end_block(self) -> None:
        text = "".join(self._pieces).replace("~~~~", "").strip()
        if self._line:
            kind: Literal["heading", "item", "verbatim", "paragraph"] = "paragraph"
            depth = len(self._lists)
            if self._opener in _HEADINGS:
                kind, depth = "heading", int(self._opener[1])
            elif self._opener in ("li", "pre"):
                kind = "item" if self._opener == "li" else "verbatim"
            lines = self._line, self._last_line
            self.blocks.append(DocumentBlock(kind, text, depth, *lines, style=self._style()))
        self._pieces, self._line, self._styles = [], 0, None

    def _style(self) -> Literal["", "bold", "link", "numbered", "code"]:
        styles = self._styles or set()
        if self._opener == "pre":
            return "code"
        if "link" in styles and self._opener not in _HEADINGS:
            return "link"
        if self._opener == "li" and self._lists[-1:] == ["ol"]:
            return "numbered"
        return "bold" if "bold" in styles else ""

    def _start_in_table(self, tag: str, values: dict[str, str]) -> None:
        if not self._table:
            self._end_block()
            self._opener = ""
            self._table = _Table() if tag == "table" else None
        elif tag == "table" or self._inner_tables:
            self._inner_tables += tag == "table"
            check_nesting(self._inner_tables, self._offset + self.getpos()[0])
            self._pieces.append("\n" if tag == "tr" else " ")
        else:
            self._end_cell(self._table)
            if tag == "tr" or not self._table.rows:
                self._table.rows.append([])
            if tag != "tr":
                line = self._offset + self.getpos()[0]
                spans = _span(values, "colspan", MOST_COLUMNS), _span(values, "rowspan", 10_000)
                self._table.cell = Cell("", line, line, *spans)

    def _end_cell(self, table: _Table) -> None:
        if table.cell:
            text = tidy("".join(self._pieces).replace("~~~~", ""))
            last_line = max(table.cell.line, self._last_line)
            table.rows[-1].append(table.cell._replace(text=text, last_line=last_line))
            table.cell = None
            self._pieces, self._line, self._styles = [], 0, None
        else:
            # A caption.
            self._end_block()

    def _end_table(self) -> None:
        if self._table:
            self._end_cell(self._table)
            if rows := grid_of(self._table.rows):
                self.blocks.append(table_block(rows, len(self._lists)))
        self._table, self._inner_tables = None, 0


def _is_hidden(tag: str, values: dict[str, str]) -> bool:
    return (
        tag in _HIDDEN
        or values.get("role") == "navigation"
        or (tag == "a" and values.get("class") in _HIDDEN_CLASSES)
    )


def _span(values: dict[str, str], name: str, most: int) -> int:
    value = values.get(name, "")
    return max(1, min(int(value), most)) if value.isdecimal() and len(value) < 9 else 1
