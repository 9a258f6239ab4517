"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from reqlens.requirements.limits import MAX_FILE_BYTES, UnreadableError
from reqlens.requirements.model import Requirement
from reqlens.requirements.source import NoRequirementsError, Source
from reqlens.requirements.tables import (
    HEADER_SEARCH_ROWS,
    Row,
    explain_missing_header,
    is_header,
    read_table,
)

_SEPARATORS = ",;\t|"
# Excel's way to name the separator.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n')

csv.field_size_limit(MAX_FILE_BYTES)


def read(source: Source) -> list[Requirement]:
    lines = [line + "\n" for line in source.text.split("\n")]
    declared = _SEPARATOR_LINE.fullmatch(lines[0])
    seen: list[Row] = []
    # The right separator is the one that makes a header appear.
    for separator in source.settings.separator or (declared[1] if declared else _SEPARATORS):
        rows = (row for row, _ in _rows(lines, separator) if row.is_filled)
        for row in islice(rows, HEADER_SEARCH_ROWS):
            if is_header(source, row):
                return read_table(source, _checked_rows(source, lines, separator, row))
            seen.append(row)
    advice = ", or set `separator` under [reading]" if seen else ""
    raise NoRequirementsError(explain_missing_header(seen) + advice)


def _checked_rows(
    source: Source, lines: Sequence[str], separator: str, header: Row
) -> Iterator[Row]:
    width = len(header.cells)
    for row, is_well_quoted in _rows(lines, separator):
        if (row.line or 0) < (header.line or 0):
            continue
        if not is_well_quoted:
            message = "a quotation mark is not closed or not doubled; the line is read as it stands"
            source.report(row.line, "malformed-row", message, "warning")
        if any(cell.strip() for cell in row.cells[width:]):
            message = (
                f"this row has {len(row.cells)} cells, but the header has {width}; "
                f"put text that contains {separator!r} in quotation marks"
            )
            source.report(row.line, "malformed-row", message)
        yield row


def _rows(lines: Sequence[str], separator: str) -> Iterator[tuple[Row, bool]]:
    """Each row, and whether its quotation marks are in order."""
    start = lines_read = 0
    while start < len(lines):
        offset = start
        rest = (lines[index] for index in range(offset, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                yield Row(cells, start + 1, offset + reader.line_num), True
                start = offset + reader.line_num
        except csv.Error:
            # A stray quotation mark must not swallow the rows after it.
            start += 1
            lines_read += reader.line_num
            if lines_read > 2 * HEADER_SEARCH_ROWS * len(lines):
                raise UnreadableError("too many quotation marks are not closed", start) from None
            yield Row(lines[start - 1].split(separator), start, start), False
