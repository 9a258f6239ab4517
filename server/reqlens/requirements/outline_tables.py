"""Reads the tables of a document, most of which are about something other than requirements."""

from collections.abc import Sequence

from reqlens.requirements.columns import find_columns
from reqlens.requirements.file import RequirementFile
from reqlens.requirements.ids import IdFinder
from reqlens.requirements.model import Requirement
from reqlens.requirements.tables import TableRow, is_header, read_table


def read_document_table(
    file: RequirementFile, rows: Sequence[TableRow], finder: IdFinder, is_in_requirement: bool
) -> list[Requirement]:
    for layout in (rows, _card_as_row(rows)):
        header = next((row for row in layout[:3] if is_header(file, row)), None)
        if header is None:
            continue
        position = find_columns(header.cells, file.settings.columns).id[0]
        ids = [row.cells[position].strip() for row in layout if position < len(row.cells)]
        # Bare numbers are ids only under "ID": steps and revisions are numbered too.
        says_id = header.cells[position].lower().endswith("id") or file.settings.columns.id
        is_expected = file.expectation.is_high and not is_in_requirement
        if any(map(finder.is_id, ids)) or (says_id and is_expected):
            return read_table(file, layout)
    return [] if is_in_requirement else _read_without_header(file, rows, finder)


def _card_as_row(rows: Sequence[TableRow]) -> list[TableRow]:
    """A table for one requirement, with the names of its fields down the left."""
    pairs = [row.cells for row in rows if len(row.cells) == 2]
    if not pairs:
        return []
    names, values = zip(*pairs, strict=True)
    return [TableRow(names), rows[0]._replace(cells=values, last_line=rows[-1].last_line)]


def _read_without_header(
    file: RequirementFile, rows: Sequence[TableRow], finder: IdFinder
) -> list[Requirement]:
    """Where the header is absent or in another language, the ids speak for themselves."""
    with_ids = [row for row in rows if row.cells and finder.is_certain(row.cells[0].strip())]
    # A matrix of ids against ids, files or ticks defines nothing.
    if not any(_is_prose(cell, finder) for row in with_ids for cell in row.cells[1:]):
        return []
    width = max(len(row.cells) for row in rows)
    header = TableRow(["id"] + ["text"] * (width - 1))
    body = rows if rows[0] is with_ids[0] else rows[1:]
    return read_table(file, [header, *body])


def _is_prose(cell: str, finder: IdFinder) -> bool:
    has_words = " " in cell or not cell.isascii()
    return has_words and len(cell) > 5 and not finder.leading(cell)
