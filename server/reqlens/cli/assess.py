"""`reqlens assess`"""

import argparse

from reqlens.cli.decisions import add_author, sources_to_decide_on
from reqlens.cli.output import say
from reqlens.features.decisions.verbs import NO_VERDICT, VERDICTS, assess


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a requirement's id")
    parser.add_argument(
        "verdict",
        choices=[*VERDICTS, NO_VERDICT],
        help=f"the first two satisfy `check`, the next two fail it, and {NO_VERDICT} withdraws one",
    )
    parser.add_argument("--reason", default="", metavar="TEXT", help="why; every verdict needs one")
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    sources = sources_to_decide_on(arguments)
    say(assess(sources, arguments.id, arguments.verdict, arguments.reason, arguments.by).message)
