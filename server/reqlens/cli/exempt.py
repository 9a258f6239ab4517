"""`reqlens exempt`"""

import argparse

from reqlens.cli.deciding import PLACE, PLACE_HELP, add_author, deciding, described
from reqlens.cli.output import say
from reqlens.features.locating import locate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("place", metavar=PLACE, help=PLACE_HELP)
    parser.add_argument("--reason", required=True, metavar="TEXT", help="why it needs none")
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    with deciding(arguments) as (sources, decisions):
        end = locate(sources, arguments.place)
        decisions.exempt(end, arguments.reason)
    say(f"Exempted {described(sources, end)}")
