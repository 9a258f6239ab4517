"""`reqlens untraced`"""

import argparse

from reqlens.base.text import count
from reqlens.cli import rows
from reqlens.cli.output import Columns, Row, add_format, warn, write_rows
from reqlens.cli.workspace import read_ranked
from reqlens.features.untraced import UntracedCode, untraced

_KEYS = ("path", "line", "method", "type", "methods", "tokens")
_TABLE: Columns = {
    "Code": rows.code_cell,
    "Methods": lambda row: row["methods"],
    "Tokens": lambda row: row["tokens"],
    "Place": rows.place_cell,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)


def run(arguments: argparse.Namespace) -> None:
    found = untraced(read_ranked(arguments))
    write_rows(map(_row, found.groups()), _KEYS, _TABLE, arguments.format)
    warn(f"untraced: {found.methods:,} of {count(found.significant, 'method')} with logic")


def _row(code: UntracedCode) -> Row:
    fields = rows.code_fields(code.end, code.declaration.name_at.line)
    return {**fields, "methods": code.methods, "tokens": code.weight}
