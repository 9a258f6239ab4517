"""Notices an override or an overload that is added later, and may run in place of reached code.

For each type that a reach calls, it records the types above and below, with a digest of their
files. So only the files that are new among those, or have changed, are looked into.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from reqlens.code.codebase import Codebase
from reqlens.code.java.shapes import name_takes
from reqlens.code.model import Declaration
from reqlens.links.files import JavaPaths

# A type that more files extend is widely shared, and so is a method that more types override.
_MOST_HEIRS = 50
_MOST_UNREACHED = 3
_DIGITS = 8
# In place of a call's user: it is the linked method, which any code may call.
ANY_USER = -1


class Call(Struct, frozen=True, array_like=True, gc=False):
    method: str
    # None for a method reference.
    arguments: int | None
    # The member of the reach that makes it.
    user: int


class Family(Struct, frozen=True, array_like=True, gc=False):
    # The type that is called, without its package.
    name: str
    calls: tuple[Call, ...]
    # The simple names of its supertypes, and those whose subtypes count.
    above: tuple[str, ...]
    below: tuple[str, ...]
    # Of the files that may declare one of these, beside its own.
    digests: str
    # What fitted a call already, and is not in the reach.
    known: tuple[str, ...]

    def with_names(self, renamed: Callable[[str], str]) -> "Family":
        below, known = (tuple(map(renamed, each)) for each in (self.below, self.known))
        return Family(renamed(self.name), self.calls, self.above, below, self.digests, known)


class Rival(NamedTuple):
    """A method that a call may run."""

    path: str
    # Without its package.
    name: str
    call: Call


class _Relative(NamedTuple):
    path: str
    type: Declaration
    is_below: bool


class Families:
    def __init__(self, codebase: Codebase, digest_of: Callable[[str], str | None]) -> None:
        self._codebase = codebase
        self._paths = JavaPaths(codebase)
        self._digest_of = digest_of
        # All files that it has had in view. Its user may clear this.
        self.in_view: set[str] = set()
        self._whole: dict[tuple[str, str], tuple[Family, list[_Relative]]] = {}

    def recorded(
        self, path: str, name: str, calls: Sequence[Call], reached: Container[tuple[str, str]]
    ) -> Family:
        if (path, name) not in self._whole:
            self._whole[path, name] = self._whole_family(path, name)
        whole, relatives = self._whole[path, name]
        unreached: dict[Call, set[str]] = {call: set() for call in calls}
        for each in self._rivals(relatives, calls):
            if (each.path, each.name) not in reached:
                unreached[each.call].add(each.name)
        kept = [call for call in calls if len(unreached[call]) <= _MOST_UNREACHED]
        known = {each for call in kept for each in unreached[call]}
        return Family(name, (*kept,), whole.above, whole.below, whole.digests, (*sorted(known),))

    def newcomers(self, path: str, family: Family, is_file_changed: bool) -> list[Rival]:
        """With the members of the reach among them. `path` declares the type that is called."""
        changed = {
            each: self._digest_of(each)
            for each in self._files(family.above, family.below)
            if each != path and self._short_digest(each) not in family.digests
        }
        if is_file_changed:
            changed[path] = self._digest_of(path)
        if not changed:
            return []

        def search() -> tuple[list[Rival], bool]:
            above, below = set(family.above), set(family.below)
            relatives = self._relatives(path, family.name, above, below, changed)
            rivals = self._rivals(relatives, family.calls)
            has_grown = (len(above), len(below)) != (len(family.above), len(family.below))
            return [each for each in rivals if each.name not in family.known], has_grown

        # The editor asks at every keystroke. A new relative leads to files that are not listed.
        rivals, has_grown = self._codebase.texts.remember((path, family), changed, search)
        return search()[0] if has_grown else rivals

    def _whole_family(self, path: str, name: str) -> tuple[Family, list[_Relative]]:
        above: set[str] = set()
        below = {name.rpartition(".")[2]}
        if self._has_too_many_heirs(below):
            below.clear()
        relatives = self._relatives(path, name, above, below, [path, *self._files((), below)])
        if self._has_too_many_heirs(below):
            below.clear()
            relatives = [each for each in relatives if not each.is_below]
        digests = " ".join(sorted(map(self._short_digest, self._files(above, below) - {path})))
        return Family(name, (), (*sorted(above),), (*sorted(below),), digests, ()), relatives

    def _relatives(
        self, path: str, name: str, above: set[str], below: set[str], start: Iterable[str]
    ) -> list[_Relative]:
        """In these files, and in those that they lead to. It adds to `above` and `below`."""
        found: dict[tuple[str, str], _Relative] = {}
        paths = set(start)
        while True:
            known_above, known_below = set(above), set(below)
            for home, local, each in self._types_in(paths, self._codebase.is_test(path)):
                is_above = each.name in above and each.kind != "anonymous"
                is_below = not below.isdisjoint(each.supertypes)
                if (home, local) == (path, name) or (is_above and not is_below):
                    above.update(each.supertypes)
                    found[home, local] = _Relative(home, each, is_below=False)
                elif is_below:
                    # Nothing extends an anonymous class, which bears its supertype's name.
                    below.update(() if each.kind == "anonymous" else [each.name])
                    found[home, local] = _Relative(home, each, is_below=True)
            if (above, below) == (known_above, known_below):
                return list(found.values())
            paths |= self._files(above - known_above, below - known_below)

    def _types_in(
        self, paths: set[str], with_tests: bool
    ) -> Iterator[tuple[str, str, Declaration]]:
        """Each with its path and its name in the package. A test's stand-in changes no product."""
        for path in sorted(paths):
            file = self._codebase.files[path]
            if with_tests or not file.is_test:
                types = (each for each in file.declarations if not each.is_method)
                yield from ((path, _local(each, file.package), each) for each in types)

    def _rivals(self, relatives: Sequence[_Relative], calls: Sequence[Call]) -> Iterator[Rival]:
        names = {call.method for call in calls}
        for path, relative, is_below in relatives:
            file = self._codebase.files[path]
            for each in file.declarations:
                if each.name not in names or each.owner != relative.full_name:
                    continue
                if not each.has_body or each.visibility == "private":
                    continue
                for call in calls:
                    fits = each.name == call.method and name_takes(each.full_name, call.arguments)
                    if fits and (is_below or call.user != ANY_USER):
                        yield Rival(path, _local(each, file.package), call)

    def _files(self, above: Iterable[str], below: Iterable[str]) -> set[str]:
        heirs = self._codebase.heirs
        found = {each for name in above for each in self._paths.namesakes(f"{name}.java")}
        found.update(*(heirs.get(name, ()) for name in below))
        self.in_view |= found
        return found

    def _has_too_many_heirs(self, names: Iterable[str]) -> bool:
        return len(self._files((), names)) > _MOST_HEIRS

    def _short_digest(self, path: str) -> str:
        return (self._digest_of(path) or "")[:_DIGITS]


def _local(declaration: Declaration, package: str) -> str:
    return declaration.full_name.removeprefix(package).removeprefix(".")
