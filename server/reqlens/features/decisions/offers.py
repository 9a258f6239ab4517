"""The undecided places that a review offers for a requirement."""

from collections.abc import Callable, Iterator, Set
from functools import cache
from itertools import chain, islice

from msgspec.structs import replace

from reqlens.base.words import split_words
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, MethodEnd
from reqlens.code.java.annotations import read_annotations
from reqlens.engine.snapshot import Snapshot
from reqlens.features.audit.result_names import Named
from reqlens.features.decisions.review import link_of
from reqlens.features.links import Link
from reqlens.features.trace import trace_one
from reqlens.links.ends import End
from reqlens.links.records import Step

# Of one place. Nobody can vouch for a longer type at a glance, so its methods are offered.
MOST_LINES = 200
_MOST_TYPES = 2
# A test seldom calls the linked code itself.
_MOST_CALLS = 3
_RANKED_TESTS = 300


def offers(snapshot: Snapshot, name: str, step: Step, most: int, taken: Set[End]) -> list[Link]:
    """The best first."""
    top = _RANKED_TESTS if step == "tests" else 2 * most + len(taken)
    ranked = [
        each
        for each in trace_one(snapshot, name, "method", step == "tests", top)
        if not each.is_evidence and each.verifies == (step == "tests") and each.place.at
    ]
    ranked = [each for each in ranked if each.end not in taken]
    methods = [each for each in ranked if isinstance(each.end, MethodEnd)]
    if step == "tests":
        return _tests(snapshot, name, methods, most, taken)
    codebase = snapshot.sources.codebase
    methods = _outermost(methods, codebase, most)

    def adds_something(link: Link) -> bool:
        element = codebase.find(link.code)
        is_short = not element or element.last_line - element.start.line < MOST_LINES
        return is_short and all(each.place.path != link.place.path for each in methods)

    types = [each for each in ranked if not isinstance(each.end, MethodEnd)]
    types = [*filter(adds_something, types)][: min(_MOST_TYPES, most // 3)]
    return methods[: most - len(types)] + types


def find_tests(codebase: Codebase, query: str, most: int) -> list[CodeEnd]:
    """Those with most of its words, above all in their names. The usual search leaves tests out."""
    words = set(split_words(query))
    scores: dict[CodeEnd, int] = {}
    for path, each in codebase:
        if each.is_method and codebase.is_test(path):
            name = f"{each.owner_name} {each.name}".lower()
            body = f"{each.doc} {each.identifiers} {each.strings} {each.comments}".lower()
            if score := sum(2 * (word in name) + (word in body) for word in words):
                scores[MethodEnd(path, each.full_name)] = score
    best = sorted(scores, key=lambda end: -scores[end])
    return [*islice(filter(_test_finder(codebase), best), most)]


def _outermost(methods: list[Link], codebase: Codebase, most: int) -> list[Link]:
    """A method of an anonymous class shows already in the method around it."""

    def is_inside(inner: Link, outer: Link) -> bool:
        around = codebase.find(outer.code) if inner.place.path == outer.place.path else None
        return bool(around and around.name_at.line < (inner.place.line or 0) < around.last_line)

    best = methods[:most]
    return [each for each in methods if not any(is_inside(each, e) for e in best)][:most]


def _tests(
    snapshot: Snapshot, name: str, ranked: list[Link], most: int, taken: Set[End]
) -> list[Link]:
    """Test code that other code calls is only a helper."""
    if relations := snapshot.relations:
        is_called = relations.catalogue.flags(relations.calls.targets)
        numbers = (relations.catalogue.number_of(each.code) for each in ranked)
        ranked = [e for e, n in zip(ranked, numbers, strict=True) if n is None or not is_called[n]]
    scores = {each.end: each.score for each in ranked}
    callers = [each for each in _calling_tests(snapshot, name) if each[1].end not in taken]
    callers.sort(key=lambda each: (each[0] > 1, -scores.get(each[1].end, 0)))
    # Tests that drive the whole program call nothing by name, so some room is left for them.
    is_test = _test_finder(snapshot.sources.codebase)
    calling = (link for _, link in callers if is_test(link.code))
    first = {link.end: link for link in islice(calling, most - min(len(ranked), most // 3))}
    others = (each for each in ranked if each.end not in first and is_test(each.code))
    return [*islice(chain(first.values(), others), most)]


def _test_finder(codebase: Codebase) -> Callable[[CodeEnd], bool]:
    """Tells tests from fixtures and data providers. In an unknown framework, all may be tests."""

    @cache
    def tests_in(path: str) -> set[str]:
        annotations = read_annotations(codebase.texts.read(path))
        declarations = codebase.files[path].declarations
        named = (Named(each, annotations.get(each.full_name, {})) for each in declarations)
        return {each.declaration.full_name for each in named if each.is_test}

    return lambda end: end.name in tests_in(end.path) or not tests_in(end.path)


def _calling_tests(snapshot: Snapshot, name: str) -> Iterator[tuple[int, Link]]:
    """The test methods that lead to the confirmed code, each with the number of calls between."""
    if not (relations := snapshot.relations):
        return
    sources, catalogue, calls = snapshot.sources, relations.catalogue, relations.calls
    # By number: the linked code that it leads to.
    front: dict[int, CodeEnd] = {}
    for link in sources.evidence.by_requirement.get(name, ()):
        for number in () if link.verifies else catalogue.numbers.get(link.end.path, ()):
            member = catalogue.end_at(number).name
            if link.end.name in (member, member.partition("#")[0]):
                front[number] = link.end
    seen = set(front)
    is_called = catalogue.flags(calls.targets)
    for distance in range(1, _MOST_CALLS + 1):
        into_front = calls.where(catalogue.flags([*front]).take(calls.targets))
        front = {caller: front[callee] for caller, callee in into_front if caller not in seen}
        seen.update(front)
        for number, linked in front.items():
            end = catalogue.end_at(number)
            is_test = catalogue.facts["is_test"][number] and not is_called[number]
            is_open = is_test and not sources.evidence.has_decided(name, end)
            if is_open and isinstance(end, MethodEnd) and sources.codebase.has(end):
                reason = f"{'calls' if distance == 1 else 'leads to'} {linked.short_name}"
                yield distance, replace(link_of(sources, name, end), reasons=(reason,))
