"""Reads a table of links, from CSV or a workbook."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from reqlens.base.problems import Finding, InputError
from reqlens.base.settings import Settings
from reqlens.base.text import spreadsheet_text
from reqlens.requirements.columns import keyword
from reqlens.requirements.formats import READERS
from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.readers.delimited import find_table
from reqlens.requirements.source import Expectation, Reading, Source
from reqlens.requirements.tables import Row, find_header


class MatrixRow(NamedTuple):
    """A cell is "" where it is empty, or its column is absent."""

    requirement: str
    path: str
    line: str
    # A method's bare name, which some gold sets give in place of a line.
    method: str
    # A lower-level requirement, in place of code.
    target: str
    # Why the row is no link, or "".
    flaw: str
    file: Path
    row: Row

    def problem(self, message: str) -> Finding:
        return _problem_at(self.file, self.row, message)


def read_matrix(
    file: Path, settings: Settings, requirement_columns: Sequence[str] = ("requirement",)
) -> list[MatrixRow]:
    """The filled rows below the header, of every visible sheet that has one."""

    def is_header(row: Row) -> bool:
        names = {*_names(row)}
        return bool(names & {*requirement_columns} and names & {"path", "target"})

    source = Source(Reading(file.parent, settings, {}), file, Expectation.NAMED)
    # Unlike requirements it is read only once, so it may come from a pipe.
    source.data = file.read_bytes()
    tables: list[list[Row]] = []
    with source.reporting_failure():
        tables += _tables(source, is_header)
    if source.reading.problems:
        raise InputError(str(replace(source.reading.problems[0], path=str(file))))
    if not tables:
        raise InputError(
            f"{file} must be CSV or a workbook with the columns requirement, path and, if wanted, "
            "line; or requirement and target"
        )
    return [row for table in tables for row in _links(file, table, requirement_columns)]


def _tables(source: Source, is_header: Callable[[Row], bool]) -> Iterator[list[Row]]:
    """Each starts with its header."""
    if READERS.get(source.file.suffix.lower()) == "workbook":
        from reqlens.requirements.readers.sheets import load_sheets

        for sheet in load_sheets(source):
            if sheet.is_visible and (header := find_header(sheet.rows, is_header)):
                yield sheet.rows[sheet.rows.index(header) :]
    # The exact text, since a path must be spelt as it is on disk.
    elif table := find_table(source.exact_text, is_header, ""):
        rows = []
        for row, is_well_quoted in table.rows:
            if not is_well_quoted:
                raise UnreadableError("a quotation mark is out of place", row.line)
            rows.append(row)
        yield rows


def _links(file: Path, table: list[Row], requirement_columns: Sequence[str]) -> Iterator[MatrixRow]:
    header = _names(table[0])
    first = next(name for name in requirement_columns if name in header)
    columns = (first, "path", "line", "target")
    if twice := [name for name in columns if header.count(name) > 1]:
        raise InputError(str(_problem_at(file, table[0], f"two columns are named {twice[0]}")))
    for row in table:
        if row.is_filled and _names(row) != header:
            cells = dict(zip(header, map(str.strip, row.cells), strict=False))
            requirement, path, line, target = (_unguarded(cells.get(name, "")) for name in columns)
            flaw = ""
            if any(cell.strip() for cell in row.cells[len(header) :]):
                flaw = "the row has more cells than the header"
            elif not requirement:
                flaw = "the requirement is missing"
            elif not (path or target):
                flaw = f"the {'path' if 'path' in header else 'target'} is missing"
            method = cells.get("method", "")
            yield MatrixRow(requirement, path, line, method, target, flaw, file, row)


def _names(row: Row) -> list[str]:
    return [keyword(cell.strip()) for cell in row.cells]


def _unguarded(cell: str) -> str:
    """Our own exports put a mark before what a spreadsheet would take for a formula."""
    return cell[1:] if cell and spreadsheet_text(cell[1:]) == cell else cell


def _problem_at(file: Path, row: Row, message: str) -> Finding:
    return Finding(str(file), row.line, "bad-row", row.placed(message))
