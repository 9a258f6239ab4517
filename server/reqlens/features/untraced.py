"""Code with logic that no requirement accounts for."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np
from msgspec import Struct
from scipy.sparse.csgraph import breadth_first_order

from reqlens.java.codebase import Target
from reqlens.java.model import Declaration
from reqlens.java.relations import Edges, Relations
from reqlens.ranking.arrays import Flags, Ints, Sparse, counts, with_data
from reqlens.workspace.snapshot import Snapshot
from reqlens.workspace.sources import Sources

Checkpoint = Callable[[], None]


@dataclass(frozen=True)
class Gaps:
    # The significant methods that are not traced, by their number in the codebase.
    methods: list[int]
    # All significant methods that are not exempt.
    significant: list[int]


class Gap(Struct, frozen=True, gc=False):
    """An untraced method, or a type all of whose significant methods are untraced."""

    path: str
    declaration: Declaration
    methods: int
    # How much code it is, in tokens.
    weight: int

    @property
    def target(self) -> Target:
        return Target(self.path, self.declaration.full_name)


def untraced(snapshot: Snapshot, checkpoint: Checkpoint = lambda: None) -> Gaps:
    """The editor's view, in which a suggestion counts. The snapshot must be ready."""
    assert snapshot.relations
    return _gaps(snapshot.sources, snapshot.relations, snapshot.suggestions.by_target, checkpoint)


def unconfirmed(sources: Sources, relations: Relations) -> Gaps:
    """The auditor's view, in which only what a person confirmed counts."""
    return _gaps(sources, relations, (), lambda: None)


def grouped(gaps: Gaps, sources: Sources, relations: Relations) -> Iterator[Gap]:
    """Weightiest first, with one entry for a type that is untraced as a whole."""
    codebase, declarations = sources.codebase, sources.codebase.declarations
    significant, open_ones = (
        sum(
            (np.bincount(row[row >= 0], minlength=len(declarations)) for row in rows),
            np.zeros(len(declarations), np.int64),
        )
        for rows in (_owners(gaps.significant, relations), _owners(gaps.methods, relations))
    )
    is_whole = (significant > 1) & (significant == open_ones)
    is_whole[is_whole] = [declarations[n].kind != "anonymous" for n in np.flatnonzero(is_whole)]
    groups = np.array(gaps.methods, np.int64)
    for owners in _owners(gaps.methods, relations):
        groups = np.where((owners >= 0) & is_whole[owners], owners, groups)
    numbers, places, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    weights = np.bincount(places, [declarations[number].token_count for number in gaps.methods])
    table = np.column_stack([numbers, sizes, weights.astype(np.int64)])
    for number, size, weight in map(np.ndarray.tolist, table[np.argsort(-weights, kind="stable")]):
        yield Gap(codebase.path_at(number), declarations[number], size, weight)


def _gaps(
    sources: Sources, relations: Relations, suggested: Iterable[Target], checkpoint: Checkpoint
) -> Gaps:
    codebase, evidence = sources.codebase, sources.evidence

    def flags(targets: Iterable[Target]) -> Flags:
        chosen = np.zeros(len(codebase.declarations), np.bool_)
        for target in targets:
            checkpoint()
            if not target.name:
                chosen[codebase.numbers_in(target.path)] = True
            elif (number := codebase.number_of(target)) is not None:
                chosen[number] = True
        return chosen

    def with_members(chosen: Flags) -> Flags:
        for owners in _owners(np.arange(len(chosen)), relations):
            chosen = chosen | (chosen[owners] & (owners >= 0))
        return chosen

    linked = with_members(flags(evidence.by_target)) | flags(suggested)
    is_test = flags(Target(path, "") for path in codebase.test_paths)
    # A subtype is not traced for its supertype's sake, as a method is for the one it overrides.
    is_type = np.zeros_like(linked)
    is_type[[n for n in relations.overrides.sources if not codebase.declarations[n].is_method]] = 1
    # Tests vouch for nothing, and count against nothing.
    calls, overrides = _table(relations.calls, is_test), _table(relations.overrides, is_type)
    traced = _spread(linked, calls, overrides, checkpoint)
    numbers = np.fromiter(_significant(sources, checkpoint), np.int64)
    numbers = numbers[~with_members(flags(evidence.exempt))[numbers]]
    return Gaps(numbers[~traced[numbers]].tolist(), numbers.tolist())


def _significant(sources: Sources, checkpoint: Checkpoint) -> Iterator[int]:
    codebase, patterns = sources.codebase, sources.settings.untraced.exempt
    for (path, file), start in zip(codebase.files.items(), codebase.starts, strict=False):
        checkpoint()
        # Helpers for tests may lie among production code, so that several modules can use them.
        is_test = path in codebase.test_paths or file.imports_test_framework
        if not is_test and not _is_listed(file.package, patterns):
            numbered = enumerate(file.declarations, start)
            yield from [n for n, each in numbered if each.has_logic and not each.is_generated]


def _spread(linked: Flags, calls: Sparse, overrides: Sparse, checkpoint: Checkpoint) -> Flags:
    """Adds what overrides a traced method, and what only traced code calls."""
    checkpoint()
    # One more node leads to all that is linked, so that one search sets out from all of it.
    start, steps = len(linked), (calls + overrides.T).tocoo()
    checkpoint()
    sources = np.append(steps.row, np.full(linked.sum(), start))
    onward = counts(sources, np.append(steps.col, np.flatnonzero(linked)), (start + 1, start + 1))
    # Built up from the links, methods that call each other would wait for each other. So this
    # starts from everything, and takes away what the links do not reach or what does not hold.
    traced = np.ones_like(linked)
    while True:
        checkpoint()
        within = with_data(onward, traced[onward.indices]).copy()
        within.eliminate_zeros()
        reached = np.zeros_like(linked)
        reached[breadth_first_order(within, start, return_predecessors=False)[1:]] = True
        if (reached == traced).all():
            return traced
        traced = reached
        while (lost := traced & ~linked & (overrides @ traced == 0) & (~traced @ calls > 0)).any():
            checkpoint()
            traced &= ~lost


def _table(edges: Edges, ignored: Flags) -> Sparse:
    sources = np.array(edges.sources)
    return counts(np.where(ignored[sources], -1, sources), edges.targets, (len(ignored),) * 2)


def _owners(numbers: list[int] | Ints, relations: Relations) -> Iterator[Ints]:
    """The types around some declarations, innermost first. -1 where there are no more."""
    owners = np.array(relations.owners)
    around = owners[numbers]
    while (around >= 0).any():
        yield around
        around = np.where(around >= 0, owners[around], -1)


def _is_listed(package: str, patterns: Iterable[str]) -> bool:
    """A package stands for those inside it too."""
    return any(fnmatchcase(f"{package}.", each.removesuffix(".*") + ".*") for each in patterns)
