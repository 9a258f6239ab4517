"""A document as a flat series of blocks: what Markdown and Word have in common."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from reqlens.requirements.tables import TableRow


class DocumentBlock(NamedTuple):
    kind: Literal["heading", "paragraph", "item", "verbatim", "table"]
    # Without markup.
    text: str
    # For a heading, 1 at the top; for the others, how many lists they are in.
    depth: int = 0
    line: int | None = None
    last_line: int | None = None
    # For a file without lines.
    place: str = ""
    rows: Sequence[TableRow] = ()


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
