"""Excel and OpenDocument spreadsheets: which of their sheets hold requirements."""

import re
from itertools import islice

from msgspec.structs import replace

from reqlens.base.settings import as_names
from reqlens.base.text import count
from reqlens.requirements.extraction.outline import Purpose, purpose_of
from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.headers import (
    HEADER_SEARCH_ROWS,
    TableLayout,
    explain_missing_header,
    find_layout,
    without_header,
)
from reqlens.requirements.ids import IdFinder, says_requirement, slug
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers.sheets import Sheet, load_sheets
from reqlens.requirements.sentences import is_statement
from reqlens.requirements.tables import read_sheet

_TOP_ROWS = 5
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: [\d:]+)?|\d\d:\d\d:\d\d")


def read(file: RequirementFile) -> list[Requirement]:
    sheets = load_sheets(file)
    wanted = [name.casefold() for name in as_names(file.settings.sheet)]
    chosen = [sheet for sheet in sheets if sheet.name.casefold() in wanted]
    if wanted and not chosen:
        names = ", ".join(sheet.name for sheet in sheets)
        raise NoRequirementsError(f"`sheet` under [reading] names none of its sheets: {names}")
    tables = {sheet.name: _named(file, sheet) for sheet in chosen} or _choose(file, sheets)
    longest = max(tables.values(), key=lambda table: len(table.body))
    requirements: list[Requirement] = []
    for name, table in tables.items():
        found = read_sheet(file, table)
        if not wanted and table is not longest and _counts_anew(name, _ids(table), _ids(longest)):
            found = [replace(each, id=f"{slug(name)}/{each.id}", aliases=()) for each in found]
        requirements += found
    for requirement in requirements:
        if _DATE.fullmatch(requirement.id):
            message = f"the id {requirement.id} was turned into a date; format its column as text"
            file.report(None, "ambiguous-id", f"{requirement.place}: {message}", "warning")
    for table in tables.values():
        _report_formatted_ids(file, table)
    return requirements


def _report_formatted_ids(file: RequirementFile, table: TableLayout) -> None:
    column = table.columns.id
    if rows := [row for row in table.body if column and row.shown.get(column[0]) == ""]:
        message = (
            f"the id is read as the number {rows[0].cell(column)}, but a number format may show it "
            f"otherwise ({count(len(rows), 'such id')} in this sheet); enter ids as text"
        )
        file.report(None, "ambiguous-id", rows[0].placed(message), "warning")


def _named(file: RequirementFile, sheet: Sheet) -> TableLayout:
    if layout := find_layout(file, sheet.rows):
        return layout
    raise NoRequirementsError(explain_missing_header(file, sheet.rows))


def _choose(file: RequirementFile, sheets: list[Sheet]) -> dict[str, TableLayout]:
    """The longest table, and those like it that have ids of their own, unlike a sprint's."""
    tables = {sheet.name: layout for sheet in sheets if (layout := find_layout(file, sheet.rows))}
    if not tables:
        longest = max((sheet.rows for sheet in sheets), key=len, default=[])
        if longest and file.expectation.is_high:
            # Its header may be in a language that we do not know. Further down it is a mere row.
            layout = find_layout(file, longest, _TOP_ROWS, lambda columns: columns.text)
            layout = layout or without_header(file, longest)
            if layout.columns.text:
                return {"": layout}
        raise NoRequirementsError(explain_missing_header(file, longest))
    main = max(
        (sheet for sheet in sheets if sheet.name in tables),
        key=lambda s: (
            s.is_visible,
            not purpose_of(s.name).is_aside,
            _key_name(tables[s.name]).endswith("id"),
            _demands_something(s),
            len(s.rows),
        ),
    )
    main_ids = _ids(tables[main.name])
    chosen = {}
    finder = IdFinder(file.settings.id_pattern)
    for sheet in sheets:
        top = sheet.rows[:HEADER_SEARCH_ROWS]
        table = tables.get(sheet.name)
        has_header = any(row.cells == tables[main.name].header.cells for row in top)
        has_ids = any(finder.is_certain(row.cells[0]) for row in top)
        if not (table or has_header or has_ids or _demands_something(sheet)):
            continue
        ids = _ids(table) if table else set()
        if (
            sheet is not main
            and ids
            and ids <= main_ids
            and not _counts_anew(sheet.name, ids, main_ids)
        ):
            cause = f'has only ids that "{main.name}" has'
        elif sheet.is_visible != main.is_visible:
            cause = "is hidden"
        elif table and _is_alike(table, tables[main.name]):
            chosen[sheet.name] = table
            continue
        else:
            cause = f'has other columns than "{main.name}"'
        message = f'sheet "{sheet.name}" {cause}, and is left out; set `sheet` under [reading]'
        file.report(None, "skipped-sheet", message, "warning", sheet.name)
    return chosen


def _counts_anew(name: str, ids: set[str], taken: set[str]) -> bool:
    """Sheets such as "Functional" and "Non-functional" may each number their rows from 1."""
    is_counted = "1" in ids & taken and all(map(str.isdecimal, ids))
    return is_counted and purpose_of(name) is Purpose.REQUIREMENTS


def _demands_something(sheet: Sheet) -> bool:
    """Whether several of its first rows do. One may be a note on how to fill it in."""
    rows = islice(sheet.rows, HEADER_SEARCH_ROWS)
    return sum(any(map(is_statement, row.cells)) for row in rows) > 2


def _is_alike(table: TableLayout, main: TableLayout) -> bool:
    ids = _ids(table)
    return _key_name(table) == _key_name(main) or (bool(ids) and all(map(says_requirement, ids)))


def _key_name(table: TableLayout) -> str:
    """Of the column that tells its rows apart."""
    columns = table.columns
    return table.header.cell([*columns.id, *columns.title, *columns.text]).casefold()


def _ids(table: TableLayout) -> set[str]:
    return {row.cell(table.columns.id) for row in table.body} - {""}
