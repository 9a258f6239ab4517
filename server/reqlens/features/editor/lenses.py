"""The line above linked code, and the one above a requirement."""

from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec import Struct

from reqlens.base.text import Position, shorten
from reqlens.code.ends import code_end
from reqlens.code.loader import is_java
from reqlens.engine.snapshot import Snapshot
from reqlens.features.coverage import level_gaps
from reqlens.features.editor.cursor import elements_in
from reqlens.features.editor.overview import summary
from reqlens.features.levels import links_to_children, links_to_parents
from reqlens.features.links import Link, broken_links, links_of_code, links_of_requirement
from reqlens.features.requirements import TITLE_WIDTH, label
from reqlens.requirements.model import Requirement

_MOST_NAMED = 2
_SHORT_ID = 24


class Lens(Struct, frozen=True):
    at: Position
    title: str
    # The requirements that a click leads to.
    requirements: tuple[str, ...]
    # Whether it leads to their code, and not to themselves.
    finds_code: bool = False


def lenses(snapshot: Snapshot, path: str) -> list[Lens]:
    """Lenses at one position share a line."""
    if is_java(path):
        return [*_in_code(snapshot, path)]
    return [
        lens
        for each in snapshot.sources.requirements.requirements
        if each.path == path and each.line
        for lens in _above_requirement(snapshot, each, Position(each.line, 0))
    ]


def _in_code(snapshot: Snapshot, path: str) -> Iterator[Lens]:
    by_id = snapshot.sources.requirements.by_id
    for element in elements_in(snapshot.sources, path):
        links = links_of_code(snapshot, code_end(path, element.full_name))
        for link in links[:_MOST_NAMED]:
            yield Lens(element.start, _title(link, by_id[link.requirement]), (link.requirement,))
        if others := tuple(link.requirement for link in links[_MOST_NAMED:]):
            yield Lens(element.start, f"+{len(others)}", others)


def _title(link: Link, requirement: Requirement) -> str:
    # A long id says much the same as the title, and would push the next lens off the screen.
    width = TITLE_WIDTH if len(requirement.id) <= _SHORT_ID else TITLE_WIDTH // 2
    name = label(requirement, width)
    if link.status == "confirmed":
        return f"✓ {name}"
    if link.status == "suspect":
        return f"⚠ {name} (suspect)"
    return f"{name} ({link.status})"


def _above_requirement(
    snapshot: Snapshot, requirement: Requirement, at: Position
) -> Iterator[Lens]:
    name = requirement.id
    gaps = level_gaps(requirement, snapshot.sources)
    above = {each.requirement: each.status for each in links_to_parents(snapshot, name)}
    below = {each.name: each.status for each in links_to_children(snapshot, name)}
    links = links_of_requirement(snapshot, name) + broken_links(snapshot.sources, name)
    if (title := summary(links, snapshot.sources.evidence.assessments.get(name))) or below:
        yield Lens(at, title or "Find its code", (name,), finds_code=True)
    for relatives, verb, gap, lack in (
        (above, "Refines", "unasked", "Nothing asked for this"),
        (below, "Refined by", "unrefined", "Nothing refines this"),
    ):
        if relatives:
            is_guess = gap in gaps and set(relatives.values()) == {"suggested"}
            lead = f"{lack}; perhaps" if is_guess else verb
            yield Lens(at, f"{lead} {_relatives(relatives)}", tuple(relatives))
        elif gap in gaps:
            yield Lens(at, lack, (name,))


def _relatives(statuses: Mapping[str, str]) -> str:
    names = ", ".join(
        shorten(name, 60) if status == "confirmed" else f"{shorten(name, 60)} ({status})"
        for name, status in islice(statuses.items(), _MOST_NAMED)
    )
    more = len(statuses) - _MOST_NAMED
    return f"{names} +{more}" if more > 0 else names
