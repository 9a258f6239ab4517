"""`reqlens undo`"""

import argparse

from reqlens.cli.decisions import (
    OTHER_SIDE_HELP,
    PLACE,
    add_author,
    described,
    described_code,
    sources_to_decide_on,
)
from reqlens.cli.output import say
from reqlens.features.decisions.verbs import undo


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id", nargs="?", default="", metavar="ID", help="a requirement's id; none for an exemption"
    )
    parser.add_argument("place", metavar=PLACE, help=OTHER_SIDE_HELP)
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    link = undo(sources_to_decide_on(arguments), arguments.id, arguments.place, arguments.by)
    if not link.requirement:
        say(f"Withdrew the exemption of {described_code(link)}")
    elif link.status == "rejected":
        say(f"Withdrew the rejection of {described(link)}")
    else:
        say(f"Withdrew the confirmation of {described(link)}")
