"""`reqlens review`"""

import argparse
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click
from rich.console import Console
from rich.text import Text

from reqlens.base.problems import InputError
from reqlens.cli.deciding import add_author, insist_on_ledger
from reqlens.cli.output import plain, say
from reqlens.cli.review_card import Card
from reqlens.cli.workspace import insist_on_requirements, read_ranked, read_sources
from reqlens.engine.sources import Sources
from reqlens.features import review
from reqlens.features.deciding import current_author, start_deciding
from reqlens.features.levels import is_open
from reqlens.features.review import ReviewItem
from reqlens.links.ends import RequirementEnd
from reqlens.links.ledger import LEDGER, read_ledger
from reqlens.ranking.suggestions import Suggestion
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
        items = review.troubled(sources)
    else:
        snapshot = read_ranked(arguments)
        sources, items = snapshot.sources, review.to_review(snapshot)
    insist_on_ledger(sources)
    if not (items := review.selected(items, arguments.only, sources)):
        say("Nothing to review")
        return
    walk = _Walk(sources, arguments.by or current_author(sources.root), arguments.requirements)
    with suppress(KeyboardInterrupt, EOFError), walk.console.screen():
        walk.through(items)
    tally = Counter(walk.answers.values())
    left = len(items) - len(walk.answers)
    say(f"Confirmed {tally['y']:,}, rejected {tally['n']:,}, left {left:,}.")
    if walk.answers:
        say(f"Commit {LEDGER.path} to share the decisions.")


class _Walk:
    """Each decision is written at once, so quitting in any way loses none."""

    def __init__(self, sources: Sources, author: str, named: list[Path]) -> None:
        self._sources, self._author, self._named = sources, author, named
        self.console = Console(highlight=False)
        # The key that decided each item, by its place in the list.
        self.answers: dict[int, str] = {}

    def through(self, items: list[ReviewItem]) -> None:
        at, step = 0, 1
        while at < len(items):
            if at in self.answers or not self._is_settled(items[at]):
                key = self._ask(items[at], at, len(items))
                if key == "q":
                    return
                step = -1 if key == "b" else 1
            at, step = (at + step, step) if at + step >= 0 else (0, 1)

    def _is_settled(self, item: ReviewItem) -> bool:
        """Rejecting a type answers the suggestions inside it, and a parent answers its rivals."""
        if item.link:
            return False
        if isinstance(item.end, RequirementEnd):
            return not is_open(Suggestion(item.requirement, item.end, item.score), self._sources)
        return self._sources.evidence.has_decided(item.requirement, item.end)

    def _ask(self, item: ReviewItem, at: int, total: int) -> str:
        card, complaint = Card(item, self._sources, self._named), ""
        position = f"{at + 1:,} of {total:,}"
        while True:
            self.console.clear()
            card.show(self.console, position)
            self._show_keys(item, complaint or _ANSWERED.get(self.answers.get(at, ""), ""))
            key = click.getchar().lower().replace(" ", "s")
            if key == "m":
                with self.console.capture() as whole:
                    card.show(self.console, position, is_whole=True)
                self.console.set_alt_screen(False)
                click.echo_via_pager(whole.get())
                self.console.set_alt_screen(True)
            elif key in ("y", "n"):
                try:
                    self._decide(item, key)
                except InputError as error:
                    complaint = str(error)
                    continue
                self.answers[at] = key
                return key
            elif key in _KEYS:
                return key

    def _decide(self, item: ReviewItem, key: str) -> None:
        sources = self._sources
        decisions = start_deciding(sources, self._author)
        (review.accept if key == "y" else review.dismiss)(item, decisions)
        decisions.write(sources.root)
        self._sources = replace(sources, ledger=read_ledger(sources.root))

    def _show_keys(self, item: ReviewItem, note: str) -> None:
        keys = _KEYS | ({"n": "drop"} if item.status == "broken" or not item.requirement else {})
        pairs = (Text.assemble((key, "bold cyan"), f" {action}") for key, action in keys.items())
        self.console.print(Text(plain(note), "yellow"))
        self.console.print(Text("   ").join(pairs), end="")
