"""What each key does in a review."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import readchar
from readchar import key as keys
from rich.console import Console
from rich.control import Control

from reqlens.base.problems import InputError
from reqlens.base.text import count, shorten
from reqlens.cli.review_page import Page
from reqlens.features.decisions.answers import Answer
from reqlens.features.decisions.screen import (
    USUAL_PLACES,
    Choice,
    StaleError,
    Step,
    screen_of,
    search_places,
    verdict_options,
)
from reqlens.features.decisions.sitting import Sitting
from reqlens.features.decisions.verbs import NO_VERDICT, VerdictChoice
from reqlens.features.requirements import requirement_named

# With it, arrow keys edit the answer to a prompt, and do not end up in the ledger.
with suppress(ImportError):
    import readline  # noqa: F401

_ENTER = (keys.CR, keys.LF)


class Walk:
    def __init__(self, sitting: Sitting, name: str, named: list[Path]) -> None:
        self.console = Console(highlight=False)
        self._sitting = sitting
        self._named = named
        self._is_over = False
        # By the ledger file that each wrote, for an undo to bring back.
        self._answered: dict[str, Page] = {}
        self._open(name)

    def run(self) -> None:
        actions: dict[str, Callable[[], object]] = {
            **{str(at + 1): partial(self._tick_number, at) for at in range(USUAL_PLACES)},
            **dict.fromkeys(_ENTER, self._done),
            **dict.fromkeys((keys.DOWN, "j"), lambda: self._page.move(1)),
            **dict.fromkeys((keys.UP, "k"), lambda: self._page.move(-1)),
            **dict.fromkeys((keys.RIGHT, keys.PAGE_DOWN), lambda: self._page.scroll(1)),
            **dict.fromkeys((keys.LEFT, keys.PAGE_UP), lambda: self._page.scroll(-1)),
            " ": lambda: self._page.mark("tick"),
            "x": lambda: self._page.mark("drop"),
            "t": self._tests,
            "/": self._search,
            "m": self._more,
            "b": lambda: self._page.replace(self._page.screen.choices),
            "g": self._go_to,
            "n": self._note,
            "v": self._assess,
            "r": self._move,
            "w": lambda: self._page.read_requirement(),
            "a": lambda: self._accept(self._page.screen.name),
            "A": lambda: self._accept(None),
            "s": self._next,
            "u": self._undo,
        }
        while not self._is_over:
            self._page.draw(self.console)
            if (key := _without_escape(_next_key())) == "q":
                return
            self._page.message = ""
            try:
                actions.get(key, lambda: None)()
            except InputError as error:
                self._page.message = str(error)

    def _open(self, name: str, step: Step = "code", message: str = "") -> None:
        snapshot = self._sitting.snapshot
        self._most = USUAL_PLACES
        screen = screen_of(snapshot, name, step)
        self._page = Page(screen, snapshot.sources, self._sitting.queue.progress, self._named)
        self._page.message = message

    def _next(self, message: str = "") -> None:
        name = self._sitting.next_after(self._page.screen.name)
        if name is not None:
            self._open(name, message=message)
            return
        key = self._choose(f"{message or 'Skipped'}. That was the last.  u undo   q quit")
        if _without_escape(key) == "u":
            self._undo()
        else:
            self._is_over = True

    def _tick_number(self, at: int) -> None:
        if at < len(self._page.choices):
            self._page.move(at - self._page.focus)
            self._page.mark("tick")

    def _write(self, verdict: VerdictChoice | None = None, reason: str = "") -> str:
        page, screen = self._page, self._page.screen
        ticked = page.marked("tick")
        answer = Answer(
            requirement=screen.name,
            step=screen.step,
            seen=screen.seen,
            ticked=tuple(each.key for each in ticked),
            dropped=tuple(each.key for each in page.marked("drop")),
            note=page.note,
            verdict=verdict,
            reason=reason,
        )
        try:
            written = self._sitting.finish(answer, [each.link for each in ticked])
        except StaleError:
            self._open(screen.name, screen.step)
            raise
        self._answered[written.path] = page
        return written.message

    def _done(self) -> None:
        self._next(self._write())

    def _tests(self) -> None:
        if not self._page.screen.offers_tests:
            raise InputError("There are no more tests to offer. Enter finishes.")
        self._open(self._page.screen.name, "tests", self._write())

    def _go_to(self) -> None:
        if name := self._ask("Go to the requirement with the id: "):
            self._open(requirement_named(name, self._sitting.snapshot.sources.requirements).id)

    def _search(self) -> None:
        if found := self._find(self._page.screen.step):
            self._page.replace(found)

    def _move(self) -> None:
        page = self._page
        if not (broken := page.movable):
            raise InputError("Only a broken link can be moved.")
        if found := self._find("tests" if broken.link.verifies else "code"):
            if broken not in page.marked("drop"):
                page.mark("drop")
            page.replace(found)
            page.message = "Tick its new place, and press Enter."

    def _find(self, step: Step) -> list[Choice]:
        """Empty if it is cancelled."""
        if not (query := self._ask("Words, Type#method or PATH:LINE: ")):
            return []
        if found := search_places(self._sitting.snapshot, self._page.screen.name, step, query):
            return found
        raise InputError("Nothing was found.")

    def _more(self) -> None:
        screen = self._page.screen
        self._most += USUAL_PLACES
        more = screen_of(self._sitting.snapshot, screen.name, screen.step, self._most)
        if not (fresh := [each for each in more.choices if each.key not in self._page.shown]):
            raise InputError("There are no more places; / searches.")
        self._page.replace(fresh)

    def _note(self) -> None:
        if (note := self._ask("Note on the ticked places: ", self._page.note)) is not None:
            self._page.note = note

    def _assess(self) -> None:
        options = verdict_options(self._sitting.snapshot.sources, self._page.screen.name)
        by_key = {str(number): each for number, each in enumerate(options, 1)}
        question = "   ".join(f"{key} {each.label.lower()}" for key, each in by_key.items())
        if option := by_key.get(self._choose(question)):
            reason: str | None = ""
            if option.verdict != NO_VERDICT:
                reason = self._ask(f"{option.label}, because: ", option.reason)
            if reason is not None:
                self._next(self._write(option.verdict, reason))

    def _accept(self, name: str | None) -> None:
        if name is None:
            number = count(self._sitting.proposals, "proposal")
            if self._choose(f"Accept {number}, seen or not?  y yes   n no") != "y":
                return
        self._open(self._page.screen.name, message=self._sitting.accept(name))

    def _undo(self) -> None:
        last, message = self._sitting.undo()
        self._open(last.requirement, last.step, message)
        if earlier := self._answered.pop(last.path, None):
            self._page.take_over(earlier)

    def _choose(self, question: str) -> str:
        self._page.draw(self.console, question)
        return _next_key()

    def _ask(self, prompt: str, text: str = "") -> str | None:
        """None if it is cancelled. An empty answer keeps the text."""
        keeps = f"Enter keeps “{text}”" if text else ""
        self._page.message = " "
        self._page.draw(self.console, shorten(f"Ctrl-C goes back. {keeps}", self.console.width))
        self._page.message = ""
        # On the last line, Enter would scroll the screen.
        self.console.control(Control.move_to(0, self.console.height - 2), Control.show_cursor(True))
        try:
            return input(prompt).strip() or text
        except KeyboardInterrupt:
            return None
        finally:
            self.console.show_cursor(False)


def _without_escape(key: str) -> str:
    """Escape by itself arrives only together with the next key, which must not be lost."""
    return key.removeprefix(keys.ESC) if len(key) == 2 else key


def _next_key() -> str:
    key = readchar.readkey()
    # A terminal that was closed gives nothing, again and again.
    if key in ("", keys.CTRL_D):
        raise EOFError
    return key
