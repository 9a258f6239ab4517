"""`reqlens requirements`"""

import argparse

from reqlens.base.text import shorten
from reqlens.cli.output import Columns, add_format, warn, write_rows
from reqlens.cli.workspace import insist_on_requirements
from reqlens.engine.reader import open_reader
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers

_KEYS = ("id", "title", "text", "path", "line", "place", "parents", "revision", "status", "kind")
_TABLE: Columns = {
    "ID": lambda row: row["id"],
    "Place": lambda row: f"{row['path']}:{row['line'] or row['place']}",
    "Title": lambda row: shorten(row["title"] or row["text"], 100),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)


def run(arguments: argparse.Namespace) -> None:
    sources = open_reader(
        arguments.root, arguments.requirements, Cache(None), Workers()
    ).read_quickly()
    insist_on_requirements(sources)
    rows = (
        {key: getattr(each, key) for key in _KEYS} for each in sources.requirements.requirements
    )
    write_rows(rows, _KEYS, _TABLE, arguments.format)
    for problem in sources.requirements.problems:
        warn(problem)
