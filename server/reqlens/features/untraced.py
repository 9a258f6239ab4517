"""Code with logic that no requirement accounts for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from reqlens.java.codebase import Codebase, Target
from reqlens.java.model import Declaration
from reqlens.java.relations import Relations
from reqlens.workspace.snapshot import Snapshot
from reqlens.workspace.sources import Sources


@dataclass(frozen=True)
class Gaps:
    # The significant methods that are not traced, by their number in the codebase.
    methods: list[int]
    # All significant methods that are not exempt.
    significant: list[int]


@dataclass(frozen=True)
class Gap:
    """An untraced method, or a type all of whose significant methods are untraced."""

    target: Target
    declaration: Declaration
    methods: int
    # How much code it is, in tokens.
    weight: int


def untraced(snapshot: Snapshot) -> Gaps:
    """The editor's view, in which a suggestion counts. The snapshot must be ready."""
    assert snapshot.relations
    return _gaps(snapshot.sources, snapshot.relations, snapshot.suggestions.by_target)


def unconfirmed(sources: Sources, relations: Relations) -> Gaps:
    """The auditor's view, in which only what a person confirmed counts."""
    return _gaps(sources, relations, ())


def grouped(gaps: Gaps, sources: Sources, relations: Relations) -> list[Gap]:
    """Weightiest first, with one entry for a type that is untraced as a whole."""
    codebase, open_ones = sources.codebase, set(gaps.methods)
    declarations = codebase.declarations
    members: dict[int, list[int]] = defaultdict(list)
    for number in gaps.significant:
        for owner in _owners(number, relations):
            members[owner].append(number)
    whole = {
        owner
        for owner, numbers in members.items()
        if len(numbers) > 1 and open_ones.issuperset(numbers)
        if declarations[owner].kind != "anonymous"
    }
    groups: dict[int, list[int]] = defaultdict(list)
    for number in gaps.methods:
        around = [owner for owner in _owners(number, relations) if owner in whole]
        groups[around[-1] if around else number].append(number)
    found = [
        Gap(
            codebase.target_at(number),
            declarations[number],
            len(numbers),
            sum(declarations[each].token_count for each in numbers),
        )
        for number, numbers in groups.items()
    ]
    return sorted(found, key=lambda gap: (-gap.weight, gap.target))


def _gaps(sources: Sources, relations: Relations, suggested: Iterable[Target]) -> Gaps:
    codebase, evidence = sources.codebase, sources.evidence

    def numbers(targets: Iterable[Target]) -> set[int]:
        return {number for number in map(codebase.number_of, targets) if number is not None}

    def with_members(targets: Iterable[Target]) -> set[int]:
        chosen = set(targets)
        found = numbers(chosen)
        for path in {target.path for target in chosen if not target.is_method}:
            whole_file = Target(path, "") in chosen
            found |= {
                number
                for number in codebase.numbers_in(path)
                if whole_file or not found.isdisjoint(_owners(number, relations))
            }
        return found

    linked = with_members(evidence.by_target) | numbers(suggested)
    traced, exempt = _Spread(codebase, relations).traced(linked), with_members(evidence.exempt)
    patterns = sources.settings.untraced.exempt
    significant = [
        number
        for path, file in codebase.files.items()
        # Helpers for tests may lie among production code, so that several modules can use them.
        if path not in codebase.test_paths and not file.imports_test_framework
        if not _is_listed(file.package, patterns)
        for number, declaration in zip(codebase.numbers_in(path), file.declarations, strict=True)
        if declaration.has_logic and not declaration.is_generated and number not in exempt
    ]
    return Gaps([number for number in significant if number not in traced], significant)


class _Spread:
    """Adds what overrides a traced method, and what only traced code calls."""

    def __init__(self, codebase: Codebase, relations: Relations) -> None:
        self._calls = relations.calls
        self._tests = {n for path in codebase.test_paths for n in codebase.numbers_in(path)}
        self._overridden: dict[int, list[int]] = {}
        self._overriders: dict[int, list[int]] = {}
        for overrider, original in relations.overrides:
            if codebase.declarations[overrider].is_method:
                self._overridden.setdefault(overrider, []).append(original)
                self._overriders.setdefault(original, []).append(overrider)

    def traced(self, linked: set[int]) -> set[int]:
        # Built up from the links, methods that call each other would wait for each other. So this
        # starts from all that the links reach, and takes away what does not hold.
        traced = self._reachable(linked, None)
        vouching = traced | self._tests
        called_by_untraced = {callee for caller, callee in self._calls if caller not in vouching}
        while True:
            doubtful = list(traced & called_by_untraced)
            for number in doubtful:
                is_held = number in linked or not traced.isdisjoint(
                    self._overridden.get(number, ())
                )
                if number in traced and number in called_by_untraced and not is_held:
                    traced.remove(number)
                    called_by_untraced.update(callees := self._callees(number))
                    doubtful += (*callees, *self._overriders.get(number, ()))
            lost = traced - self._reachable(linked, traced)
            if not lost:
                return traced
            traced -= lost
            called_by_untraced.update(callee for each in lost for callee in self._callees(each))

    def _callees(self, number: int) -> Sequence[int]:
        return () if number in self._tests else self._calls.targets_of(number)

    def _reachable(self, linked: set[int], within: set[int] | None) -> set[int]:
        found, waiting = set(linked), list(linked)
        for number in waiting:
            for other in (*self._callees(number), *self._overriders.get(number, ())):
                if other not in found and (within is None or other in within):
                    found.add(other)
                    waiting.append(other)
        return found


def _owners(number: int, relations: Relations) -> list[int]:
    """The types around a declaration, innermost first."""
    owners = []
    while (number := relations.owners[number]) >= 0:
        owners.append(number)
    return owners


def _is_listed(package: str, patterns: Iterable[str]) -> bool:
    """A package stands for those inside it too."""
    return any(fnmatchcase(f"{package}.", each.removesuffix(".*") + ".*") for each in patterns)
