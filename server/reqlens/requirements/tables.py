"""Turns rows under a header into requirements, whichever kind of file they are in."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from reqlens.base.settings import as_names
from reqlens.base.text import shorten
from reqlens.requirements.columns import (
    HOW_TO_NAME_COLUMNS,
    TableColumns,
    absent_names,
    find_columns,
    keyword,
)
from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.model import Requirement

# The header is among this many filled rows.
HEADER_SEARCH_ROWS = 30
_JIRA_EXPORT_LIMIT = 1000

_KINDS_OF_NO_REQUIREMENT = frozenset({
    "heading", "information", "folder", "test", "test case", "test plan", "test suite",
})  # fmt: skip


class TableRow(NamedTuple):
    cells: Sequence[str]
    line: int | None = None
    last_line: int | None = None
    # For a file without lines.
    place: str = ""
    # The positions of the cells that are merged with those above, and repeat their text.
    inherited: Sequence[int] = ()

    @property
    def own_cells(self) -> Sequence[str]:
        if not self.inherited:
            return self.cells
        return ["" if index in self.inherited else cell for index, cell in enumerate(self.cells)]

    @property
    def is_filled(self) -> bool:
        return any(cell.strip() for cell in self.own_cells)

    def placed(self, message: str) -> str:
        """In a file without lines, a message has to say where the row is."""
        return f"{self.place}: {message}" if self.place else message


def read_table(file: RequirementFile, rows: Iterable[TableRow]) -> list[Requirement]:
    filled = [row for row in rows if row.is_filled]
    header = find_header(filled, partial(is_header, file))
    if header is None:
        raise NoRequirementsError(explain_missing_header(filled))
    table = Table(file, header)
    records = table.join_continuations(filled[filled.index(header) :])
    body = [row for row in records if not table.repeats_header(row)]
    if table.columns.is_jira:
        file.note_page(len(body), None, is_last=len(body) != _JIRA_EXPORT_LIMIT)
    requirements = [requirement for row in body for requirement in table.read(row)]
    # Whole numbers that a program wrote as 12.0. Beside a 12.1, it would be an id of its own.
    if all(re.fullmatch(r"\d+\.0", requirement.id) for requirement in requirements):
        return [replace(r, id=r.id.removesuffix(".0"), aliases=(r.id,)) for r in requirements]
    return requirements


def find_header(rows: Iterable[TableRow], fits: Callable[[TableRow], bool]) -> TableRow | None:
    first_rows = islice((row for row in rows if row.is_filled), HEADER_SEARCH_ROWS)
    return next(filter(fits, first_rows), None)


def is_header(file: RequirementFile, row: TableRow) -> bool:
    return find_columns(row.cells, file.settings.columns).are_enough


def explain_missing_header(rows: Sequence[TableRow]) -> str:
    if not rows:
        return "it is empty"
    widest = max(
        rows[:HEADER_SEARCH_ROWS], key=lambda row: sum(bool(cell.strip()) for cell in row.cells)
    )
    names = shorten(", ".join(cell for cell in widest.cells if cell.strip()), 100)
    return f'no columns for an id and for a title or text among "{names}"; {HOW_TO_NAME_COLUMNS}'


class Table:
    """Reads the rows under one header, in their order."""

    def __init__(self, file: RequirementFile, header: TableRow, is_exact: bool = False) -> None:
        """With `is_exact`, spaces around an id or a text are part of it, as they are in JSON."""
        self.file = file
        self._is_exact = is_exact
        self.header = header
        self.columns: TableColumns = find_columns(header.cells, file.settings.columns)
        # The latest id at each depth of a tree.
        self._ancestors: dict[int, str] = {}
        for name in absent_names(header.cells, file.settings.columns):
            message = f'there is no column "{name}", which [reading.columns] names'
            file.report(header.line, "unknown-column", header.placed(message), "warning")

    def join_continuations(self, rows: Sequence[TableRow]) -> list[TableRow]:
        """Make one row of those that share a merged id. `rows` starts with the header."""
        columns = self.columns
        groups: list[list[TableRow]] = []
        for row in rows:
            if groups and columns.id[0] in row.inherited:
                groups[-1].append(row)
            else:
                groups.append([row])
        lists = {*columns.title, *columns.text, *columns.parent}
        return [_joined(group, lists) for group in groups[1:]]

    def repeats_header(self, row: TableRow) -> bool:
        parts = self.columns.id, self.columns.title, self.columns.text
        return all(_cell(row, part).lower() == _cell(self.header, part).lower() for part in parts)

    def read(self, row: TableRow) -> Iterator[Requirement]:
        """The row's requirement, if it is one."""
        columns = self.columns
        identifier = self._id(row)
        # In a tree, a title that reaches down from above is an ancestor's.
        titled = TableRow(row.own_cells) if columns.is_tree else row
        title = next(iter(_cells(titled, columns.title, self._is_exact)), "")
        if not self._is_exact:
            title = " ".join(title.split())
        texts = map(columns.to_plain_text, _cells(row, columns.text, self._is_exact))
        text = "\n\n".join(dict.fromkeys(each for each in texts if each))
        kind = _cell(row, columns.kind)
        is_heading = keyword(kind) == "heading" or _cell(row, columns.is_heading).lower() == "true"
        if is_heading or (columns.is_doors and not text):
            self._parents_in_tree(row, "")
        elif not identifier:
            quoted = title or text or " ".join(row.cells)
            self.file.report_missing_id(row.place or row.line, quoted)
        elif not (title or text or self._is_exact or re.fullmatch(r"\S*\d\S*", identifier)):
            # A subtitle between the rows, or a note under them.
            message = f'"{shorten(identifier, 40)}" has no title or text, and is left out'
            self.file.report(row.line, "empty-requirement", row.placed(message), "warning")
        elif keyword(kind) not in _KINDS_OF_NO_REQUIREMENT or self._is_asked_for(kind):
            parents = [name for cell in _cells(row, columns.parent) for name in _split_ids(cell)]
            yield Requirement(
                id=identifier,
                title=title,
                text=text,
                path=self.file.path,
                line=row.line,
                last_line=row.last_line,
                place=row.place,
                parents=(*parents, *self._parents_in_tree(row, identifier)),
                status=_cell(row, columns.status),
                kind=kind,
                aliases=tuple(_cells(row, columns.number)),
            )

    def _id(self, row: TableRow) -> str:
        ids = _cells(row, self.columns.id, self._is_exact)
        if len(set(ids)) > 1:
            name = _cell(self.header, self.columns.id)
            message = f'the columns named "{name}" differ; the first is read, so rename the other'
            line = self.header.line
            self.file.report(line, "ambiguous-column", self.header.placed(message), "warning")
        return ids[0] if ids else ""

    def _is_asked_for(self, kind: str) -> bool:
        return keyword(kind) in map(keyword, as_names(self.file.settings.types))

    def _parents_in_tree(self, row: TableRow, identifier: str) -> list[str]:
        if self.columns.is_tree:
            own = TableRow(row.own_cells)
            depth = next((index for index in self.columns.title if _cell(own, [index])), 0)
        elif (cell := _cell(row, self.columns.depth)).isdecimal():
            depth = int(cell)
        else:
            return []
        above = {at: name for at, name in self._ancestors.items() if at < depth and name}
        self._ancestors = {**above, depth: identifier}
        return list(above.values())[-1:]


def _joined(rows: Sequence[TableRow], lists: Container[int]) -> TableRow:
    """The cells at the positions `lists` add up. Of the others, the first filled one counts."""
    if len(rows) == 1:
        return rows[0]
    columns = zip_longest(rows[0].cells, *(row.own_cells for row in rows[1:]), fillvalue="")
    cells = []
    for index, column in enumerate(columns):
        filled = list(dict.fromkeys(cell for cell in column if cell.strip()))
        cells.append("\n".join(filled if index in lists else filled[:1]))
    return rows[0]._replace(cells=cells)


def _cells(row: TableRow, positions: Sequence[int], is_exact: bool = False) -> list[str]:
    """The filled cells at these positions."""
    cells = (row.cells[index] for index in positions if index < len(row.cells))
    if not is_exact:
        cells = (cell.strip() for cell in cells)
    return [cell for cell in cells if cell]


def _cell(row: TableRow, positions: Sequence[int]) -> str:
    cells = _cells(row, positions)
    return cells[0] if cells else ""


def _split_ids(cell: str) -> list[str]:
    return [name for part in re.split(r"[,;\n]", cell) if (name := part.strip(" -–"))]
