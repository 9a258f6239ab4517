"""The line above linked code, and the one above a requirement."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from reqlens.base.text import Position, shorten
from reqlens.code.ends import code_end
from reqlens.code.loader import is_java
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.coverage import level_gaps
from reqlens.features.editor.cursor import elements_in
from reqlens.features.editor.overview import summary
from reqlens.features.levels import links_to_children, links_to_parents
from reqlens.features.links import Link, broken_links, links_of_code, links_of_requirement
from reqlens.features.places import START
from reqlens.features.requirements import TITLE_WIDTH, short_label
from reqlens.links.ends import RequirementEnd
from reqlens.requirements.model import Requirement

_MOST_NAMED = 2


class Lens(Struct, frozen=True):
    at: Position
    title: str
    # The requirements that a click leads to.
    requirements: tuple[str, ...]
    command: Literal["openRequirement", "showCode", "showChanges", "showReview"] = "openRequirement"
    # The code whose changes it shows.
    name: str = ""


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
    sources = snapshot.sources
    yield from _of_broken_links(sources, path)
    for element in elements_in(sources, path):
        links = links_of_code(snapshot, code_end(path, element.full_name))
        # A lens should be right more often than wrong. The hover has the weaker guesses.
        links = [e for e in links if e.status != "suggested" or e.certainty == "likely"]
        for link in links[:_MOST_NAMED]:
            lens = Lens(element.start, _title(link, sources), (link.requirement,))
            has_changes = link.status == "suspect" and not link.is_unwatched
            yield replace(lens, command="showChanges", name=link.name) if has_changes else lens
        if others := tuple(link.requirement for link in links[_MOST_NAMED:]):
            yield Lens(element.start, f"+{len(others)}", others)


def _of_broken_links(sources: Sources, path: str) -> Iterator[Lens]:
    """Above the code that each probably means now, or else at the top of its file's type."""
    if path not in sources.codebase.files:
        return
    for name, links in sources.evidence.broken.items():
        for link in links:
            end = link.successor or link.end
            if name and not isinstance(end, RequirementEnd) and end.path == path:
                codebase = sources.codebase
                element = codebase.find(end) or codebase.find(codebase.main_end(path))
                title = f"✗ {shorten(name, 60)} (broken: {link.trouble})"
                yield Lens(element.start if element else START, title, (name,), "showReview")


def _title(link: Link, sources: Sources) -> str:
    requirement = sources.requirements.by_id[link.requirement]
    name = short_label(requirement)
    remarks = [] if link.status == "confirmed" else [str(link.status)]
    if assessment := sources.evidence.assessments.get(requirement.id):
        remarks.append(assessment.label)
    if link.proposal and link.proposal.proposes == "rejected":
        remarks.append("rejection proposed")
    mark = {"confirmed": "✓ ", "suspect": "⚠ "}.get(link.status, "")
    title = f"{mark}{name} ({', '.join(remarks)})" if remarks else mark + name
    return f"{title} · {shorten(link.note, TITLE_WIDTH)}" if link.note else title


def _above_requirement(
    snapshot: Snapshot, requirement: Requirement, at: Position
) -> Iterator[Lens]:
    name = requirement.id
    gaps = level_gaps(requirement, snapshot.sources)
    above = {each.requirement: each.status for each in links_to_parents(snapshot, name)}
    below = {each.name: each.status for each in links_to_children(snapshot, name)}
    broken = broken_links(snapshot.sources, name)
    assessment = snapshot.sources.evidence.assessments.get(name)
    if (title := summary(links_of_requirement(snapshot, name) + broken, assessment)) or below:
        waits = broken or (assessment and assessment.trouble)
        yield Lens(at, title or "Find its code", (name,), "showReview" if waits else "showCode")
    for proposal in snapshot.sources.proposals.get(name, ()):
        if not proposal.end:
            yield Lens(at, shorten(proposal.summary, 100), (name,), "showReview")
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
