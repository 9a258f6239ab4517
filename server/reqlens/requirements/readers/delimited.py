"""CSV and TSV."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.headers import (
    HEADER_SEARCH_ROWS,
    explain_missing_header,
    find_header,
    find_layout,
    is_header,
)
from reqlens.requirements.limits import MAX_FILE_BYTES, UnreadableError
from reqlens.requirements.model import Requirement
from reqlens.requirements.rows import TableRow
from reqlens.requirements.tables import read_sheet

_SEPARATORS = ",;\t|"
# Excel's way to name the separator.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n')

csv.field_size_limit(MAX_FILE_BYTES)


class TextTable(NamedTuple):
    separator: str
    header: TableRow
    # From the header on: each row, and whether its quotation marks are in order.
    rows: Iterator[tuple[TableRow, bool]]


def read(file: RequirementFile) -> list[Requirement]:
    named = file.settings.separator
    found = find_table(file.text, partial(is_header, file), named) or _by_content(file)
    if found and (
        layout := find_layout(file, [r for r in _checked_rows(file, found) if r.is_filled])
    ):
        return read_sheet(file, layout)
    seen = [
        row
        for separator in _separators(file.text, named)
        for row in islice(_filled_rows(file.text, separator), HEADER_SEARCH_ROWS)
    ]
    advice = ", or set `separator` under [reading]" if seen else ""
    raise NoRequirementsError(explain_missing_header(file, seen) + advice)


def find_table(
    text: str, fits: Callable[[TableRow], bool], named_separator: str
) -> TextTable | None:
    """The right separator is the one that makes a fitting header appear."""
    for separator in _separators(text, named_separator):
        if header := find_header(_filled_rows(text, separator), fits):
            return _from_header(text, separator, header)
    return None


def _by_content(file: RequirementFile) -> TextTable | None:
    """With no known names, the right separator is the one that makes the most even table."""
    best: tuple[tuple[float, int], TextTable] | None = None
    for separator in _separators(file.text, file.settings.separator):
        rows = list(islice(_filled_rows(file.text, separator), 2 * HEADER_SEARCH_ROWS))
        if layout := find_layout(file, rows):
            header = layout.header if layout.header.line else layout.body[0]
            width = len(header.cells)
            evenness = sum(len(row.cells) == width for row in layout.body) / len(layout.body or [0])
            score = evenness * (1 if width > 1 else 0.5), width
            if best is None or score > best[0]:
                best = score, _from_header(file.text, separator, header)
    return best[1] if best else None


def _from_header(text: str, separator: str, header: TableRow) -> TextTable:
    below = (each for each in _rows(text, separator) if (each[0].line or 0) >= (header.line or 0))
    return TextTable(separator, header, below)


def _separators(text: str, named: str) -> str:
    declared = _SEPARATOR_LINE.match(text)
    return named or (declared[1] if declared else _SEPARATORS)


def _filled_rows(text: str, separator: str) -> Iterator[TableRow]:
    return (row for row, _ in _rows(text, separator) if row.is_filled)


def _checked_rows(file: RequirementFile, table: TextTable) -> Iterator[TableRow]:
    width = len(table.header.cells)
    for row, is_well_quoted in table.rows:
        if not is_well_quoted:
            message = "a quotation mark is not closed or not doubled; the line is read as it stands"
            file.report(row.line, "malformed-row", message, "warning")
        if any(cell.strip() for cell in row.cells[width:]):
            message = (
                f"this row has {len(row.cells)} cells, but the header has {width}; "
                f"put text that contains {table.separator!r} in quotation marks"
            )
            file.report(row.line, "malformed-row", message)
        yield row


def _rows(text: str, separator: str) -> Iterator[tuple[TableRow, bool]]:
    lines = [line + "\n" for line in text.split("\n")]
    start = lines_read = 0
    while start < len(lines):
        offset = start
        rest = (lines[index] for index in range(offset, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                yield TableRow(cells, start + 1, offset + reader.line_num), True
                start = offset + reader.line_num
        except csv.Error:
            # A stray quotation mark must not swallow the rows after it.
            start += 1
            lines_read += reader.line_num
            if lines_read > 2 * HEADER_SEARCH_ROWS * len(lines):
                raise UnreadableError("too many quotation marks are not closed", start) from None
            yield TableRow(lines[start - 1].split(separator), start, start), False
