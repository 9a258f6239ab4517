"""PDF with a text layer. It has lines and rules on pages, and no other structure."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from ctypes import c_double, create_string_buffer
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.documents.pdf_tables import PrintedRow, tables_of
from reqlens.requirements.documents.plain import Line, parse_pages
from reqlens.requirements.file import NoTextError, clean
from reqlens.requirements.limits import MAX_PAGES, UnreadableError

_LINE = re.compile(r"[^\r\n]+")
_LINE_NUMBER = re.compile(r"(\d{1,5})(?: |$)")
_LETTER = re.compile(r"[^\W\d_]")
# A step down of this many usual steps is the space between paragraphs.
_PARAGRAPH_STEP = 1.25
_LARGER = 1.15
# The library may not be entered from two threads.
_LOCK = threading.Lock()


class _PrintedLine(NamedTuple):
    text: str
    # Of its first letter, in points.
    left: float = 0
    baseline: float = 0
    size: float = 0
    is_bold: bool = False
    # Of a row of a table.
    cells: Sequence[str] = ()


def parse(data: bytes) -> list[DocumentBlock]:
    with _LOCK:
        pages = _without_line_numbers(_read_pages(data))
    lines = [line for page in pages for line in page if line.size]
    if not any(line.size or line.cells for page in pages for line in page):
        raise NoTextError("it has no text layer, as after scanning; run it through OCR")
    size = median([line.size for line in lines] or [1])
    steps = sorted(
        step
        for above, below in pairwise(lines)
        if (step := above.baseline - below.baseline) > size / 2
    )
    usual_step = steps[len(steps) // 4] if steps else size
    return parse_pages(
        [list(_lines(page, f"page {n}", size, usual_step)) for n, page in enumerate(pages, 1)]
    )


def _read_pages(data: bytes) -> list[list[_PrintedLine]]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise UnreadableError("it has a password; save a plain copy") from error
        raise UnreadableError("it is cut short, or not in the format that its name says") from error
    with closing(document):
        if len(document) > MAX_PAGES:
            raise UnreadableError(f"it is over the limit of {MAX_PAGES:,} pages; split it")
        pages = []
        for page in document:
            with closing(page), closing(page.get_textpage()) as layer:
                lines = [_measured(layer, m) for m in _LINE.finditer(layer.get_text_range())]
                pages.append(list(_with_rows(lines, tables_of(page, layer))))
        return pages


def _with_rows(lines: list[_PrintedLine], tables: list[list[PrintedRow]]) -> Iterator[_PrintedLine]:
    """Each table takes the place of the first line in it."""
    waiting = list(tables)
    for line in lines:
        rows = next((t for t in tables if t[-1].bottom < line.baseline < t[0].top), None)
        if rows is None:
            yield line
        elif rows in waiting:
            waiting.remove(rows)
            yield _PrintedLine("")
            yield from (
                _PrintedLine(" | ".join(r.cells), cells=r.cells) for r in rows if any(r.cells)
            )


def _measured(layer: pypdfium2.PdfTextPage, line: re.Match[str]) -> _PrintedLine:
    # The library joins a word that is broken at a hyphen, and marks the place.
    text = clean(line[0].replace("\ufffe", "-").replace("\x02", "-")).strip()
    if not (letter := _LETTER.search(line[0]) or re.search(r"\S", line[0])):
        return _PrintedLine(text)
    first, last = (
        raw.FPDFText_GetCharIndexFromTextIndex(layer, line.start() + offset)
        for offset in (letter.start(), len(line[0].rstrip(" :.")) - 1)
    )
    left, baseline = c_double(), c_double()
    if min(first, last) < 0 or not raw.FPDFText_GetCharOrigin(layer, first, left, baseline):
        return _PrintedLine(text)
    _, bottom, _, top = layer.get_charbox(first, loose=True)
    is_bold = _is_bold(layer, first) and _is_bold(layer, last)
    return _PrintedLine(text, left.value, baseline.value, top - bottom, is_bold)


def _is_bold(layer: pypdfium2.PdfTextPage, index: int) -> bool:
    name = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    return b"bold" in name.value.lower() or b"BX" in name.value


def _without_line_numbers(pages: list[list[_PrintedLine]]) -> list[list[_PrintedLine]]:
    """Standards number their lines in the margin."""
    lines = [line for page in pages for line in page]
    numbers = [int(match[1]) for line in lines if (match := _LINE_NUMBER.match(line.text))]
    following = {b for a, b in pairwise(numbers) if b == a + 1}
    if len(following) < max(20, len(lines) / 3):
        return pages
    last = 0
    for page in pages:
        for index, line in enumerate(page):
            match = _LINE_NUMBER.match(line.text)
            if match and last < (number := int(match[1])) <= last + 3:
                page[index] = line._replace(text=line.text[match.end() :])
                last = number
    return pages


def _lines(page: list[_PrintedLine], place: str, size: float, usual_step: float) -> Iterator[Line]:
    margin = min((line.left for line in page if line.size), default=0)
    above: _PrintedLine | None = None
    for line in page:
        if above and line.size:
            is_apart = above.baseline - line.baseline > usual_step * _PARAGRAPH_STEP
            if is_apart and not line.text[:1].islower():
                yield Line("", None)
        indent = " " * int(min(max(line.left - margin, 0) / max(size, 1), 40))
        is_prominent = line.is_bold or line.size > size * _LARGER
        yield Line(indent + line.text if line.text else "", None, place, is_prominent, line.cells)
        above = line if line.size else above
