"""Measures sheets before they are loaded.

The spreadsheet library allocates the whole rectangle around a sheet's values, and a copy of a
text for each cell that shares it. So one stray cell in the far corner would end the process.
"""

import re
from collections.abc import Sequence
from zipfile import ZipFile

from reqlens.requirements.limits import (
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
    UnreadableError,
    check_size,
)
from reqlens.requirements.readers.ods_tags import ods_tags

# A cell that only has a style closes itself, and takes no room.
_EXCEL_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>(?!</)""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_TEXT_USE = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d+)""")


def check_sheet_sizes(archive: ZipFile) -> None:
    names = [name for name in archive.namelist() if name.endswith(".xml")]
    shared = b"".join(archive.read(name) for name in names if "sharedstrings" in name.lower())
    shared_sizes = [len(text) for text in _SHARED_TEXT.split(shared)[1:]]
    for name in names:
        xml = archive.read(name)
        cells, size = _ods(xml) if name == "content.xml" else _excel(xml, shared_sizes)
        if cells > MAX_SHEET_CELLS:
            raise UnreadableError(
                f"a sheet spans more than the limit of {MAX_SHEET_CELLS:,} cells; "
                "delete stray cells far from the table"
            )
        check_size(size, MAX_UNPACKED_BYTES, "unpacked")


def column_number(letters: bytes) -> int:
    """A column's name is its number in base 26, with A for 1."""
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def _excel(xml: bytes, shared_sizes: Sequence[int]) -> tuple[int, int]:
    """The cells that a sheet spans, and the bytes of its shared texts."""
    columns = set()
    height = 0
    for match in _EXCEL_CELL.finditer(xml):
        columns.add(match[1].upper())
        height = max(height, int(match[2]))
    width = column_number(max(columns, key=lambda letters: (len(letters), letters), default=b""))
    uses = (int(match[1]) for match in _SHARED_TEXT_USE.finditer(xml))
    return width * height, sum(shared_sizes[use] for use in uses if use < len(shared_sizes))


def _ods(xml: bytes) -> tuple[int, int]:
    """The same for all sheets together, since the library loads them at once."""
    cells = size = height = width = copies = start = 0
    for tag in ods_tags(xml):
        # The cell before this tag ends here. Its bytes count once for each of its copies.
        size += copies * (tag.offset - start)
        copies = 0
        start = tag.offset
        if tag.name == b"table":
            cells += height * width
            height = width = 0
        elif tag.copies and (b"value" in tag.attributes or b"formula" in tag.attributes):
            height = tag.row
            width = max(width, tag.column)
            copies = tag.copies
    return cells + height * width, size + copies * (len(xml) - start)
