"""Code with logic that no confirmed link accounts for. No suggestion counts here."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

import numpy as np
from msgspec import Struct

from reqlens.base.cancellation import checkpoint
from reqlens.code.catalogue import Catalogue, Flags
from reqlens.code.ends import CodeEnd, FileEnd, code_end
from reqlens.code.model import Declaration
from reqlens.code.relations import Relations, relate
from reqlens.engine.sources import Sources
from reqlens.features.reachability import spread
from reqlens.links.ends import End, RequirementEnd


class UnconfirmedMethod(Struct, frozen=True, gc=False):
    path: str
    declaration: Declaration

    @property
    def end(self) -> CodeEnd:
        return code_end(self.path, self.declaration.full_name)


class Unconfirmed(Struct, frozen=True):
    # In the order of the code.
    methods: Sequence[UnconfirmedMethod]
    # By package: how many significant methods are not exempt.
    significant: Mapping[str, int]


def unconfirmed(sources: Sources, with_suspect: bool = True) -> Unconfirmed:
    files = sources.codebase.files
    relations = relate(files)
    judged = relations.catalogue.facts["is_significant"]
    is_unconfirmed, is_significant = unconfirmed_flags(sources, relations, judged, with_suspect)
    methods = []
    significant = Counter[str]()
    for path, numbers in relations.catalogue.numbers.items():
        significant[files[path].package] += int(is_significant[numbers].sum())
        for place in np.flatnonzero(is_unconfirmed[numbers]):
            methods.append(UnconfirmedMethod(path, files[path].declarations[place]))
    return Unconfirmed(methods, +significant)


def unconfirmed_flags(
    sources: Sources, relations: Relations, judged: Flags, with_suspect: bool = True
) -> tuple[Flags, Flags]:
    """By number, among the judged: whether it is unconfirmed, and whether it is not exempt."""
    catalogue, evidence = relations.catalogue, sources.evidence
    linked: Collection[End] = evidence.by_end
    exempt: Collection[End] = evidence.exempt
    if not with_suspect:
        linked = {each.end for each in evidence.links if each.state == "confirmed"}
        exempt = {each.end for each in evidence.exemptions if each.state == "confirmed"}
    is_exempt = _with_members(exempt, catalogue)
    is_exempt[catalogue.numbers_in(_exempt_paths(sources))] = True
    judged = judged & ~is_exempt
    if not linked:
        return judged, judged
    is_traced = spread(_with_members(linked, catalogue), relations)
    return judged & ~is_traced, judged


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
    is_chosen = flags.copy()
    members = owners = np.arange(len(catalogue) if ends else 0)
    while len(members):
        checkpoint()
        owners = catalogue.facts["owner"][owners]
        members, owners = members[owners >= 0], owners[owners >= 0]
        flags[members[is_chosen[owners]]] = True
    return flags


def _exempt_paths(sources: Sources) -> list[str]:
    if not (patterns := sources.settings.untraced.exempt):
        return []
    files = sources.codebase.in_passing(sources.codebase.files.keys()).held
    packages = {file.package for file in files.values()}
    listed = {package for package in packages if _is_listed(package, patterns)}
    return [path for path, file in files.items() if file.package in listed]


def _is_listed(package: str, patterns: Iterable[str]) -> bool:
    """A package stands for those inside it too."""
    return any(fnmatchcase(f"{package}.", each.removesuffix(".*") + ".*") for each in patterns)
