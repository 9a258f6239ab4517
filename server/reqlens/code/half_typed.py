"""Keeps what was known of a method while it is being typed and does not parse."""

import re
from os.path import commonprefix

from msgspec.structs import replace

from reqlens.base.text import Position
from reqlens.code.model import CodeFile, Declaration


def keep_last_good(last: CodeFile, last_text: str, current: CodeFile, text: str) -> CodeFile:
    """`current`, with the declarations that a syntax error spoils or hides taken from `last`."""
    if not current.is_damaged:
        return current
    lines = _LineMap(last_text, text)
    found = {declaration.full_name: declaration for declaration in current.declarations}
    # A sound method under the same name, at the same place, only has new parameters.
    sound = {_place(each) for each in current.declarations if not each.is_damaged}
    kept = []
    for old in last.declarations:
        new = found.get(old.full_name)
        if old.is_damaged or (new and not new.is_damaged):
            continue
        if (moved := lines.follow(old, new)) and _place(moved) not in sound:
            kept.append(moved)
    # After an unclosed brace the same method may turn up under another name.
    places = {(each.name_at.line, each.name) for each in kept}
    fresh = [each for each in current.declarations if (each.name_at.line, each.name) not in places]
    declarations = sorted([*kept, *fresh], key=lambda each: (each.start.line, each.start.column))
    # An error can give a marker another end, and an unclosed quote can hide it.
    names = {each.full_name for each in declarations}
    markers = {marker.at: marker for marker in current.markers}
    for marker in last.markers:
        if marker.marked in names and (at := lines.find(marker.requirement, marker.at)):
            markers[at] = replace(marker, at=at)
    in_order = sorted(markers.values(), key=lambda each: (each.at.line, each.at.column))
    return replace(current, declarations=tuple(declarations), markers=tuple(in_order))


def _place(declaration: Declaration) -> tuple[int, str, str]:
    return declaration.name_at.line, declaration.owner, declaration.name


class _LineMap:
    """Where old lines are now, given that the edit is one stretch of the file."""

    def __init__(self, old_text: str, new_text: str) -> None:
        old, self._lines = old_text.split("\n"), new_text.split("\n")
        self._unchanged = len(commonprefix([old, self._lines]))
        self._growth = len(self._lines) - len(old)

    def moved(self, line: int) -> int:
        return line if line <= self._unchanged else max(line + self._growth, 1)

    def follow(self, old: Declaration, new: Declaration | None) -> Declaration | None:
        """The old declaration at its new place, or None if its name is gone."""
        last_line = self.moved(old.last_line)
        if new:
            place = {"name_at": new.name_at, "start": new.start, "first_line": new.first_line}
            return replace(old, **place, last_line=max(last_line, new.name_at.line))
        if not (name_at := self.find(old.name, old.name_at)):
            return None
        shift = name_at.line - old.name_at.line
        return replace(
            old,
            name_at=name_at,
            start=_shifted(old.start, shift),
            first_line=old.first_line + shift,
            last_line=max(last_line, name_at.line),
        )

    def find(self, word: str, was_at: Position) -> Position | None:
        """Where a name or an id stands now, if it still stands in its column."""
        whole_word = re.compile(rf"{re.escape(word)}(?![\w$])")
        for line in (self.moved(was_at.line), was_at.line):
            if line <= len(self._lines) and whole_word.match(self._lines[line - 1], was_at.column):
                return replace(was_at, line=line)
        return None


def _shifted(position: Position, lines: int) -> Position:
    return replace(position, line=max(position.line + lines, 1))
