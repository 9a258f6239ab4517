"""Finds the numbers that a sheet may show otherwise, as 2.1 is shown as 2.10.

The spreadsheet library gives a cell's value, and not its format.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from zipfile import ZipFile

from reqlens.requirements.readers.ods_tags import ods_tags
from reqlens.requirements.readers.sheet_size import column_number
from reqlens.requirements.xml_tree import parse_xml

# A row and a column, both from 1, and the value. Two sheets hardly agree in all three.
Number = tuple[int, int, float]

_STYLES = "xl/styles.xml"
_BUILT_IN_FORMATS = {"0": "General", "1": "0", "49": "@"}
_EXCEL_NUMBER = re.compile(
    rb"""<(?:\w+:)?c(?=[^<>]*?\sr=["']([A-Z]+)(\d+))(?![^<>]*?\st=["'][^n])([^<>]*)(?<!/)>\s*"""
    rb"(?:<(?:\w+:)?f\b[^<>]*>(?:[^<>]*</(?:\w+:)?f>)?\s*)?<(?:\w+:)?v>([^<>]+)"
)
_EXCEL_STYLE = re.compile(rb"""\ss=["'](\d+)""")
_ODS_NUMBER = re.compile(
    rb"""<[^<>]*?\soffice:value=["']([^"'<>]+)[^<>]*(?<!/)>\s*"""
    rb"(?:<office:annotation\b.{0,9999}?</office:annotation>\s*)?<text:p[^<>]*>([^<>]*)",
    re.DOTALL,
)


def formatted_in_excel(archive: ZipFile) -> Iterator[Number]:
    if _STYLES not in archive.namelist():
        return
    styles = parse_xml(archive.read(_STYLES))
    own = {e.get("numFmtId", ""): e.get("formatCode", "") for e in styles.iterfind("numFmts/*")}
    codes = _BUILT_IN_FORMATS | own
    formatted = {
        index
        for index, style in enumerate(styles.iterfind("cellXfs/xf"))
        if codes.get(style.get("numFmtId", "0"), "").lower() not in ("general", "0", "@")
    }
    for name in archive.namelist() if formatted else ():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            for cell in _EXCEL_NUMBER.finditer(archive.read(name)):
                style = _EXCEL_STYLE.search(cell[3])
                with suppress(ValueError):
                    if (int(style[1]) if style else 0) in formatted:
                        yield int(cell[2]), column_number(cell[1]), float(cell[4])


def formatted_in_ods(xml: bytes) -> Iterator[Number]:
    """Each cell also has the text that it shows."""
    for tag in ods_tags(xml):
        if tag.copies and (cell := _ODS_NUMBER.match(xml, tag.offset)):
            with suppress(ValueError):
                value = float(cell[1])
                if cell[2] not in (cell[1], b"%.15g" % value):
                    yield tag.row, tag.column, value
