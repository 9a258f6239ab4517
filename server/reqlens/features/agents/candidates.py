"""A requirement's likeliest methods, each with what tells whether it is the one."""

from collections.abc import Sequence

from msgspec import Struct

from reqlens.code.ends import CodeEnd, MethodEnd
from reqlens.code.java.statements import statements_of
from reqlens.code.model import Declaration
from reqlens.engine.snapshot import Snapshot
from reqlens.features.agents.excerpts import excerpts
from reqlens.features.links import Link, links_of_requirement
from reqlens.features.search import find_code
from reqlens.requirements.model import Requirement

# In characters of code. The right method is mostly among the first, so they get the most.
_WIDEST, _NARROWEST, _NARROWING = 560, 160, 35


class Neighbours(Struct, frozen=True):
    """In production code. Calls are resolved by name, so some may be wrong or missing."""

    callers: list[CodeEnd]
    callees: list[CodeEnd]
    overriders: list[CodeEnd]


class Candidate(Struct, frozen=True):
    link: Link
    # From 1.
    rank: int
    method: Declaration
    excerpt: str
    neighbours: Neighbours


def ranked_methods(
    snapshot: Snapshot, requirement: Requirement, most: int, query: str = ""
) -> list[Link]:
    """Those that no person has decided on, best first. A query stands in for its wording."""
    # Types and decided links are among the results too.
    others = most + len(links_of_requirement(snapshot, requirement.id))
    found = find_code(snapshot, query.strip() or requirement.id, most + others)
    return [
        link
        for link in found
        if isinstance(link.end, MethodEnd)
        and not link.is_in_tests
        and snapshot.sources.evidence.is_open(requirement.id, link.end)
    ][:most]


def candidates(
    snapshot: Snapshot, wording: str, links: Sequence[Link], offset: int
) -> list[Candidate]:
    """For a page of `ranked_methods` that starts at this offset."""
    codebase = snapshot.sources.codebase
    lines = {path: codebase.texts.read(path).split("\n") for path in {e.place.path for e in links}}
    methods = [
        (link, method)
        for link in links
        if (method := codebase.files[link.code.path].named(link.code.name))
    ]
    statements = [statements_of(method, lines[link.code.path]) for link, method in methods]
    widths = [max(_WIDEST - _NARROWING * place, _NARROWEST) for place in range(len(methods))]
    shown = excerpts(statements, widths, wording)
    return [
        Candidate(link, rank, method, excerpt, neighbours_of(snapshot, link.code))
        for rank, ((link, method), excerpt) in enumerate(
            zip(methods, shown, strict=True), offset + 1
        )
    ]


def neighbours_of(snapshot: Snapshot, end: CodeEnd) -> Neighbours:
    """A method is also called through what it overrides."""
    relations = snapshot.relations
    if not relations or (number := relations.catalogue.number_of(end)) is None:
        return Neighbours([], [], [])
    catalogue, calls, overrides = relations.catalogue, relations.calls, relations.overrides

    def ends(numbers: list[int]) -> list[CodeEnd]:
        others = (each for each in dict.fromkeys(numbers) if each != number)
        return [catalogue.end_at(each) for each in others if not catalogue.facts["is_test"][each]]

    called_as = [number, *overrides.targets[overrides.sources == number].tolist()]
    return Neighbours(
        ends(calls.sources[catalogue.flags(called_as)[calls.targets]].tolist()),
        ends(calls.targets[calls.sources == number].tolist()),
        ends(overrides.sources[overrides.targets == number].tolist()),
    )
