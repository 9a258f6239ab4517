"""`reqlens untraced`"""

import argparse

from reqlens.base.text import count
from reqlens.cli import rows
from reqlens.cli.output import Columns, add_format, warn, write_rows
from reqlens.cli.workspace import read_ranked
from reqlens.features.untraced import grouped, untraced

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
    snapshot = read_ranked(arguments)
    assert snapshot.relations
    gaps, codebase = untraced(snapshot), snapshot.sources.codebase
    found = (
        {**rows.code_fields(gap.end, codebase), "methods": gap.methods, "tokens": gap.weight}
        for gap in grouped(gaps, snapshot.sources, snapshot.relations)
    )
    write_rows(found, _KEYS, _TABLE, arguments.format)
    warn(f"untraced: {len(gaps.methods):,} of {count(len(gaps.significant), 'method')} with logic")
