"""A link also traces what overrides a traced method, and what only traced code calls."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice

from reqlens.base.cancellation import checkpoint
from reqlens.code.codebase import Codebase
from reqlens.code.relations import Relations

# From a declaration's number to those of others.
_Graph = Mapping[int, Sequence[int]]

_STEPS_PER_CHECKPOINT = 5000


def spread(linked: set[int], codebase: Codebase, relations: Relations) -> set[int]:
    """All that is traced. Calls from tests vouch for nothing, and count against nothing."""
    tests = {
        number
        for path in filter(codebase.is_test, codebase.files)
        for number in codebase.numbers_in(path)
    }
    calls = relations.calls.by_source(checkpoint)
    callees = {caller: called for caller, called in calls if caller not in tests}
    overridden: dict[int, Sequence[int]] = {}
    overriders: dict[int, list[int]] = {}
    for overrider, originals in relations.overrides.by_source(checkpoint):
        if codebase.declarations[overrider].is_method:
            overridden[overrider] = originals
            for original in originals:
                overriders.setdefault(original, []).append(overrider)

    def next_to(numbers: Collection[int], *graphs: _Graph) -> set[int]:
        found: set[int] = set()
        for graph in graphs:
            rows = filter(None, map(graph.get, numbers))
            while some := [*islice(rows, _STEPS_PER_CHECKPOINT)]:
                checkpoint()
                found.update(*some)
        return found

    def reachable(within: set[int] | None) -> set[int]:
        found, newest = set(linked), linked
        while newest:
            newest = next_to(newest, callees, overriders) - found
            newest = newest if within is None else newest & within
            found |= newest
        return found

    # Built up from the links, methods that call each other would wait for each other. So this
    # starts from all that the links reach, and takes away what does not hold.
    traced = reachable(None)
    lost, called_by_untraced = callees.keys() - traced, set[int]()
    while lost:
        called_by_untraced |= (called := next_to(lost, callees))
        doubtful = (called | next_to(lost, overriders)) & called_by_untraced & traced
        lost = {each for each in doubtful - linked if traced.isdisjoint(overridden.get(each, ()))}
        lost = lost or traced - reachable(traced)
        traced -= lost
    return traced
