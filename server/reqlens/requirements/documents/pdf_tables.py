"""The tables of a PDF's page, as the rules that are drawn around their cells show them."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from reqlens.requirements.file import clean

# In points: the width of a rule, or of a gap in one.
_SLACK = 3
# More is a drawing.
_MOST_RULES = 2000


class PrintedRow(NamedTuple):
    bottom: float
    top: float
    cells: list[str]


def tables_of(page: pypdfium2.PdfPage, layer: pypdfium2.PdfTextPage) -> list[list[PrintedRow]]:
    # Each where it stands, and from where to where it runs.
    upright: list[tuple[float, float, float]] = []
    level: list[tuple[float, float]] = []
    for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1):
        left, bottom, right, top = path.get_bounds()
        if right - left < _SLACK < top - bottom:
            upright.append((left, bottom, top))
        elif top - bottom < _SLACK < (right - left) / 3:
            level.append((bottom, left))
    if len(upright) + len(level) > _MOST_RULES:
        return []
    # Unlike an underline, a rule starts at an upright one.
    starts = {round(x) + shift for x, _, _ in upright for shift in range(-2, 3)}
    rows = []
    for top, bottom in pairwise(_distinct(y for y, left in level if round(left) in starts)[::-1]):
        edges = _distinct(x for x, low, high in upright if low < (top + bottom) / 2 < high)
        texts = (layer.get_text_bounded(a, bottom + 2, b, top - 1) for a, b in pairwise(edges))
        cells = [" ".join(clean(text).replace("\x02", "-").split()) for text in texts]
        rows.append(PrintedRow(bottom, top, cells))
    tables = (list(run) for _, run in groupby(rows, lambda row: bool(row.cells)))
    # A frame around text has one column.
    return [table for table in tables if any(len(row.cells) > 1 for row in table)]


def _distinct(values: Iterable[float]) -> list[float]:
    ordered = sorted(values)
    return ordered[:1] + [b for a, b in pairwise(ordered) if b - a > _SLACK]
