"""Code with logic that no requirement accounts for."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from msgspec import Struct

from reqlens.base.cancellation import checkpoint
from reqlens.code.ends import CodeEnd, FileEnd, TypeEnd, code_end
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


class Untraced(Struct, frozen=True):
    # The weightiest first, with one entry for a type that is untraced as a whole.
    groups: Sequence[UntracedCode] = ()
    # How many methods those are, and how many significant ones are not exempt.
    methods: int = 0
    significant: int = 0


class Unconfirmed(Struct, frozen=True):
    # One entry for each method, in the order of the code.
    methods: Sequence[UntracedCode]
    # By package: how many significant methods are not exempt.
    significant: Mapping[str, int]


class _Numbers(NamedTuple):
    methods: list[int]
    significant: list[int]


def untraced(snapshot: Snapshot) -> Untraced:
    """The editor's view, in which a suggestion counts. With no requirements there is nothing."""
    sources, relations = snapshot.sources, snapshot.relations
    if not sources.requirements.requirements or not relations:
        return Untraced()
    gaps = _gaps(sources, relations, snapshot.suggestions.by_end)
    return Untraced(_grouped(gaps, sources, relations), len(gaps.methods), len(gaps.significant))


def unconfirmed(sources: Sources) -> Unconfirmed:
    """The auditor's view, in which only what a person confirmed counts."""
    codebase = sources.codebase
    gaps = _gaps(sources, relate(codebase), ())
    methods = ((codebase.path_at(n), codebase.declarations[n]) for n in gaps.methods)
    return Unconfirmed(
        [UntracedCode(path, each, 1, each.token_count) for path, each in methods],
        Counter(codebase.files[codebase.path_at(n)].package for n in gaps.significant),
    )


def _grouped(gaps: _Numbers, sources: Sources, relations: Relations) -> list[UntracedCode]:
    """Weightiest first, with one entry for a type that is untraced as a whole."""
    codebase, declarations = sources.codebase, sources.codebase.declarations
    significant, open_ones = Counter[int](), Counter[int]()
    for totals, numbers in ((significant, gaps.significant), (open_ones, gaps.methods)):
        for owner, members in Counter(map(relations.owners.__getitem__, numbers)).items():
            checkpoint()
            totals.update(dict.fromkeys(_outwards(owner, relations), members))
    whole = {
        owner
        for owner, members in open_ones.items()
        if 1 < members == significant[owner] and declarations[owner].kind != "anonymous"
    }
    sizes, weights = Counter[int](), Counter[int]()
    for number in gaps.methods:
        checkpoint()
        group = min(whole.intersection(_outwards(number, relations)), default=number)
        sizes[group] += 1
        weights[group] += declarations[number].token_count
    found = []
    for number, weight in weights.most_common():
        checkpoint()
        found.append(
            UntracedCode(codebase.path_at(number), declarations[number], sizes[number], weight)
        )
    return found


def _gaps(sources: Sources, relations: Relations, suggested: Iterable[End]) -> _Numbers:
    codebase, evidence = sources.codebase, sources.evidence

    def numbers(ends: Iterable[End]) -> Iterator[int]:
        for end in ends:
            checkpoint()
            if (
                not isinstance(end, RequirementEnd)
                and (number := codebase.number_of(end)) is not None
            ):
                yield number

    def with_members(ends: Iterable[End]) -> set[int]:
        chosen = set(ends)
        found = set(numbers(chosen))
        for path in {end.path for end in chosen if isinstance(end, TypeEnd | FileEnd)}:
            checkpoint()
            whole_file = FileEnd(path) in chosen
            found |= {
                number
                for number in codebase.numbers_in(path)
                if whole_file or not found.isdisjoint(_outwards(number, relations))
            }
        return found

    linked = with_members(evidence.by_end).union(numbers(suggested))
    traced, exempt = spread(linked, codebase, relations), with_members(evidence.exempt)
    significant = [number for number in _with_logic(sources) if number not in exempt]
    return _Numbers([number for number in significant if number not in traced], significant)


def _with_logic(sources: Sources) -> Iterator[int]:
    codebase, patterns = sources.codebase, sources.settings.untraced.exempt
    for (path, file), start in zip(codebase.files.items(), codebase.starts, strict=False):
        checkpoint()
        # Helpers for tests may lie among production code, so that several modules can use them.
        is_test = codebase.is_test(path) or file.imports_test_framework
        if not is_test and not _is_listed(file.package, patterns):
            numbered = enumerate(file.declarations, start)
            yield from [n for n, each in numbered if each.has_logic and not each.is_generated]


def _outwards(number: int, relations: Relations) -> Iterator[int]:
    """A declaration, and the types around it."""
    while number >= 0:
        yield number
        number = relations.owners[number]


def _is_listed(package: str, patterns: Iterable[str]) -> bool:
    """A package stands for those inside it too."""
    return any(fnmatchcase(f"{package}.", each.removesuffix(".*") + ".*") for each in patterns)
