"""Code with logic that no requirement accounts for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import numpy as np
from msgspec import Struct

from reqlens.base.cancellation import checkpoint
from reqlens.code.catalogue import Catalogue, Flags, Numbers
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, FileEnd, code_end
from reqlens.code.model import Declaration
from reqlens.code.relations import Relations, relate
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.reachability import spread
from reqlens.links.ends import End, RequirementEnd


class UntracedCode(Struct, frozen=True, gc=False):
    """An untraced method, or a type all of whose significant methods are untraced."""

    path: str
    declaration: Declaration
    methods: int
    # How much code it is, in tokens.
    weight: int

    @property
    def end(self) -> CodeEnd:
        return code_end(self.path, self.declaration.full_name)


@dataclass(frozen=True, eq=False)
class Untraced:
    """A large workspace has too many groups to spell out after each edit, so they are numbers."""

    codebase: Codebase = field(default_factory=Codebase)
    catalogue: Catalogue = field(default_factory=Catalogue)
    # A row for each group, the weightiest first: its declaration, its methods and its weight.
    table: Numbers = field(default_factory=lambda: np.zeros((0, 3), np.int32))
    # How many significant methods are not exempt.
    significant: int = 0

    @property
    def methods(self) -> int:
        return int(self.table[:, 1].sum())

    def groups(self, paths: Iterable[str] | None = None) -> Iterator[UntracedCode]:
        """Those in these files, or all. A type that is untraced as a whole is one group."""
        catalogue, table = self.catalogue, self.table
        if paths is not None:
            table = table[catalogue.flags(catalogue.numbers_in(paths))[table[:, 0]]]
        for row in table:
            number, methods, weight = row.tolist()
            path = catalogue.path_at(number)
            declaration = self.codebase.files[path].declarations[
                catalogue.numbers[path].index(number)
            ]
            yield UntracedCode(path, declaration, methods, weight)


class Unconfirmed(Struct, frozen=True):
    # One entry for each method, in the order of the code.
    methods: Sequence[UntracedCode]
    # By package: how many significant methods are not exempt.
    significant: Mapping[str, int]


def untraced(snapshot: Snapshot) -> Untraced:
    """The editor's view, in which a suggestion counts. With no requirements there is nothing."""
    sources, relations = snapshot.sources, snapshot.relations
    if not sources.requirements.requirements or not relations:
        return Untraced()
    is_open, is_significant = _judged(sources, relations, snapshot.suggestions.by_end)
    table = _grouped(is_open, is_significant, relations.catalogue)
    return Untraced(sources.codebase, relations.catalogue, table, int(is_significant.sum()))


def unconfirmed(sources: Sources) -> Unconfirmed:
    """The auditor's view, in which only what a person confirmed counts."""
    files = sources.codebase.files
    relations = relate(files)
    is_open, is_significant = _judged(sources, relations, ())
    methods = []
    significant = Counter[str]()
    for path, numbers in relations.catalogue.numbers.items():
        significant[files[path].package] += int(is_significant[numbers].sum())
        for place in np.flatnonzero(is_open[numbers]):
            method = files[path].declarations[place]
            methods.append(UntracedCode(path, method, 1, method.token_count))
    return Unconfirmed(methods, +significant)


def _judged(
    sources: Sources, relations: Relations, suggested: Iterable[End]
) -> tuple[Flags, Flags]:
    """By number: whether it is untraced, and whether it is significant and not exempt."""
    catalogue, evidence = relations.catalogue, sources.evidence
    is_linked = _with_members(evidence.by_end, catalogue) | _flags_of(suggested, catalogue)
    is_exempt = _with_members(evidence.exempt, catalogue)
    is_exempt[catalogue.numbers_in(_exempt_paths(sources))] = True
    is_significant = catalogue.facts["is_significant"] & ~is_exempt
    return is_significant & ~spread(is_linked, relations), is_significant


def _flags_of(ends: Iterable[End], catalogue: Catalogue) -> Flags:
    """A file stands for all that it declares."""
    names_by_path: dict[str, set[str]] = defaultdict(set)
    for end in ends:
        if not isinstance(end, RequirementEnd):
            names_by_path[end.path].add(end.name)
    numbers: list[int] = []
    for path, names in names_by_path.items():
        checkpoint()
        in_file = catalogue.numbers.get(path, [])
        is_whole = FileEnd(path).name in names
        numbers += [number for number in in_file if is_whole or catalogue.names[number] in names]
    return catalogue.flags(numbers)


def _with_members(ends: Collection[End], catalogue: Catalogue) -> Flags:
    flags = _flags_of(ends, catalogue)
    if ends:
        is_chosen = flags.copy()
        for members, owners in _outwards(np.arange(len(catalogue), dtype=np.int32), catalogue):
            flags[members[is_chosen[owners]]] = True
    return flags


def _grouped(is_open: Flags, is_significant: Flags, catalogue: Catalogue) -> Numbers:
    """As `Untraced.table` has it."""

    def count_by_type(numbers: Numbers) -> Numbers:
        counts = np.zeros(len(catalogue), np.int32)
        for _, owners in _outwards(numbers, catalogue):
            counts += np.bincount(owners, minlength=len(counts))
        return counts

    methods, significant = (
        np.flatnonzero(each).astype(np.int32) for each in (is_open, is_significant)
    )
    open_members = count_by_type(methods)
    is_whole = (open_members > 1) & (open_members == count_by_type(significant))
    is_whole &= ~catalogue.facts["is_anonymous"]
    group_of = np.arange(len(catalogue))
    for members, owners in _outwards(methods, catalogue):
        group_of[members[is_whole[owners]]] = owners[is_whole[owners]]
    sizes = np.bincount(group_of[methods])
    weights = np.bincount(group_of[methods], catalogue.facts["tokens"][methods])
    groups = np.flatnonzero(sizes)
    groups = groups[np.argsort(-weights[groups], kind="stable")]
    return np.column_stack([groups, sizes[groups], weights[groups]]).astype(np.int32)


def _outwards(numbers: Numbers, catalogue: Catalogue) -> Iterator[tuple[Numbers, Numbers]]:
    """Those that have a type around them, with that type. Then the same one type further out."""
    owners = numbers
    while len(numbers):
        checkpoint()
        owners = catalogue.facts["owner"][owners]
        numbers, owners = numbers[owners >= 0], owners[owners >= 0]
        yield numbers, owners


def _exempt_paths(sources: Sources) -> list[str]:
    if not (patterns := sources.settings.untraced.exempt):
        return []
    files = sources.codebase.files
    packages = {file.package for file in files.values()}
    listed = {package for package in packages if _is_listed(package, patterns)}
    return [path for path, file in files.items() if file.package in listed]


def _is_listed(package: str, patterns: Iterable[str]) -> bool:
    """A package stands for those inside it too."""
    return any(fnmatchcase(f"{package}.", each.removesuffix(".*") + ".*") for each in patterns)
