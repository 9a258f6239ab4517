"""The document tree, as its blocks in reading order. Each block's depth gives its parent."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from reqlens.base.text import shorten
from reqlens.requirements.rows import TableRow

# The group has its number or its letter.
BULLET = re.compile(
    r"(?:[-*+•●○◦▪■·–➢✓\uf000-\uf0ff]|o(?= +[A-Z])|(\(?\d{1,3}[.)]|\(?[a-z]\)))\s+"
    r"|[•●・]|-(?=[^\W\d_]{2})|(?:（\d+）|\d+[、．）]|[①-⑳])\s*"
)
_NUMBERED_TITLE = re.compile(
    r"(\d{1,2}(?:\.\d{1,2}){0,5})(?:[.)]|(?<=\.\d):)?(?:\s+|(?<=\.\d|\d\.)(?=[A-Z][a-z]))"
    r"[^\W\d_][^\n]{0,70}(?<![.;,。])"
)
_PAGE_NUMBER = re.compile(r"(?:[.…_] ?){4}\s*\w{1,4}$|\t\d{1,3}$")
_LONGEST_TITLE_WORDS = 9


class DocumentBlock(NamedTuple):
    kind: Literal["heading", "paragraph", "item", "verbatim", "table"]
    # Without markup, except that struck-out words stand between `~~`.
    text: str
    # For a heading, 1 at the top; for the others, how many lists they are in.
    depth: int = 0
    line: int | None = None
    last_line: int | None = None
    # For a file without lines.
    place: str = ""
    rows: Sequence[TableRow] = ()
    # What the markup says of the whole block.
    style: Literal["", "bold", "link", "numbered", "code", "note", "broken"] = ""
    # The name by which other parts of the document link to it.
    anchor: str = ""
    # Where the markup itself declares a requirement: its id, type, status and parents.
    declared: Mapping[str, str] | None = None

    def part(self, start: int, end: int) -> "DocumentBlock":
        """The stretch of its text between two offsets, with the lines that it stands on."""
        text = self.text[start:end].strip()
        if self.line is None:
            return self._replace(text=text)
        line = self.line + self.text.count("\n", 0, self.text.index(text, start))
        last = self.last_line or line
        return self._replace(
            text=text, line=min(line, last), last_line=min(line + text.count("\n"), last)
        )


def table_block(rows: Sequence[TableRow], depth: int = 0) -> DocumentBlock:
    text = "\n".join(" | ".join(row.own_cells) for row in rows if row.is_filled)
    return DocumentBlock(
        "table", text, depth, rows[0].line, rows[-1].last_line, rows[0].place, rows
    )


def text_of(blocks: Iterable[DocumentBlock]) -> str:
    """Paragraphs with an empty line between them, and list items one to a line."""
    pieces: list[str] = []
    for block in blocks:
        if block.text:
            pieces += ["\n- " if block.kind == "item" else "\n\n", block.text]
    return "".join(pieces).strip()


def is_contents_line(text: str) -> bool:
    return _PAGE_NUMBER.search(text[-20:]) is not None


def number_of_title(text: str) -> tuple[int, ...]:
    """(3, 1) for a line such as "3.1 Loans", and nothing for one that is no numbered title."""
    match = _NUMBERED_TITLE.fullmatch(text)
    is_title = match and len(text.split()) <= _LONGEST_TITLE_WORDS and not is_contents_line(text)
    return tuple(map(int, match[1].split("."))) if match and is_title else ()


def depth_of_title(text: str) -> int:
    return len(number_of_title(text))


def with_typed_headings(blocks: Iterable[DocumentBlock]) -> Iterator[DocumentBlock]:
    """People make a heading by typing its number and setting it in bold."""
    for block in blocks:
        is_bold = block.kind == "paragraph" and block.style == "bold"
        depth = depth_of_title(block.text) if is_bold else 0
        yield block._replace(kind="heading", depth=depth) if depth else block


def with_places(blocks: Iterable[DocumentBlock]) -> Iterator[DocumentBlock]:
    """For a file without lines: say where each block is, counting from the heading above it."""
    heading = ""
    paragraphs = tables = 0
    for block in blocks:
        rows = block.rows
        if block.kind == "heading":
            place = f'heading "{shorten(block.text, 60)}"'
            heading = place + ", "
            paragraphs = tables = 0
        elif block.kind == "table":
            tables += 1
            place = f"{heading}table {tables}"
            rows = [
                row._replace(line=None, last_line=None, place=f"{place}, row {number}")
                for number, row in enumerate(rows, 1)
            ]
        else:
            paragraphs += 1
            place = f"{heading}paragraph {paragraphs}"
        yield block._replace(line=None, last_line=None, place=place, rows=rows)
