"""Measures sheets before they are loaded.

The spreadsheet library allocates the whole rectangle around a sheet's values, so one stray cell
in the far corner of a tiny file would end the process.
"""

import re
from zipfile import ZipFile

from reqlens.requirements.limits import MAX_SHEET_CELLS, UnreadableError

# A cell that only has a style closes itself, and takes no room.
_EXCEL_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>(?!</)""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d+)""")


def check_sheet_sizes(archive: ZipFile) -> None:
    for name in archive.namelist():
        if name.endswith(".xml"):
            measure = _ods_cells if name == "content.xml" else _excel_cells
            if measure(archive.read(name)) > MAX_SHEET_CELLS:
                raise UnreadableError(
                    f"a sheet spans more than the limit of {MAX_SHEET_CELLS:,} cells; "
                    "delete stray cells far from the table"
                )


def _excel_cells(xml: bytes) -> int:
    columns, height = set(), 0
    for match in _EXCEL_CELL.finditer(xml):
        columns.add(match[1].upper())
        height = max(height, int(match[2]))
    width = 0
    for letter in max(columns, key=lambda letters: (len(letters), letters), default=b""):
        width = width * 26 + letter - ord("A") + 1
    return width * height


def _ods_cells(xml: bytes) -> int:
    """All sheets together, since the library loads them at once."""
    total = row = column = height = width = 0
    for match in _ODS_TAG.finditer(xml):
        tag, attributes = match.groups()
        repeat = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
        if tag == b"table":
            total += height * width
            row = height = width = 0
        elif tag == b"table-row":
            row, column = row + repeat, 0
        else:
            column += repeat
            if b"value" in attributes or b"formula" in attributes:
                height, width = row, max(width, column)
    return total + height * width
