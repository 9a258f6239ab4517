"""A requirement's parents and children, confirmed and suggested, and its chain to the top."""

import math
from collections.abc import Iterable, Iterator

from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.links import Link, from_confirmed, from_suggestion, with_proposals
from reqlens.links.ends import End, RequirementEnd
from reqlens.links.model import ConfirmedLink
from reqlens.ranking.suggestions import Suggestion

# Most requirements have one parent, so a second needs far more evidence than a first.
_LEAST_FOR_ANOTHER_PARENT = 0.8


def links_to_children(snapshot: Snapshot, parent: str) -> list[Link]:
    sources = snapshot.sources
    confirmed = sources.evidence.children.get(parent, ())
    links = _joined(sources, confirmed, snapshot.children.by_requirement.get(parent, ()))
    return with_proposals(sources, links, (e for e in sources.proposals.get(parent, ()) if e.child))


def links_to_parents(snapshot: Snapshot, child: str) -> list[Link]:
    sources, end = snapshot.sources, RequirementEnd(child)
    links = _joined(sources, sources.evidence.parents(child), snapshot.children.by_end.get(end, ()))
    return with_proposals(sources, links, sources.proposals_by_end.get(end, ()))


def descendants(snapshot: Snapshot, name: str) -> dict[str, list[Link]]:
    """Each requirement below this one, with the likeliest way down to it."""
    ways: dict[str, list[Link]] = {name: []}
    waiting = [name]
    for upper in waiting:
        for step in links_to_children(snapshot, upper):
            way = [*ways[upper], step]
            if step.name not in ways or likelihood(way) > likelihood(ways[step.name]):
                ways[step.name] = way
                waiting.append(step.name)
    del ways[name]
    return ways


def likelihood(way: Iterable[Link]) -> float:
    return math.prod(step.score for step in way)


def chains(snapshot: Snapshot, name: str) -> Iterator[list[Link]]:
    """Each way up to a requirement with no parent. A suggestion fills in where none is known."""
    waiting = [(name, list[Link]())]
    while waiting:
        top, way = waiting.pop()
        passed = {top, *(each.name for each in way)}
        steps = [each for each in links_to_parents(snapshot, top) if each.requirement not in passed]
        steps = [each for each in steps if each.is_evidence] or steps[:1]
        waiting += [(each.requirement, [*way, each]) for each in reversed(steps)]
        if way and not steps:
            yield way


def is_worth_suggesting(sources: Sources, link: Link) -> bool:
    """Whether a suggested child is still open, by what people have written and decided."""
    evidence = sources.evidence
    parent = sources.requirements.by_id.get(link.requirement)
    child = sources.requirements.by_id.get(link.name)
    if not parent or not child or not parent.takes_as_child(child):
        return False
    if evidence.parents(child.id) and link.score < _LEAST_FOR_ANOTHER_PARENT:
        return False
    # An ancestor is served already, and a descendant would close a circle.
    is_related = parent.id in evidence.above(child.id) or child.id in evidence.above(parent.id)
    return not is_related and evidence.is_open(parent.id, link.end)


def _joined(
    sources: Sources, confirmed: Iterable[ConfirmedLink[End]], suggestions: Iterable[Suggestion]
) -> list[Link]:
    suggested = (from_suggestion(sources, each) for each in suggestions)
    links = [from_confirmed(sources, each) for each in confirmed]
    return links + [each for each in suggested if is_worth_suggesting(sources, each)]
