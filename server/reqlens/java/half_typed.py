"""Keeps what was known of a method while it is being typed and does not parse."""

from os.path import commonprefix

from msgspec.structs import replace

from reqlens.java.model import Declaration, JavaFile
from reqlens.text import Position


def keep_last_good(last: JavaFile, last_text: str, current: JavaFile, text: str) -> JavaFile:
    """`current`, with the declarations that a syntax error spoils or hides taken from `last`."""
    if not current.is_damaged:
        return current
    lines = _LineMap(last_text, text)
    found = {declaration.full_name: declaration for declaration in current.declarations}
    kept = []
    for old in last.declarations:
        new = found.get(old.full_name)
        if old.is_damaged or (new and not new.is_damaged):
            continue
        if moved := lines.follow(old, new):
            kept.append(moved)
    # After an unclosed brace the same method may turn up under another name.
    places = {(each.name_at.line, each.name) for each in kept}
    fresh = [each for each in current.declarations if (each.name_at.line, each.name) not in places]
    declarations = sorted([*kept, *fresh], key=lambda each: (each.start.line, each.start.column))
    targets = {(old.requirement, lines.moved(old.at.line)): old.target for old in last.markers}
    markers = [
        replace(marker, target=targets.get((marker.requirement, marker.at.line), marker.target))
        for marker in current.markers
    ]
    return replace(current, declarations=tuple(declarations), markers=tuple(markers))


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
        for line in (self.moved(old.name_at.line), old.name_at.line):
            if line <= len(self._lines) and self._lines[line - 1].startswith(
                old.name, old.name_at.column
            ):
                shift = line - old.name_at.line
                return replace(
                    old,
                    name_at=_shifted(old.name_at, shift),
                    start=_shifted(old.start, shift),
                    first_line=old.first_line + shift,
                    last_line=max(last_line, line),
                )
        return None


def _shifted(position: Position, lines: int) -> Position:
    return replace(position, line=max(position.line + lines, 1))
