"""`reqlens watch`"""

import argparse

from reqlens.base.problems import InputError
from reqlens.base.text import count
from reqlens.cli.deciding import add_author, deciding
from reqlens.cli.output import say
from reqlens.cli.workspace import report_problems
from reqlens.links.ledger import LEDGER


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    with deciding(arguments) as (sources, decisions):
        report_problems(sources)
        # The markers in such a file would seem to be gone, and their fingerprints with them.
        if sources.file_problems:
            raise InputError("not every Java file could be read. Nothing was written.")
        number = decisions.watch()
    if number:
        say(f"Now watching {count(number, 'more link')}. Commit {LEDGER.path}.")
    else:
        say("No link is left to watch")
