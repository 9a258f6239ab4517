"""One requirement's screen in a terminal: what is ticked on it, and how it is drawn."""

import difflib
import re
from itertools import groupby
from pathlib import Path
from typing import Literal

from rich.console import Console
from rich.syntax import Syntax
from rich.text import Text

from reqlens.base.problems import InputError
from reqlens.cli.output import one_line, plain
from reqlens.engine.sources import Sources
from reqlens.features.decisions.screen import USUAL_PLACES, Choice, Screen
from reqlens.features.decisions.what_changed import Difference, differences, differences_of_verdict

Mark = Literal["tick", "drop"]

_TONES = {"suspect": "yellow", "broken": "red", "proposed": "magenta", "confirmed": "green"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}
_LEAST_CODE_LINES = 5


class Page:
    def __init__(self, screen: Screen, sources: Sources, progress: str, named: list[Path]) -> None:
        self.screen = screen
        self.choices = screen.choices
        self.shown = {each.key for each in self.choices}
        self.focus = 0
        self.note = self.message = ""
        self._sources, self._progress, self._named = sources, progress, named
        self._marks: dict[str, Mark] = {}
        self._differences: dict[str, list[Difference]] = {}
        # The first line in the lower pane, if the user has scrolled, and how many it has.
        self._top: int | None = None
        self._drawn = range(0)
        self._shows_requirement = not self.choices

    @property
    def movable(self) -> Choice | None:
        """The place in focus, if it is that of a broken link."""
        return next((e for e in self.choices[self.focus :][:1] if e.can_move), None)

    def marked(self, mark: Mark) -> list[Choice]:
        return [each for each in self.choices if self._marks.get(each.key) == mark]

    def mark(self, mark: Mark) -> None:
        """Of the place in focus. The same again takes it off."""
        for choice in self.choices[self.focus : self.focus + 1]:
            if not (choice.can_tick if mark == "tick" else choice.can_drop):
                raise InputError(choice.refusal(mark == "tick"))
            if self._marks.pop(choice.key, None) != mark:
                self._marks[choice.key] = mark

    def move(self, step: int) -> None:
        self.focus = (self.focus + step) % max(len(self.choices), 1)
        self._top, self._shows_requirement = None, not self.choices

    def scroll(self, pages: int) -> None:
        self._top = self._drawn.start + pages * max(len(self._drawn) - 1, 1)

    def read_requirement(self) -> None:
        self._top, self._shows_requirement = 0, not (self._shows_requirement and self.choices)

    def replace(self, choices: list[Choice]) -> None:
        """What is marked, or is more than a guess, stays below the new ones."""
        fresh = {each.key for each in choices}
        kept = (e for e in self.choices if e.key in self._marks or e.link.basis or e.link.proposal)
        self.choices = [*choices, *(each for each in kept if each.key not in fresh)]
        self.shown |= fresh
        self.move(-self.focus)

    def take_over(self, earlier: "Page") -> None:
        """Its marks and its note, so that one slip does not cost the whole answer."""
        self._marks, self.note = earlier._marks, earlier.note
        found = (e for e in earlier.choices if e.key in self._marks and e.key not in self.shown)
        self.choices = [*self.choices, *found]
        self.move(0)

    def draw(self, console: Console, question: str = "") -> None:
        def wrapped(*parts: Text) -> list[Text]:
            return [row for part in parts for row in part.wrap(console, console.width)]

        screen = self.screen
        place = screen.requirement.place if screen.requirement else ""
        step = "  tests" if screen.step == "tests" else ""
        head = wrapped(
            Text.assemble(
                _text(screen.heading, "bold"),
                (step, "cyan"),
                _text(f"  {place}  {self._progress}" if place else f"  {self._progress}", "dim"),
            )
        )
        words = wrapped(*(_text(each, "yellow") for each in screen.notices), *self._wording())
        status = "  ".join(filter(None, (self.message, self.note and f"Note: {self.note}")))
        foot = wrapped(_text(status, "yellow"), *self._keys(question, console.width))
        room = console.height - len(head) - len(foot) - 1
        most_words = max(room // 3, room - len(self.choices) * 2 - 2 * _LEAST_CODE_LINES, 2)
        if self._shows_requirement:
            body = self._pane(words, 0, room + 1)
        else:
            if len(words) > most_words:
                words = [each for each in words if each.plain.strip()]
            if len(words) > most_words:
                words = [*words[: most_words - 1], Text("… w shows all of it", "dim")]
            room -= len(words)
            places, at = self._places(console.width)
            height = min(len(places), max(room - _LEAST_CODE_LINES, 3))
            first = min(max(at - height + 2, 0), len(places) - height)
            lines, telling = self._code(console)
            title = Text(f"── {one_line(self._title())} ", "dim")
            title.append("─" * console.width)
            body = [*words, *places[first : first + height], title]
            body += self._pane(lines, telling, room - height)
        blank = [Text()] * (console.height - len(head) - len(body) - len(foot))
        rows = [*head, *body, *blank, *foot]
        for row in rows:
            row.truncate(console.width, overflow="crop" if row.plain.endswith("─") else "ellipsis")
        console.update_screen(Text("\n", no_wrap=True).join(rows))

    def _keys(self, question: str, width: int) -> list[Text]:
        if question:
            return [_text(question, "bold")]
        keys = {"1-9": "tick", "↑↓": "look", "←→": "scroll", "Enter": "done"}
        if self.screen.offers_tests:
            keys["t"] = "tests"
        keys |= {"/": "search", "m": "more", "v": "verdict", "n": "note", "x": "drop"}
        if self.movable:
            keys["r"] = "move"
        if not self._shows_offers():
            keys["b"] = "back"
        if self.screen.proposals:
            keys |= {"a": "accept", "A": "accept all"}
        keys |= {"s": "skip", "g": "go to", "u": "undo", "q": "quit"}
        lines = [Text()]
        for key, action in keys.items():
            pair = Text.assemble((key, "bold cyan"), f" {action}  ")
            if lines[-1].cell_len + pair.cell_len - 2 > width:
                lines.append(Text())
            lines[-1] += pair
        return lines

    def _shows_offers(self) -> bool:
        return {each.key for each in self.screen.choices} <= {each.key for each in self.choices}

    def _wording(self) -> list[Text]:
        """As a difference, if a verdict or the link in focus was about other words."""
        screen = self.screen
        found = [each for choice in self.choices[self.focus :][:1] for each in self._of(choice)]
        if screen.has_suspect_verdict and "" not in self._differences:
            self._differences[""] = differences_of_verdict(self._sources, screen.name, self._named)
        for each in (*found, *self._differences.get("", ())):
            if each.kind == "requirement" and each.label == screen.name:
                return _compared(each)
        return [_text(screen.requirement.text)] if screen.requirement else []

    def _places(self, width: int) -> tuple[list[Text], int]:
        """The rows, and which of them is in focus."""
        rows: list[Text] = []
        at = 0
        names = [_name(each) for each in self.choices]
        # Parameters take much room, and are needed only to tell overloads apart.
        bare = [name.partition("(")[0] for name in names]
        names = [name if bare.count(b) > 1 else b for name, b in zip(names, bare, strict=True)]
        column = min(max(map(len, names)), width * 2 // 5)
        for path, group in groupby(enumerate(self.choices), lambda each: each[1].link.place.path):
            rows.append(_text(path if len(path) <= width else f"…{path[1 - width :]}", "blue"))
            for index, choice in group:
                link = choice.link
                at = len(rows) if index == self.focus else at
                mark = {"tick": "✓", "drop": "✗", None: " "}[self._marks.get(choice.key)]
                box = " ✓ " if link.status == "confirmed" and mark == " " else f"[{mark}]"
                name = _text(names[index], "bold reverse" if index == self.focus else "bold")
                name.truncate(column, overflow="ellipsis", pad=True)
                hint = _text(" ".join(choice.code.split("\n")[choice.telling_line].split()), "dim")
                if link.basis or link.proposal or link.status == "rejected":
                    hint = _text(one_line(link.detail), _TONES.get(link.status, ""))
                number = str(index + 1) if index < USUAL_PLACES else " "
                tone = "red" if mark == "✗" else "green"
                rows.append(
                    Text.assemble(" ", (number, "cyan"), " ", (box, tone), " ", name, "  ", hint)
                )
        return rows, at

    def _title(self) -> str:
        link = self.choices[self.focus].link
        return "  ".join(filter(None, (link.label, link.detail)))

    def _code(self, console: Console) -> tuple[list[Text], int]:
        """The lines for the place in focus, and the one to show first of all."""
        choice = self.choices[self.focus]
        link = choice.link
        parts = [_text(link.proposal.summary, "magenta")] if link.proposal else []
        found = [each for each in self._of(choice) if each.label != self.screen.name]
        parts += [part for each in found for part in (*_compared(each), Text())]
        if link.is_refinement and not found:
            parts.append(_text(choice.code))
        lines = [row for part in parts for row in part.wrap(console, console.width)]
        if link.is_refinement or any(each.label == link.label for each in found):
            return lines, 0
        code = plain(choice.code.expandtabs(4))
        language = Syntax.guess_lexer(link.place.path)
        coloured = Syntax(code, language, theme="ansi_dark").highlight(code).split("\n")
        telling = 0
        for index, line in enumerate(coloured):
            telling = len(lines) if index == choice.telling_line and not parts else telling
            for part, row in enumerate(line.wrap(console, console.width - 5)):
                number = "" if part else choice.first_line + index
                lines.append(Text.assemble((f"{number:>4} ", "dim"), row))
        return lines, telling

    def _pane(self, lines: list[Text], telling: int, height: int) -> list[Text]:
        height = max(height, 1)
        top = self._top
        if top is None:
            top = 0 if telling < height - 1 else telling - height // 3
        top = max(min(top, len(lines) - height), 0)
        self._drawn = range(top, top + height)
        return lines[top : top + height]

    def _of(self, choice: Choice) -> list[Difference]:
        if choice.key not in self._differences:
            self._differences[choice.key] = differences(self._sources, choice.link, self._named)
        return self._differences[choice.key]


def _name(choice: Choice) -> str:
    """Without its type, where that is the one of the file above it."""
    file_name = choice.link.place.path.rpartition("/")[2].removesuffix(".java")
    return one_line(choice.link.label.removeprefix(f"{file_name}#"))


def _compared(difference: Difference) -> list[Text]:
    message = _text(difference.message, "yellow")
    if difference.before is None:
        return [message, _text(difference.after)]
    if difference.kind == "requirement":
        return [message, _word_diff(difference.before, difference.after)]
    lines = difference.unified().splitlines()
    return [
        message,
        *(
            _text("…" if line[0] == "@" else line, _DIFF_STYLES.get(line[0], ""))
            for index, line in enumerate(lines)
            if index or line[0] != "@"
        ),
    ]


def _word_diff(old: str, new: str) -> Text:
    """Marked as git does it, so that it reads without colour too."""
    before = old.split()
    after = re.findall(r"\S+\s*", new + " ")
    matcher = difflib.SequenceMatcher(None, before, new.split(), autojunk=False)
    marked = Text()
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        gone = " ".join(before[start:end])
        fresh = "".join(after[new_start:new_end])
        if tag != "equal" and gone:
            marked += _text(f"[-{gone}-] ", "red")
        if tag != "equal" and (words := fresh.rstrip()):
            marked += _text(f"{{+{words}+}}{fresh.removeprefix(words)}", "green")
        else:
            marked += _text(fresh)
    return marked


def _text(text: str, style: str = "") -> Text:
    return Text(plain(text.expandtabs(4)), style)
