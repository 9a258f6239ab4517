"""Excel and OpenDocument spreadsheets."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import NamedTuple

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from reqlens.requirements.archives import check_office_parts, open_archive
from reqlens.requirements.columns import find_columns
from reqlens.requirements.ids import IdFinder
from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers.sheet_size import check_sheet_sizes
from reqlens.requirements.source import NoRequirementsError, Source, clean
from reqlens.requirements.tables import Row, explain_missing_header, find_header, read_table
from reqlens.settings import as_names
from reqlens.text import unify_line_ends

_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: [\d:]+)?|\d\d:\d\d:\d\d")


class _Sheet(NamedTuple):
    name: str
    is_visible: bool
    rows: list[Row]


def read(source: Source) -> list[Requirement]:
    sheets = _load(source)
    wanted = [name.casefold() for name in as_names(source.settings.sheet)]
    chosen = [sheet for sheet in sheets if sheet.name.casefold() in wanted]
    if wanted and not chosen:
        names = ", ".join(sheet.name for sheet in sheets)
        raise NoRequirementsError(f"`sheet` under [reading] names none of its sheets: {names}")
    requirements = [
        requirement
        for sheet in chosen or _choose(source, sheets)
        for requirement in read_table(source, sheet.rows)
    ]
    for requirement in requirements:
        if _DATE.fullmatch(requirement.id):
            message = f"the id {requirement.id} was turned into a date; format its column as text"
            source.report(None, "ambiguous-id", f"{requirement.place}: {message}", "warning")
    return requirements


def _choose(source: Source, sheets: list[_Sheet]) -> list[_Sheet]:
    """The longest table, and those whose id column has the same name, unlike a history's."""
    id_names = {}
    for sheet in sheets:
        if header := find_header(source, sheet.rows):
            position = find_columns(header.cells, source.settings.columns).id[0]
            id_names[sheet.name] = header.cells[position].strip().casefold()
    tables = [sheet for sheet in sheets if sheet.name in id_names]
    if not tables:
        longest = max((sheet.rows for sheet in sheets), key=len, default=[])
        raise NoRequirementsError(explain_missing_header(longest))
    main = max(tables, key=lambda s: (s.is_visible, id_names[s.name].endswith("id"), len(s.rows)))
    chosen = []
    finder = IdFinder(source.settings.id_pattern)
    for sheet in sheets:
        first_cells = (row.cells[0] for row in islice(sheet.rows, 30))
        if id_names.get(sheet.name) == id_names[main.name] and sheet.is_visible == main.is_visible:
            chosen.append(sheet)
        elif sheet.name in id_names or any(map(finder.is_certain, first_cells)):
            cause = f'has other columns than "{main.name}"' if sheet.is_visible else "is hidden"
            message = f'sheet "{sheet.name}" {cause}, and is left out; set `sheet` under [reading]'
            source.report(None, "skipped-sheet", message, "warning")
    return chosen


def _load(source: Source) -> list[_Sheet]:
    if source.file.suffix.lower() != ".xls" or source.data.startswith(b"PK"):
        archive = open_archive(source.data)
        check_office_parts(archive)
        check_sheet_sizes(archive)
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(source.data))
        return [
            _Sheet(about.name, about.visible == SheetVisibleEnum.Visible, list(_rows(book, index)))
            for index, about in enumerate(book.sheets_metadata)
        ]
    except BaseException as error:
        # A panic in the library's Rust is no `Exception`, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise UnreadableError("it is damaged") from error
        raise


def _rows(book: CalamineWorkbook, index: int) -> Iterator[Row]:
    sheet = book.get_sheet_by_index(index, load_merged_cells=False)
    first_row = sheet.start[0] + 1 if sheet.start else 1
    for number, values in enumerate(sheet.to_python(), first_row):
        if values.count("") < len(values):
            yield Row(
                [_as_text(value) for value in values], place=f"sheet {sheet.name}, row {number}"
            )


def _as_text(value: object) -> str:
    if isinstance(value, float):
        # As many digits as a spreadsheet shows: 123, not 123.0.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return clean(unify_line_ends(str(value)))
