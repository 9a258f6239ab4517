"""`reqlens reject`"""

import argparse

from reqlens.cli.deciding import OTHER_SIDE_HELP, PLACE, add_author, deciding, described_link
from reqlens.cli.output import say
from reqlens.features.deciding import other_side
from reqlens.features.links import requirement_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a requirement's id")
    parser.add_argument("place", metavar=PLACE, help=OTHER_SIDE_HELP)
    parser.add_argument("--reason", default="", metavar="TEXT")
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    with deciding(arguments) as (sources, decisions):
        requirement = requirement_named(arguments.id, sources.requirements).id
        end = other_side(sources, arguments.place)
        decisions.reject(requirement, end, arguments.reason)
    say(f"Rejected {described_link(sources, requirement, end)}")
