"""`reqlens reject`"""

import argparse

from reqlens.cli.decisions import (
    OTHER_SIDE_HELP,
    PLACE,
    add_author,
    described,
    sources_to_decide_on,
)
from reqlens.cli.output import say
from reqlens.features.decisions.verbs import reject


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a requirement's id")
    parser.add_argument("place", metavar=PLACE, help=OTHER_SIDE_HELP)
    parser.add_argument("--reason", default="", metavar="TEXT")
    parser.add_argument(
        "--members", action="store_true", help="with a type, reject all that is in it too"
    )
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    sources = sources_to_decide_on(arguments)
    link = reject(
        sources, arguments.id, arguments.place, arguments.reason, arguments.by, arguments.members
    )
    say(f"Rejected {described(link)}")
