"""Shows one link that waits for a decision, fitted to the terminal."""

import difflib
import re
from itertools import islice
from pathlib import Path

from rich.console import Console
from rich.text import Text

from reqlens.base.text import count
from reqlens.cli.output import plain
from reqlens.engine.sources import Sources
from reqlens.features.decisions.what_changed import (
    Comparison,
    Version,
    compare_code,
    compare_reach,
    compare_requirement,
)
from reqlens.features.links import Link

_TONES = {"suspect": "yellow", "broken": "red", "suggested": "magenta"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}
_NO_VERSION = "Git has no commit with the version that was confirmed, so this is today's."
# The blank lines, a complaint and the keys.
_FRAME_LINES = 5
_MOST_CHANGES = 5


class Card:
    def __init__(self, link: Link, sources: Sources, named: list[Path]) -> None:
        self._link = link
        if link.requirement:
            self._requirement = _wording(link.requirement, link, sources, named)
        else:
            self._requirement = [_text(f"Exempt {link.origin}: {link.note}", "bold")]
        if link.is_refinement:
            self._code = [Text("is refined by", "dim"), *_wording(link.name, link, sources, named)]
        else:
            self._code = _code(link, sources)

    def show(self, console: Console, position: str, is_whole: bool = False) -> None:
        link = self._link
        score = f" {link.score:.0%}" if link.status == "suggested" else ""
        status = Text(f"{link.status}{score}", f"bold {_TONES[link.status]}")
        title = Text.assemble(position, "  ", status, "  ", plain("; ".join(link.reasons)))
        console.print(title)
        heading, requirement, code = (
            [row for line in part for row in line.wrap(console, console.width)]
            for part in ([title], self._requirement, self._code)
        )
        room = 10**9 if is_whole else max(console.height - len(heading) - _FRAME_LINES, 8)
        share = min(len(requirement), max(room // 3, room - len(code)))
        for rows, most in ((requirement, share), (code, room - share)):
            console.print()
            for row in rows if len(rows) <= most else rows[: most - 1]:
                console.print(row)
            if len(rows) > most:
                console.print(Text(f"… {count(len(rows) - most + 1, 'more line')}", "dim"))


def _wording(name: str, link: Link, sources: Sources, named: list[Path]) -> list[Text]:
    requirement = sources.requirements.by_id.get(name)
    if not requirement:
        return [_text(name, "bold")]
    heading = _text(f"{requirement.id}  ", "bold")
    compared = compare_requirement(sources, link, requirement, named)
    if not compared.has_changed:
        return [heading + _text(requirement.title, "bold"), _text(requirement.text)]
    if then := compared.then:
        return [heading + _since(then), _word_diff(then.text, compared.today)]
    return [heading + Text(_NO_VERSION, "dim"), _text(compared.today)]


def _code(link: Link, sources: Sources) -> list[Text]:
    """What it relies on comes first, since the code itself may be as it was."""
    lines = []
    for change, compared in islice(compare_reach(sources, link), _MOST_CHANGES):
        lines += [_text(change.label, "bold"), *_compared(compared), Text()]
    place = f"{link.place.path}:{link.place.line or 1}"
    heading = [_text(link.label, "bold"), _text(place, "dim")]
    return [*lines, *heading, *_compared(compare_code(sources, link))]


def _compared(compared: Comparison) -> list[Text]:
    today = compared.today
    if not compared.has_changed:
        return [_text(today)]
    if not (then := compared.then):
        return [Text(_NO_VERSION, "dim"), _text(today)] if today else []
    lines = list(difflib.unified_diff(then.text.split("\n"), today.split("\n"), lineterm=""))
    diff = [
        _text("…" if line[0] == "@" else line, _DIFF_STYLES.get(line[0], "")) for line in lines[3:]
    ]
    return [_since(then), *(diff or [_text(today)])]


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


def _since(version: Version) -> Text:
    return Text(f"Changes since {version.commit[:10]}:", "dim")


def _text(text: str, style: str = "") -> Text:
    return Text(plain(text.expandtabs(4)), style)
