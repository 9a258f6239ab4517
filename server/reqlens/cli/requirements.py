"""`reqlens requirements`"""

import argparse
from typing import get_args

from reqlens.base.problems import InputError
from reqlens.base.settings import FileSettings, UnitName
from reqlens.base.text import shorten
from reqlens.cli.output import Columns, absolute, add_format, warn, write_rows
from reqlens.cli.workspace import insist_on_requirements
from reqlens.engine.reader import SourceReader, open_reader
from reqlens.requirements.explaining import explain
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers

_KEYS = ("id", "title", "text", "path", "line", "place", "parents", "revision", "status", "kind")
_TABLE: Columns = {
    "ID": lambda row: row["id"],
    "Place": lambda row: f"{row['path']}:{row['line'] or row['place']}",
    "Title": lambda row: shorten(row["title"] or row["text"], 100),
}
_PART_KEYS = ("line", "place", "became", "reason", "text")
_PART_TABLE: Columns = {
    "Place": lambda row: row["line"] or row["place"],
    "Became": lambda row: shorten(", ".join(row["became"]), 40) or "nothing",
    "Because": lambda row: row["reason"],
    "Text": lambda row: shorten(row["text"], 100),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--explain", metavar="FILE", type=absolute, help="show what each part of it became, and why"
    )
    action.add_argument(
        "--settle",
        metavar="PATH",
        type=absolute,
        help="record in reqlens.toml that this file or folder is read rightly, or how to read it",
    )
    how = parser.add_argument_group("with --settle")
    how.add_argument(
        "--unit",
        choices=get_args(UnitName),
        default="auto",
        help="what one requirement without an id is",
    )
    how.add_argument(
        "--section",
        metavar="TITLE",
        action="append",
        default=[],
        help="a section that holds requirements",
    )
    how.add_argument(
        "--skip", metavar="TITLE", action="append", default=[], help="a section that holds none"
    )


def run(arguments: argparse.Namespace) -> None:
    choices = FileSettings(arguments.unit, tuple(arguments.section), tuple(arguments.skip))
    if arguments.settle:
        # Listing should not pay for the library that writes settings.
        from reqlens.features.settings import settle_reading

        settle_reading(arguments.root, arguments.settle, choices)
    elif choices != FileSettings():
        raise InputError("--unit, --section and --skip need --settle PATH")
    reader = open_reader(arguments.root, arguments.requirements, Cache(None), Workers())
    if arguments.explain:
        _explain(reader, arguments)
        return
    sources = reader.read_quickly()
    insist_on_requirements(sources)
    rows = (
        {key: getattr(each, key) for key in _KEYS} for each in sources.requirements.requirements
    )
    write_rows(rows, _KEYS, _TABLE, arguments.format)
    for problem in sources.requirements.problems:
        warn(problem)


def _explain(reader: SourceReader, arguments: argparse.Namespace) -> None:
    tree = reader.tree
    paths = sorted(path for path, entry in tree.walk() if not entry.is_dir(follow_symlinks=False))
    parts = explain(
        reader.root, reader.requirement_paths, paths, reader.settings, arguments.explain
    )
    write_rows((part._asdict() for part in parts), _PART_KEYS, _PART_TABLE, arguments.format)
