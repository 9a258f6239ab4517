"""Works out what a name in one file means, from names alone.

There is no build and so no type checker. A call counts where the callee's type is in reach of
the caller's file, or where its name is so particular that only one family of types has it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os.path import commonprefix

from reqlens.base.cancellation import checkpoint
from reqlens.base.overlay import overlaid
from reqlens.code.catalogue import Catalogue
from reqlens.code.model import CodeFile, Declaration

# With more possible callees than this, a name says nothing about which one is meant.
_MOST_CALLEES = 8
_MOST_TYPES_WITH_A_PARTICULAR_NAME = 3
# However few of a project's types have these, most calls of them go to the standard library.
_LIBRARY_NAMES = """addAll compareTo containsKey forEach getClass getKey getMessage getName getValue
hasNext hashCode indexOf isEmpty isPresent keySet putAll startsWith toArray toString valueOf"""
_NOT_PARTICULAR = frozenset(_LIBRARY_NAMES.split())
_SIGNS = {"method": "", "constructor": "+", "anonymous": "$"}


@dataclass(frozen=True, eq=False)
class Names:
    """The declarations of a catalogue, by number and by simple name."""

    catalogue: Catalogue = field(default_factory=Catalogue)
    # As `Declaration.calls` spells them, and types after a `:`.
    numbers: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    # By number: each type's simple name, and those of its supertypes.
    types: Mapping[int, tuple[str, tuple[str, ...]]] = field(default_factory=dict)
    # By path: the identifiers in it, each between two spaces.
    identifiers: Mapping[str, str] = field(default_factory=dict)
    # The files as they were when the catalogue was begun, and those that were edited since.
    first: Mapping[str, CodeFile] = field(default_factory=dict)
    edited: Mapping[str, CodeFile] = field(default_factory=dict)

    @classmethod
    def of(cls, catalogue: Catalogue, files: Mapping[str, CodeFile]) -> "Names":
        """For a catalogue that has seen no edit."""
        return replace(cls()._with(catalogue, files), first=files)

    def updated(self, files: Mapping[str, CodeFile]) -> "Names":
        """With these files as they are now. An empty one stands for one that was deleted."""
        names = self._with(self.catalogue.updated(files), files)
        return replace(names, edited={**self.edited, **files})

    def declared_in(self, path: str) -> dict[int, Declaration]:
        """By number, in source order."""
        if not (numbers := self.catalogue.numbers.get(path)):
            return {}
        file = self.edited.get(path) or self.first[path]
        return dict(zip(numbers, file.declarations, strict=True))

    def __getitem__(self, number: int) -> Declaration:
        """It may have to unpack the file, so go through them in order."""
        path = self.catalogue.path_at(number)
        file = self.edited.get(path) or self.first[path]
        return file.declarations[self.catalogue.numbers[path].index(number)]

    def _with(self, catalogue: Catalogue, files: Mapping[str, CodeFile]) -> "Names":
        # By name: the numbers that came or went. One that is kept has kept its name.
        changed: dict[str, list[int]] = defaultdict(list)
        types, identifiers = {}, {}
        for path, file in files.items():
            checkpoint()
            old = self.declared_in(path)
            for number, each in zip(catalogue.numbers[path], file.declarations, strict=True):
                if not old.pop(number, None):
                    changed[_spelt(each)].append(number)
                if not each.is_method:
                    types[number] = (each.name, each.supertypes)
            for number, each in old.items():
                changed[_spelt(each)].append(number)
            identifiers[path] = " ".join(["", *(e.identifiers for e in file.declarations), ""])
        numbers = {
            name: tuple(sorted(set(some).symmetric_difference(self.numbers.get(name, ()))))
            for name, some in changed.items()
        }
        return replace(
            self,
            catalogue=catalogue,
            numbers=overlaid(self.numbers, numbers),
            types=overlaid(self.types, types),
            identifiers=overlaid(self.identifiers, identifiers),
        )


def _spelt(declaration: Declaration) -> str:
    return _SIGNS.get(declaration.kind, ":") + declaration.name


class Resolver:
    """Remembers what it has worked out, so one serves many files."""

    def __init__(self, names: Names) -> None:
        self.names = names
        # Single items are read far faster through these than from numpy.
        self.owners = names.catalogue.facts["owner"].data
        self.is_test = names.catalogue.facts["is_test"].data
        self._is_private = names.catalogue.facts["is_private"].data
        self.full_names = names.catalogue.names
        self._lineages: dict[int, list[int]] = {}
        self._methods: dict[str, dict[int, tuple[int, ...]]] = {}

    def types_named(self, words: Iterable[str], seen_from: int) -> list[int]:
        """Of several types with one name, the one in the nearest package and then folder."""
        types = []
        here = self.full_names[seen_from]

        def nearness(number: int) -> tuple[int, int]:
            shared = commonprefix([here, self.full_names[number]])
            return len(shared), -abs(number - seen_from)

        for word in words:
            found: Sequence[int] = self.names.numbers.get(":" + word, ())
            if found and not self.is_test[seen_from]:
                found = [number for number in found if not self.is_test[number]]
            if found:
                types.append(found[0] if len(found) == 1 else max(found, key=nearness))
        return types

    def supertypes(self, number: int) -> list[int]:
        found = self.types_named(self.names.types[number][1], number)
        return [each for each in found if each != number]

    def lineage(self, number: int) -> list[int]:
        """A type and all its supertypes, nearest first."""
        if number not in self._lineages:
            lineage = [number]
            for each in lineage:
                lineage += [found for found in self.supertypes(each) if found not in lineage]
            self._lineages[number] = lineage
        return self._lineages[number]

    def methods_named(self, name: str) -> dict[int, tuple[int, ...]]:
        """By the type that declares them."""
        if name not in self._methods:
            declared = self._methods[name] = {}
            for number in self.names.numbers.get(name, ()):
                owner = self.owners[number]
                declared[owner] = (*declared.get(owner, ()), number)
        return self._methods[name]

    def own_method(self, name: str, caller: int) -> tuple[int, ...]:
        """What an unqualified call means: the innermost type that has or inherits the name."""
        declared = self.methods_named(name)
        scope = caller if caller in self.names.types else self.owners[caller]
        while declared and scope >= 0:
            for each in self.lineage(scope):
                if each in declared:
                    return declared[each]
            scope = self.owners[scope]
        return ()

    def other_method(self, name: str, in_reach: set[int], from_tests: bool) -> list[int]:
        declared = self.methods_named(name)
        types = sorted(declared.keys() & in_reach)
        if not types and _is_particular(name, len(declared)):
            types = [each for each in declared if from_tests or each < 0 or not self.is_test[each]]
        found = [
            number
            for each in types
            for number in declared[each]
            if each in in_reach or not self._is_private[number]
        ]
        return found if len(found) <= _MOST_CALLEES else []


def _is_particular(name: str, declaring_types: int) -> bool:
    if name.islower() or name.startswith("+") or name in _NOT_PARTICULAR:
        return False
    return declaring_types <= _MOST_TYPES_WITH_A_PARTICULAR_NAME
