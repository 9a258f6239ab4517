"""Results on standard output as a table, JSON Lines or CSV; everything else on standard error."""

import argparse
import csv
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from reqlens.base.text import spreadsheet_text

Row = Mapping[str, Any]
# A column's heading, and how to get its cell from a row.
Columns = Mapping[str, Callable[[Row], object]]

# With those that turn the direction of writing, and so can make one name look like another.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("table", "jsonl", "csv"), default="table")


def positive(text: str) -> int:
    """An argument type."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def absolute(path: str) -> Path:
    """An argument type. Links stay, so that paths are shown the way the user knows them."""
    return Path(os.path.normpath(Path(path).absolute()))


def write_rows(rows: Iterable[Row], keys: Sequence[str], table: Columns, form: str) -> None:
    """`keys` are the CSV's columns, and `table` those that a person reads."""
    if form == "jsonl":
        encoder = msgspec.json.Encoder()
        for row in rows:
            line = encoder.encode(_valid(row)).decode()
            sys.stdout.write(_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")
    elif form == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(keys)
        writer.writerows([_csv_cell(row.get(key)) for key in keys] for row in rows)
    else:
        cells = [[plain(" ".join(str(get(row)).split())) for get in table.values()] for row in rows]
        _write_table(list(table), cells)


def say(text: str = "") -> None:
    sys.stdout.write(one_line(text) + "\n")


def warn(message: object, program: str = "reqlens") -> None:
    sys.stderr.write(f"{program}: {one_line(str(message))}\n")


def plain(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    """A CI service takes some lines of a log for commands, so no user's text may start one."""
    return plain(text).replace("\n", " ")


def _valid(row: Row) -> Row:
    """A file's name need not be valid Unicode."""
    path = row.get("path")
    if isinstance(path, str) and not path.isascii():
        return {**row, "path": path.encode(errors="replace").decode()}
    return row


def _csv_cell(value: object) -> object:
    text = "; ".join(value) if isinstance(value, list | tuple) else value
    return plain(spreadsheet_text(text)) if isinstance(text, str) else text


def _write_table(headings: list[str], rows: list[list[str]]) -> None:
    if not rows:
        return
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(headings, *rows, strict=True)]
    if sys.stdout.isatty():
        import shutil

        _fit(widths, shutil.get_terminal_size().columns)
    for number, row in enumerate([headings, *rows]):
        cells = (
            set_cell_size(cell, width)
            if cell_len(cell) <= width
            else set_cell_size(cell, width - 1) + "…"
            for cell, width in zip(row, widths, strict=True)
        )
        line = "  ".join(cells).rstrip()
        is_bold = number == 0 and sys.stdout.isatty()
        sys.stdout.write(f"\x1b[1m{line}\x1b[0m\n" if is_bold else line + "\n")


def _fit(widths: list[int], room: int) -> None:
    """Narrow the last column, which holds prose, and then the widest, until a row fits a line."""
    while (excess := sum(widths) + 2 * (len(widths) - 1) - room) > 0 and max(widths) > 12:
        if widths[-1] > 28:
            widths[-1] = max(widths[-1] - excess, 28)
        else:
            widths[widths.index(max(widths))] -= 1
