"""Shows one link that waits for a decision, fitted to the terminal."""

import difflib
import re
from pathlib import Path

from rich.console import Console
from rich.text import Text

from reqlens.base.text import count
from reqlens.cli.output import plain
from reqlens.engine.sources import Sources
from reqlens.features import what_changed
from reqlens.features.review import ReviewItem
from reqlens.features.what_changed import Version
from reqlens.links.ends import RequirementEnd, as_code, name_of
from reqlens.links.ledger import text_fingerprint

_TONES = {"suspect": "yellow", "broken": "red", "suggested": "magenta"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}
_NO_VERSION = "Git has no commit with the version that was confirmed, so this is today's."
# The blank lines, a complaint and the keys.
_FRAME_LINES = 5


class Card:
    def __init__(self, item: ReviewItem, sources: Sources, named: list[Path]) -> None:
        self._item = item
        self._requirement = _requirement_part(item, sources, named)
        is_child = isinstance(item.end, RequirementEnd)
        self._code = _child_part(item, sources, named) if is_child else _code_part(item, sources)

    def show(self, console: Console, position: str, is_whole: bool = False) -> None:
        item = self._item
        score = f" {item.score:.0%}" * (item.status == "suggested")
        status = Text(f"{item.status}{score}", f"bold {_TONES[item.status]}")
        title = Text.assemble(position, "  ", status, "  ", plain("; ".join(item.reasons)))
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


def _requirement_part(item: ReviewItem, sources: Sources, named: list[Path]) -> list[Text]:
    decision = item.link.decision if item.link else None
    if not item.requirement:
        return [_text(f"Exempt {decision.origin}: {decision.reason}" if decision else "", "bold")]
    return _wording(item.requirement, decision.text if decision else "", sources, named)


def _child_part(item: ReviewItem, sources: Sources, named: list[Path]) -> list[Text]:
    decided = item.link.decision.code if item.link and item.link.decision else ""
    return [Text("is refined by", "dim"), *_wording(name_of(item.end), decided, sources, named)]


def _wording(name: str, decided: str, sources: Sources, named: list[Path]) -> list[Text]:
    """With what changed, if the fingerprint that was decided on is not today's."""
    requirement = sources.requirements.by_id.get(name)
    if not requirement:
        return [_text(name, "bold")]
    heading = _text(f"{requirement.id}  ", "bold")
    if decided in ("", text_fingerprint(requirement)):
        return [heading + _text(requirement.title, "bold"), _text(requirement.text)]
    today = what_changed.wording(requirement)
    if then := what_changed.requirement_as_decided(sources, requirement, decided, named):
        return [heading + _since(then), _word_diff(then.text, today)]
    return [heading + Text(_NO_VERSION, "dim"), _text(today)]


def _code_part(item: ReviewItem, sources: Sources) -> list[Text]:
    end, link = item.end, item.link
    place = f"{as_code(end).path}:{sources.codebase.line_of(as_code(end))}"
    heading = [_text(end.short_name, "bold"), _text(place, "dim")]
    today = what_changed.code_today(sources, as_code(end))
    if not (link and link.decision and "code" in link.changes):
        return [*heading, _text(today)]
    then = what_changed.code_as_decided(sources, link.decision)
    if not then:
        return [*heading, Text(_NO_VERSION, "dim"), _text(today)] if today else heading
    lines = list(difflib.unified_diff(then.text.split("\n"), today.split("\n"), lineterm=""))
    diff = [
        _text("…" if line[0] == "@" else line, _DIFF_STYLES.get(line[0], "")) for line in lines[3:]
    ]
    return [*heading, _since(then), *(diff or [_text(today)])]


def _word_diff(old: str, new: str) -> Text:
    """Marked as git does it, so that it reads without colour too."""
    before, after = old.split(), re.findall(r"\S+\s*", new + " ")
    matcher = difflib.SequenceMatcher(None, before, new.split(), autojunk=False)
    marked = Text()
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        gone, fresh = " ".join(before[start:end]), "".join(after[new_start:new_end])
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
