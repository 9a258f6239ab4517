"""Reads a table of links, from CSV or a workbook."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from reqlens.base.problems import Finding, InputError
from reqlens.base.settings import Settings
from reqlens.base.text import spreadsheet_text
from reqlens.requirements.columns import keyword
from reqlens.requirements.file import Expectation, Reading, RequirementFile
from reqlens.requirements.formats import READERS
from reqlens.requirements.headers import find_header
from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.readers.delimited import find_table
from reqlens.requirements.rows import TableRow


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
    disk_path: Path
    row: TableRow

    def problem(self, message: str) -> Finding:
        return _problem_at(self.disk_path, self.row, message)


def read_matrix(
    disk_path: Path, settings: Settings, requirement_columns: Sequence[str] = ("requirement",)
) -> list[MatrixRow]:
    """The filled rows below the header, of every visible sheet that has one."""

    def is_header(row: TableRow) -> bool:
        names = _names(row)
        has_requirement = any(column in names for column in requirement_columns)
        return has_requirement and ("path" in names or "target" in names)

    file = RequirementFile(Reading(disk_path.parent, settings, {}), disk_path, Expectation.NAMED)
    # Unlike requirements it is read only once, so it may come from a pipe.
    file.data = disk_path.read_bytes()
    tables: list[list[TableRow]] = []
    with file.reporting_failure():
        tables += _tables(file, is_header)
    if file.reading.problems:
        raise InputError(str(replace(file.reading.problems[0], path=str(disk_path))))
    if not tables:
        raise InputError(
            f"{disk_path} must be CSV or a workbook with the columns requirement, path and, "
            "if wanted, line; or requirement and target"
        )
    return [row for table in tables for row in _links(disk_path, table, requirement_columns)]


def _tables(
    file: RequirementFile, is_header: Callable[[TableRow], bool]
) -> Iterator[list[TableRow]]:
    """Each starts with its header."""
    if READERS.get(file.disk_path.suffix.lower()) == "workbook":
        from reqlens.requirements.readers.sheets import load_sheets

        for sheet in load_sheets(file):
            if sheet.is_visible and (header := find_header(sheet.rows, is_header)):
                yield sheet.rows[sheet.rows.index(header) :]
    # The exact text, since a path must be spelt as it is on disk.
    elif table := find_table(file.exact_text, is_header, ""):
        rows = []
        for row, is_well_quoted in table.rows:
            if not is_well_quoted:
                raise UnreadableError("a quotation mark is out of place", row.line)
            rows.append(row)
        yield rows


def _links(
    disk_path: Path, table: list[TableRow], requirement_columns: Sequence[str]
) -> Iterator[MatrixRow]:
    header = _names(table[0])
    first = next(name for name in requirement_columns if name in header)
    columns = (first, "path", "line", "target")
    if twice := [name for name in columns if header.count(name) > 1]:
        raise InputError(str(_problem_at(disk_path, table[0], f"two columns are named {twice[0]}")))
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
            yield MatrixRow(requirement, path, line, method, target, flaw, disk_path, row)


def _names(row: TableRow) -> list[str]:
    return [keyword(cell.strip()) for cell in row.cells]


def _unguarded(cell: str) -> str:
    """Our own exports put a mark before what a spreadsheet would take for a formula."""
    return cell[1:] if cell and spreadsheet_text(cell[1:]) == cell else cell


def _problem_at(disk_path: Path, row: TableRow, message: str) -> Finding:
    return Finding(str(disk_path), row.line, "bad-row", row.placed(message))
