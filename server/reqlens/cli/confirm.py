"""`reqlens confirm`"""

import argparse
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.base.text import count
from reqlens.cli.deciding import OTHER_SIDE_HELP, PLACE, add_author, deciding, described_link
from reqlens.cli.output import say, warn
from reqlens.features import review
from reqlens.features.deciding import other_side
from reqlens.features.links import requirement_named
from reqlens.features.matrix_import import import_matrix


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
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    is_many = arguments.matrix or arguments.suspect
    if arguments.id is not None if is_many else arguments.place is None:
        raise InputError(f"give either ID {PLACE}, or --from FILE, or --suspect ID_OR_PATH")
    (_import if arguments.matrix else _renew if arguments.suspect else _confirm_one)(arguments)


def _confirm_one(arguments: argparse.Namespace) -> None:
    with deciding(arguments) as (sources, decisions):
        requirement = requirement_named(arguments.id, sources.requirements).id
        end = other_side(sources, arguments.place)
        if link := sources.evidence.link_between(requirement, end):
            review.refuse_if_outdated(link)
        decisions.confirm(requirement, end)
    say(f"Confirmed {described_link(sources, requirement, end)}")
    for lost in decisions.mended_by(requirement, end):
        say(f"It replaces the broken link to {lost.end.short_name}")


def _import(arguments: argparse.Namespace) -> None:
    with deciding(arguments) as (sources, decisions):
        result = import_matrix(sources, arguments.matrix, decisions)
        for problem in result.bad_rows:
            warn(problem)
        if result.bad_rows:
            raise InputError(f"{count(len(result.bad_rows), 'bad row')}. Nothing was written.")
    known = f", and left the {result.known:,} that the ledger had" * bool(result.known)
    say(f"Imported {count(result.new, 'link')}{known}")


def _renew(arguments: argparse.Namespace) -> None:
    renewed = []
    with deciding(arguments) as (sources, decisions):
        for item in review.selected(review.troubled(sources), arguments.suspect, sources):
            subject = described_link(sources, item.requirement, item.end)
            try:
                # Where lost code went is a guess, which a person must judge link by link.
                if item.status == "broken":
                    raise InputError(f"it is broken: {item.reasons[0]}")
                review.accept(item, decisions)
                renewed.append(f"Confirmed {subject} ({item.reasons[0]})")
            except InputError as error:
                warn(f"left {subject}: {error}")
    for line in renewed or ["No suspect link was confirmed"]:
        say(line)
