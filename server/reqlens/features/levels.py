"""A requirement's parents and children, confirmed and suggested, and its chain to the top."""

import math
from collections.abc import Iterable, Iterator, Sequence

from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.links import Trace, trace_of_link, trace_of_suggestion
from reqlens.links.ends import End, RequirementEnd, name_of
from reqlens.links.model import ConfirmedLink
from reqlens.ranking.suggestions import Suggestion

# Most requirements have one parent, so a second needs far more evidence than a first.
_LEAST_FOR_ANOTHER_PARENT = 0.8


def traces_to_children(snapshot: Snapshot, parent: str) -> list[Trace]:
    links = snapshot.sources.evidence.children.get(parent, [])
    return _joined(snapshot, links, snapshot.children.by_requirement.get(parent, []))


def traces_to_parents(snapshot: Snapshot, child: str) -> list[Trace]:
    links = snapshot.sources.evidence.parents(child)
    return _joined(snapshot, links, snapshot.children.by_end.get(RequirementEnd(child), []))


def descendants(snapshot: Snapshot, name: str) -> dict[str, list[Trace]]:
    """Each requirement below this one, with the likeliest way down to it."""
    ways: dict[str, list[Trace]] = {name: []}
    waiting = [name]
    for upper in waiting:
        for step in traces_to_children(snapshot, upper):
            child, way = name_of(step.end), [*ways[upper], step]
            if child not in ways or likelihood(way) > likelihood(ways[child]):
                ways[child] = way
                waiting.append(child)
    del ways[name]
    return ways


def likelihood(way: Iterable[Trace]) -> float:
    return math.prod(step.score for step in way)


def chains(snapshot: Snapshot, name: str) -> Iterator[list[Trace]]:
    """Each way up to a requirement with no parent. A suggestion fills in where none is known."""
    waiting = [(name, list[Trace]())]
    while waiting:
        top, chain = waiting.pop()
        passed = {top, *(name_of(each.end) for each in chain)}
        steps = [
            each for each in traces_to_parents(snapshot, top) if each.requirement not in passed
        ]
        steps = [each for each in steps if each.is_evidence] or steps[:1]
        waiting += [(each.requirement, [*chain, each]) for each in reversed(steps)]
        if chain and not steps:
            yield chain


def _joined(
    snapshot: Snapshot, links: Sequence[ConfirmedLink[End]], found: Iterable[Suggestion]
) -> list[Trace]:
    open_ones = (each for each in found if is_open(each, snapshot.sources))
    return [
        *map(trace_of_link, links),
        *(trace_of_suggestion(snapshot, each) for each in open_ones),
    ]


def is_open(suggestion: Suggestion, sources: Sources) -> bool:
    by_id, evidence = sources.requirements.by_id, sources.evidence
    parent, child = by_id.get(suggestion.requirement), by_id.get(name_of(suggestion.end))
    if not parent or not child or not parent.takes_as_child(child):
        return False
    if evidence.parents(child.id) and suggestion.score < _LEAST_FOR_ANOTHER_PARENT:
        return False
    # An ancestor is served already, and a descendant would close a circle.
    is_related = parent.id in evidence.above(child.id) or child.id in evidence.above(parent.id)
    return not is_related and not evidence.has_decided(parent.id, suggestion.end)
