"""`reqlens exempt`"""

import argparse

from reqlens.cli.decisions import (
    PLACE,
    PLACE_HELP,
    add_author,
    described_code,
    sources_to_decide_on,
)
from reqlens.cli.output import say
from reqlens.features.decisions.verbs import exempt


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("place", metavar=PLACE, help=PLACE_HELP)
    parser.add_argument("--reason", required=True, metavar="TEXT", help="why it needs none")
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    made = exempt(sources_to_decide_on(arguments), arguments.place, arguments.reason, arguments.by)
    say(f"Exempted {described_code(made)}")
