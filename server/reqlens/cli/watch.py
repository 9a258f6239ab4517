"""`reqlens watch`"""

import argparse

from reqlens.base.text import count
from reqlens.cli.decisions import add_author, sources_to_decide_on
from reqlens.cli.output import say
from reqlens.cli.workspace import report_problems
from reqlens.features.decisions.ledger import LEDGER_PATH
from reqlens.features.decisions.verbs import watch


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    sources = sources_to_decide_on(arguments)
    report_problems(sources)
    if number := watch(sources, arguments.by):
        say(f"Now watching {count(number, 'more link')}. Commit {LEDGER_PATH}.")
    else:
        say("No link is left to watch")
