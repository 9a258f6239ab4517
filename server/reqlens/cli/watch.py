"""`reqlens watch`"""

import argparse

from reqlens.base.text import count
from reqlens.cli.decisions import add_author, sources_to_decide_on
from reqlens.cli.output import say, warn
from reqlens.cli.workspace import report_problems
from reqlens.features.decisions.ledger import LEDGER_FOLDER
from reqlens.features.decisions.verbs import watch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--prune", action="store_true", help="also drop the fingerprints of removed markers"
    )
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    sources = sources_to_decide_on(arguments)
    report_problems(sources)
    watched = watch(sources, arguments.by, arguments.prune)
    if watched.widened:
        say(f"Widened {count(watched.widened, 'link')} to what the code relies on.")
    if watched.new:
        say(f"Now watching {count(watched.new, 'more link')}.")
    say(
        f"Commit {LEDGER_FOLDER}/."
        if watched.new or watched.widened
        else "No link is left to watch"
    )
    leftovers = count(watched.leftovers, "removed marker")
    if watched.leftovers and arguments.prune:
        say(f"Dropped the fingerprints of {leftovers}")
    elif watched.leftovers:
        warn(f"kept the fingerprints of {leftovers}; --prune drops them")
