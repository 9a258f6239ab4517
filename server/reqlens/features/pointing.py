"""What the cursor is on."""

import re

from reqlens.base.text import Position
from reqlens.code.model import Declaration, Marker
from reqlens.engine.sources import Sources
from reqlens.requirements.model import Requirement

# A marker up to where an id is being typed, with any ids before it.
_OPEN_MARKER = re.compile(
    r"""(?: (?://|\*).*? (?: @req:?\s+ | @need-ids:\s* | @relation[({]\s* | @wi(?:\.\w+)?\s+
                           | \[\s*[a-z]+\s*->\s* )
            (?:[^\s,\])}]+\s*,\s*)*
          | @Requirements\(\{?\s*(?:"[^"]*"\s*,\s*)*" )
        ([^\s,\])}"*]*)$""",
    re.VERBOSE,
)


def declaration_at(sources: Sources, path: str, at: Position) -> Declaration | None:
    """The method or type whose name is there."""
    file = sources.codebase.files.get(path)
    found = (d for d in (file.declarations if file else ()) if _covers(d.name_at, d.name, at))
    return next(found, None)


def marker_at(sources: Sources, path: str, at: Position) -> Marker | None:
    file = sources.codebase.files.get(path)
    found = (m for m in (file.markers if file else ()) if _covers(m.at, m.requirement, at))
    return next(found, None)


def requirements_at(sources: Sources, path: str, at: Position) -> list[Requirement]:
    """Those that a marker there cites, or the one whose text is there."""
    if marker := marker_at(sources, path, at):
        return sources.requirements.cited_as(marker.requirement)
    around = [
        each
        for each in sources.requirements.requirements
        if each.path == path and each.line and each.line <= at.line <= (each.last_line or each.line)
    ]
    return around[-1:]


def id_being_typed(line_before_cursor: str) -> str | None:
    """What there is of it so far. None outside a marker."""
    match = _OPEN_MARKER.search(line_before_cursor[-500:])
    return match[1] if match else None


def _covers(start: Position, text: str, at: Position) -> bool:
    return at.line == start.line and start.column <= at.column <= start.column + len(text)
