"""What the cursor is on, and where that leads."""

import re
from collections.abc import Sequence

from msgspec import Struct

from reqlens.base.text import Position
from reqlens.code.ends import code_end
from reqlens.code.loader import is_java
from reqlens.code.model import Element, Marker
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.links import Link, from_confirmed, links_of_code, links_of_requirement
from reqlens.features.places import Place, place_of_element, place_of_marker, place_of_requirement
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


class Hover(Struct, frozen=True):
    """A marker has requirements. Code has links, and perhaps an exemption."""

    place: Place
    requirements: Sequence[Requirement] = ()
    links: Sequence[Link] = ()
    exemption: Link | None = None


def hover_at(snapshot: Snapshot, path: str, at: Position) -> Hover | None:
    sources = snapshot.sources
    if marker := _marker_at(sources, path, at):
        cited = sources.requirements.cited_as(marker.requirement)
        return Hover(place_of_marker(path, marker), cited) if cited else None
    for element in elements_in(sources, path):
        if _covers(element.name_at, element.name, at):
            end = code_end(path, element.full_name)
            links = links_of_code(snapshot, end)
            exempt = sources.evidence.exempt.get(end)
            exemption = from_confirmed(sources, exempt) if exempt else None
            if links or exemption:
                return Hover(place_of_element(path, element), links=links, exemption=exemption)
    return None


def definitions_at(snapshot: Snapshot, path: str, at: Position) -> list[Place]:
    """From an id in a marker to its requirement."""
    if not is_java(path):
        return []
    return [place_of_requirement(each) for each in requirements_at(snapshot.sources, path, at)]


def references_at(snapshot: Snapshot, path: str, at: Position) -> list[Place]:
    """From a requirement, or its id in a marker, to its code and that of its children."""
    places = {
        link.end: link.place
        for requirement in requirements_at(snapshot.sources, path, at)
        for name in (requirement.id, *snapshot.sources.evidence.below(requirement.id))
        for link in links_of_requirement(snapshot, name)
    }
    return list(places.values())


def requirements_at(sources: Sources, path: str, at: Position) -> list[Requirement]:
    """Those that a marker there cites, or the one whose text is there."""
    if marker := _marker_at(sources, path, at):
        return sources.requirements.cited_as(marker.requirement)
    around = [
        each
        for each in sources.requirements.requirements
        if each.path == path and each.line and each.line <= at.line <= (each.last_line or each.line)
    ]
    return around[-1:]


def elements_in(sources: Sources, path: str) -> list[Element]:
    file = sources.codebase.files.get(path)
    return [*file.declarations, *file.fields] if file else []


def id_being_typed(path: str, line_before_cursor: str) -> str | None:
    """What there is of it so far. None outside a marker."""
    match = _OPEN_MARKER.search(line_before_cursor[-500:])
    return match[1] if match and is_java(path) else None


def _marker_at(sources: Sources, path: str, at: Position) -> Marker | None:
    if not (file := sources.codebase.files.get(path)):
        return None
    return next((each for each in file.markers if _covers(each.at, each.requirement, at)), None)


def _covers(start: Position, text: str, at: Position) -> bool:
    return at.line == start.line and start.column <= at.column <= start.column + len(text)
