"""How a sheet shows its formatted numbers: 7 as REQ-007, or 2.1 as 2.10.

The spreadsheet library gives a cell's value, and not its format.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from zipfile import ZipFile

from reqlens.requirements.readers.ods_tags import ods_tags
from reqlens.requirements.readers.sheet_size import column_number
from reqlens.requirements.xml_tree import parse_xml

# A row and a column, both from 1, and the value. Two sheets hardly agree in all three.
Number = tuple[int, int, float]

_STYLES = "xl/styles.xml"
_BUILT_IN_FORMATS = {"0": "General", "1": "0", "2": "0.00", "49": "@"}
_EXCEL_NUMBER = re.compile(
    rb"""<(?:\w+:)?c(?=[^<>]*?\sr=["']([A-Z]+)(\d+))(?![^<>]*?\st=["'][^n])([^<>]*)(?<!/)>\s*"""
    rb"(?:<(?:\w+:)?f\b[^<>]*>(?:[^<>]*</(?:\w+:)?f>)?\s*)?<(?:\w+:)?v>([^<>]+)"
)
_LITERAL = r"""((?:"[^"]*"|[\\_].|[-+/():! ])*)"""
_SIMPLE_FORMAT = re.compile(rf"{_LITERAL}(?:([#0]+)(?:\.(0+))?|General){_LITERAL}")
_EXCEL_STYLE = re.compile(rb"""\ss=["'](\d+)""")
_ODS_NUMBER = re.compile(
    rb"""<[^<>]*?\soffice:value=["']([^"'<>]+)[^<>]*(?<!/)>\s*"""
    rb"(?:<office:annotation\b.{0,9999}?</office:annotation>\s*)?<text:p[^<>]*>([^<>]*)",
    re.DOTALL,
)


def formatted_in_excel(archive: ZipFile) -> Iterator[tuple[Number, str]]:
    if _STYLES not in archive.namelist():
        return
    styles = parse_xml(archive.read(_STYLES))
    own = {e.get("numFmtId", ""): e.get("formatCode", "") for e in styles.iterfind("numFmts/*")}
    known = _BUILT_IN_FORMATS | own
    codes = {
        index: code
        for index, style in enumerate(styles.iterfind("cellXfs/xf"))
        if (code := known.get(style.get("numFmtId", "0"), "")).lower() not in ("general", "0", "@")
    }
    for name in archive.namelist() if codes else ():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            for cell in _EXCEL_NUMBER.finditer(archive.read(name)):
                style = _EXCEL_STYLE.search(cell[3])
                with suppress(ValueError, KeyError):
                    code, value = codes[int(style[1]) if style else 0], float(cell[4])
                    yield (int(cell[2]), column_number(cell[1]), value), _shown(value, code)


def _shown(value: float, code: str) -> str:
    """Empty unless the format is one number between literal text."""
    if not (match := _SIMPLE_FORMAT.fullmatch(code)):
        return ""
    before, after = (re.sub(r'"([^"]*)"|\\(.)|_.', r"\1\2", match[n]) for n in (1, 4))
    digits, decimals = (match[2] or "").count("0"), len(match[3] or "")
    width = digits + decimals + bool(decimals)
    number = f"{value:0{width}.{decimals}f}" if match[2] else f"{value:.15g}"
    # Rounding would give two rows one id.
    return f"{before}{number}{after}".strip() if float(number) == value >= 0 else ""


def formatted_in_ods(xml: bytes) -> Iterator[tuple[Number, str]]:
    """Each cell also has the text that it shows."""
    for tag in ods_tags(xml):
        if tag.copies and (cell := _ODS_NUMBER.match(xml, tag.offset)):
            with suppress(ValueError):
                value = float(cell[1])
                if cell[2] not in (cell[1], b"%.15g" % value):
                    is_whole = xml.startswith(b"</text:p>", cell.end())
                    yield (tag.row, tag.column, value), unescape(cell[2].decode()) * is_whole
