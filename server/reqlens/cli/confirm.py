"""`reqlens confirm`"""

import argparse
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.base.text import count
from reqlens.cli.decisions import (
    OTHER_SIDE_HELP,
    PLACE,
    add_author,
    described,
    sources_to_decide_on,
)
from reqlens.cli.output import say, warn
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.decisions.answers import accept_proposals
from reqlens.features.decisions.matrix_import import BadRowsError, import_matrix
from reqlens.features.decisions.verbs import confirm, confirm_suspect
from reqlens.features.requirements import requirement_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="a requirement's id")
    parser.add_argument("place", nargs="?", metavar=PLACE, help=OTHER_SIDE_HELP)
    many = parser.add_mutually_exclusive_group()
    many.add_argument(
        "--from",
        dest="matrix",
        type=Path,
        metavar="FILE",
        help="import CSV or a workbook with the columns requirement, and path and line or target",
    )
    many.add_argument(
        "--suspect",
        nargs="+",
        metavar="ID_OR_PATH",
        help="confirm again all suspect links of these requirements, files or folders",
    )
    many.add_argument(
        "--proposed",
        nargs="*",
        metavar="ID",
        help="accept all that agents have proposed, or that for these requirements",
    )
    parser.add_argument("--note", default="", metavar="TEXT", help="kept with the link")
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.note and arguments.place is None:
        raise InputError(f"--note is for one link: give ID {PLACE}")
    is_many = arguments.matrix or arguments.suspect or arguments.proposed is not None
    if arguments.matrix and arguments.id is None:
        _import(sources_to_decide_on(arguments), arguments.matrix, arguments.by)
    elif arguments.suspect and arguments.id is None:
        _renew(sources_to_decide_on(arguments), arguments.suspect, arguments.by)
    elif arguments.proposed is not None and arguments.id is None:
        _accept(sources_to_decide_on(arguments), arguments.proposed, arguments.by)
    elif arguments.place is not None and not is_many:
        sources = sources_to_decide_on(arguments)
        made = confirm(sources, arguments.id, arguments.place, arguments.by, arguments.note)
        say(f"Confirmed {described(made.link)}")
        for name in made.replaces:
            say(f"It replaces the broken link to {name}")
    else:
        raise InputError(f"give either ID {PLACE}, --from FILE, --suspect ID_OR_PATH or --proposed")


def _import(sources: Sources, matrix: Path, author: str) -> None:
    try:
        result = import_matrix(sources, matrix, author)
    except BadRowsError as error:
        for row in error.rows:
            warn(row)
        raise
    known = f", and left the {result.known:,} that the ledger had" if result.known else ""
    say(f"Imported {count(result.new, 'link')}{known}")


def _accept(sources: Sources, ids: list[str], author: str) -> None:
    names = [requirement_named(each, sources.requirements).id for each in ids]
    say(accept_proposals(Snapshot(sources), names or None, {}, author).message)


def _renew(sources: Sources, choices: list[str], author: str) -> None:
    renewals = confirm_suspect(sources, choices, author)
    for each in renewals:
        if each.refusal:
            warn(f"left {described(each.link)}: {each.refusal}")
        else:
            say(f"Confirmed {described(each.link)} ({each.link.trouble})")
    if all(each.refusal for each in renewals):
        say("No suspect link was confirmed")
