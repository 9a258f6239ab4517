"""`reqlens untraced`"""

import argparse

from reqlens.base.text import count
from reqlens.cli import rows
from reqlens.cli.output import Columns, Row, add_format, warn, write_rows
from reqlens.cli.workspace import read_ranked
from reqlens.features.untraced.code import CANNOT_TELL, UntracedCode, untraced

_KEYS = ("path", "line", "method", "type", "methods", "tokens", "words", "feature")
_ONLY_LIKELY = "Code in doubt is not listed: `reqlens report` has all code without a confirmed link"
_TRANSLATED = "The requirements were translated, so single endpoints were not judged"
_TABLE: Columns = {
    "Code": lambda row: f"{row['package']}.*" if row["package"] else rows.code_cell(row),
    "Methods": lambda row: row["methods"],
    "Place": rows.place_cell,
    "No requirement speaks of": lambda row: ", ".join(row["words"]),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)


def run(arguments: argparse.Namespace) -> None:
    found = untraced(read_ranked(arguments))
    # A person reads the table, and a program the other formats.
    listed = found.features() if arguments.format == "table" else found.each()
    write_rows(map(_row, listed), _KEYS, _TABLE, arguments.format)
    if found.cannot_tell:
        warn(CANNOT_TELL)
    else:
        warn(f"untraced: {found.methods:,} of {count(found.significant, 'method')} with logic")
        warn(_ONLY_LIKELY if found.judges_endpoints else f"{_ONLY_LIKELY}. {_TRANSLATED}")


def _row(code: UntracedCode) -> Row:
    fields = rows.code_fields(code.end, code.declaration.name_at.line)
    sizes = {"methods": code.methods, "tokens": code.weight}
    group = {"package": code.package, "feature": code.feature}
    return {**fields, **sizes, "words": tuple(code.words), **group}
