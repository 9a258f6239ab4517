"""`reqlens review`"""

import argparse
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

import readchar
from rich.console import Console
from rich.text import Text

from reqlens.base.problems import InputError
from reqlens.cli.decisions import add_author
from reqlens.cli.output import plain, say
from reqlens.cli.review_card import Card
from reqlens.cli.workspace import insist_on_requirements, read_ranked, read_sources
from reqlens.features.decisions.ledger import LEDGER_FOLDER
from reqlens.features.decisions.review import Review, selected, to_review, troubled_links
from reqlens.features.links import Link
from reqlens.runtime.cache import Cache, cache_folder

_KEYS = {"y": "confirm", "n": "reject", "s": "skip", "b": "back", "m": "show all", "q": "quit"}
_ANSWERED = {"y": "You confirmed this.", "n": "You rejected this."}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "only", nargs="*", metavar="ID_OR_PATH", help="only these requirements, files or folders"
    )
    parser.add_argument(
        "--no-suggestions", action="store_true", help="only suspect and broken links"
    )
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    if not sys.stdin.isatty() or not sys.stdout.isatty():
        raise InputError("review needs a terminal; in a script, use confirm and reject")
    if arguments.no_suggestions:
        sources = read_sources(arguments, Cache(cache_folder()))
        insist_on_requirements(sources)
        links = troubled_links(sources)
    else:
        snapshot = read_ranked(arguments)
        sources = snapshot.sources
        links = to_review(snapshot)
    review = Review(sources, arguments.by)
    if not (links := selected(links, arguments.only, sources)):
        say("Nothing to review")
        return
    walk = _Walk(review, arguments.requirements)
    with suppress(KeyboardInterrupt, EOFError), walk.console.screen():
        walk.through(links)
    tally = Counter(walk.answers.values())
    left = len(links) - len(walk.answers)
    say(f"Confirmed {tally['y']:,}, rejected {tally['n']:,}, left {left:,}.")
    if walk.answers:
        say(f"Commit {LEDGER_FOLDER}/ to share the decisions.")


class _Walk:
    def __init__(self, review: Review, named: list[Path]) -> None:
        self._review = review
        self._named = named
        self.console = Console(highlight=False)
        # The key that decided each link, by its place in the list.
        self.answers: dict[int, str] = {}

    def through(self, links: list[Link]) -> None:
        at = 0
        step = 1
        while at < len(links):
            if at in self.answers or self._review.is_open(links[at]):
                key = self._ask(links[at], at, len(links))
                if key == "q":
                    return
                step = -1 if key == "b" else 1
            at += step
            if at < 0:
                at = 0
                step = 1

    def _ask(self, link: Link, at: int, total: int) -> str:
        card = Card(link, self._review.sources, self._named)
        note = _ANSWERED[self.answers[at]] if at in self.answers else ""
        position = f"{at + 1:,} of {total:,}"
        while True:
            self.console.clear()
            card.show(self.console, position)
            self._show_keys(link, note)
            key = _next_key()
            if key == "m":
                self.console.set_alt_screen(False)
                with self.console.pager():
                    card.show(self.console, position, is_whole=True)
                self.console.set_alt_screen(True)
            elif key in _ANSWERED:
                try:
                    self._review.answer(link, "confirm" if key == "y" else "reject")
                except InputError as error:
                    note = str(error)
                    continue
                self.answers[at] = key
                return key
            elif key in _KEYS:
                return key

    def _show_keys(self, link: Link, note: str) -> None:
        keys = _KEYS | {"n": "drop"} if link.rejecting_drops else _KEYS
        pairs = (Text.assemble((key, "bold cyan"), f" {action}") for key, action in keys.items())
        self.console.print(Text(plain(note), "yellow"))
        self.console.print(Text("   ").join(pairs), end="")


def _next_key() -> str:
    key = readchar.readkey()
    # A terminal that was closed gives nothing, again and again.
    if key in ("", readchar.key.CTRL_D):
        raise EOFError
    return "s" if key == " " else key.lower()
