"""`reqlens reject`"""

import argparse

from reqlens.cli.deciding import PLACE, PLACE_HELP, add_author, deciding, described
from reqlens.cli.output import say
from reqlens.features.links import requirement_named
from reqlens.features.locating import locate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a requirement's id")
    parser.add_argument("place", metavar=PLACE, help=PLACE_HELP)
    parser.add_argument("--reason", default="", metavar="TEXT")
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    with deciding(arguments) as (sources, decisions):
        requirement = requirement_named(arguments.id, sources.requirements).id
        target = locate(sources, arguments.place)
        decisions.reject(requirement, target, arguments.reason)
    say(f"Rejected {requirement} on {described(sources, target)}")
