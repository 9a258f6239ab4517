"""Loads the sheets of an Excel or OpenDocument file as rows of text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from io import BytesIO
from typing import NamedTuple

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from reqlens.base.text import unify_line_ends
from reqlens.requirements.archives import check_office_parts, open_archive
from reqlens.requirements.file import RequirementFile, clean
from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.readers.number_formats import Number, formatted_in_excel, formatted_in_ods
from reqlens.requirements.readers.ods_tags import ods_tags
from reqlens.requirements.readers.sheet_size import check_sheet_sizes
from reqlens.requirements.rows import MergedCells, TableRow

_ODS_CONTENT = "content.xml"
_ODS_HEIGHT = re.compile(rb"""number-rows-spanned=["'](\d+)""")

# The rows that each merged cell covers, by its first row and column, both from 0.
_Heights = defaultdict[int, dict[int, int]]


class Sheet(NamedTuple):
    name: str
    is_visible: bool
    # Only those that are filled.
    rows: list[TableRow]


def load_sheets(file: RequirementFile) -> list[Sheet]:
    ods = formatted = None
    if file.disk_path.suffix.lower() != ".xls" or file.data.startswith(b"PK"):
        archive = open_archive(file.data)
        check_office_parts(archive)
        check_sheet_sizes(archive)
        ods = archive.read(_ODS_CONTENT) if _ODS_CONTENT in archive.namelist() else None
        formatted = dict(formatted_in_ods(ods) if ods else formatted_in_excel(archive))
    try:
        return list(_sheets(CalamineWorkbook.from_filelike(BytesIO(file.data)), ods, formatted))
    except BaseException as error:
        # A panic in the library's Rust is no `Exception`, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise UnreadableError("it is damaged") from error
        raise


def _sheets(
    book: CalamineWorkbook, ods: bytes | None, formatted: Mapping[Number, str] | None
) -> Iterator[Sheet]:
    """`formatted` is None where any number may be."""
    # The library knows the merged cells of Excel's formats only.
    in_ods = iter(_ods_heights(ods or b""))
    for index, about in enumerate(book.sheets_metadata):
        sheet = book.get_sheet_by_index(index, load_merged_cells=ods is None)
        heights: _Heights = next(in_ods, defaultdict(dict))
        if ods is None:
            for (top, left), (bottom, _) in sheet.merged_cell_ranges:
                heights[top][left] = bottom - top + 1
        is_visible = about.visible == SheetVisibleEnum.Visible
        yield Sheet(about.name, is_visible, list(_rows(sheet, heights, formatted)))


def _ods_heights(xml: bytes) -> list[_Heights]:
    if not _ODS_HEIGHT.search(xml):
        return []
    sheets: list[_Heights] = []
    for tag in ods_tags(xml):
        if tag.name == b"table":
            sheets.append(defaultdict(dict))
        elif height := _ODS_HEIGHT.search(tag.attributes):
            sheets[-1][tag.row - 1][tag.column - 1] = int(height[1])
    return sheets


def _rows(
    sheet: CalamineSheet, heights: _Heights, formatted: Mapping[Number, str] | None
) -> Iterator[TableRow]:
    top, left = sheet.start or (0, 0)
    merged = MergedCells()
    for number, values in enumerate(sheet.to_python(), top):
        if values.count("") < len(values):
            starting = {column - left: height for column, height in heights[number].items()}
            row = merged.fill(number, [_as_text(value) for value in values], starting)
            numbers = {
                index: (number + 1, left + index + 1, value)
                for index, value in enumerate(values)
                if isinstance(value, int | float) and not isinstance(value, bool)
            }
            shown = {
                index: formatted[cell] if formatted else ""
                for index, cell in numbers.items()
                if formatted is None or cell in formatted
            }
            yield row._replace(place=f"sheet {sheet.name}, row {number + 1}", shown=shown)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        # As many digits as a spreadsheet shows: 123, not 123.0.
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return clean(unify_line_ends(str(value)))
