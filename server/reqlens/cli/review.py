"""`reqlens review`"""

import argparse
import sys
from contextlib import ExitStack, closing, suppress

from reqlens.base.problems import InputError
from reqlens.cli.decisions import add_author
from reqlens.cli.output import say
from reqlens.cli.review_keys import Walk
from reqlens.cli.workspace import insist_on_requirements, progress_bar, report_problems
from reqlens.engine.reader import open_reader
from reqlens.features.decisions.ledger import LEDGER_FOLDER
from reqlens.features.decisions.sitting import Sitting
from reqlens.runtime.cache import Cache, cache_folder
from reqlens.runtime.workers import Workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "only",
        nargs="*",
        metavar="ID_OR_PATH",
        help="only these requirements, done or not, and what waits below them or in these paths",
    )
    parser.add_argument(
        "--no-suggestions",
        action="store_true",
        help="only proposals and what is suspect or broken; loads no model",
    )
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    if not sys.stdin.isatty() or not sys.stdout.isatty():
        raise InputError("review needs a terminal; in a script, use confirm and reject")
    with ExitStack() as stack:
        cache = stack.enter_context(closing(Cache(cache_folder())))
        stack.callback((workers := Workers()).stop)
        with progress_bar():
            reader = open_reader(arguments.root, arguments.requirements, cache, workers)
            insist_on_requirements(reader.read_quickly())
            sitting = Sitting(reader, not arguments.no_suggestions, arguments.only, arguments.by)
        report_problems(sitting.snapshot.sources)
        if (name := sitting.next_after(None)) is None:
            say("Nothing to review")
            return
        walk = Walk(sitting, name, arguments.requirements)
        with suppress(KeyboardInterrupt, EOFError), walk.console.screen():
            walk.run()
    say(f"{sitting.queue.progress}.")
    if sitting.written:
        say(f"Commit {LEDGER_FOLDER}/ to share the decisions.")
