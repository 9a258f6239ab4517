"""Who calls, overrides and mentions whom, worked out from names alone.

There is no build and so no type checker. A call counts where the callee's type is in reach of
the caller's file, or where its name is so particular that only one family of types has it.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from os.path import commonprefix
from typing import TYPE_CHECKING

from reqlens.code.codebase import Codebase

# Python 3.11 cannot subscript it, and the cache reads these annotations.
if TYPE_CHECKING:
    Numbers = array[int]
else:
    Numbers = array

# With more possible callees than this, a name says nothing about which one is meant.
_MOST_CALLEES = 8
_MOST_TYPES_WITH_A_PARTICULAR_NAME = 3
# However few of a project's types have these, most calls of them go to the standard library.
_LIBRARY_NAMES = """addAll compareTo containsKey forEach getClass getKey getMessage getName getValue
hasNext hashCode indexOf isEmpty isPresent keySet putAll startsWith toArray toString valueOf"""
_NOT_PARTICULAR = frozenset(_LIBRARY_NAMES.split())
# All of a declaration that the relations of other files depend on.
_OUTWARD = attrgetter("kind", "name", "full_name", "owner", "supertypes", "visibility")


@dataclass(frozen=True)
class Edges:
    """Pairs of declaration numbers, in the order of their sources."""

    sources: Numbers = field(default_factory=lambda: array("i"))
    ends: Numbers = field(default_factory=lambda: array("i"))

    def add(self, source: int, ends: Iterable[int]) -> None:
        for end in ends:
            if end != source:
                self.sources.append(source)
                self.ends.append(end)

    def copy_from(self, other: "Edges", sources: range) -> None:
        part = slice(*(bisect_left(other.sources, each) for each in (sources.start, sources.stop)))
        self.sources.extend(other.sources[part])
        self.ends.extend(other.ends[part])

    def by_source(self, checkpoint: Callable[[], None]) -> Iterator[tuple[int, Numbers]]:
        start = 0
        while start < len(self.sources):
            checkpoint()
            end = bisect_right(self.sources, self.sources[start], start)
            yield self.sources[start], self.ends[start:end]
            start = end

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.sources, self.ends, strict=True)


@dataclass(frozen=True)
class Relations:
    # From a method, or a type whose fields call it, to the method called.
    calls: Edges
    # From a method to the one that it overrides, and from a type to its supertype.
    overrides: Edges
    # From a top-level type to each type that its file names.
    mentions: Edges
    # For each declaration the number of the enclosing type, or -1.
    owners: Numbers

    @property
    def edges(self) -> tuple[Edges, ...]:
        return self.calls, self.overrides, self.mentions


def relate(
    codebase: Codebase,
    checkpoint: Callable[[], None] = lambda: None,
    earlier: tuple[Codebase, Relations] | None = None,
) -> Relations:
    """`checkpoint` is called between files, and may raise to cancel the work.

    Most edits declare nothing new. The other files then keep their `earlier` relations.
    """
    names = _Names(codebase, checkpoint)
    relations = Relations(Edges(), Edges(), Edges(), names.owners)
    if earlier and not _declare_the_same(earlier[0], codebase):
        earlier = None
    for path, file in codebase.files.items():
        checkpoint()
        numbers = codebase.numbers_in(path)
        if earlier and earlier[0].files[path] is file:
            for edges, known in zip(relations.edges, earlier[1].edges, strict=True):
                edges.copy_from(known, numbers)
        elif numbers:
            _relate_file(names, numbers, relations)
    return relations


def _declare_the_same(one: Codebase, other: Codebase) -> bool:
    return [(p, f.is_test) for p, f in one.files.items()] == [
        (p, f.is_test) for p, f in other.files.items()
    ] and all(
        old is new or [*map(_OUTWARD, old.declarations)] == [*map(_OUTWARD, new.declarations)]
        for old, new in zip(one.files.values(), other.files.values(), strict=True)
    )


class _Names:
    """The codebase's types and methods by their simple names."""

    def __init__(self, codebase: Codebase, checkpoint: Callable[[], None]) -> None:
        self.codebase, self.declarations = codebase, codebase.declarations
        self.owners = array("i")
        self.types: dict[str, list[int]] = defaultdict(list)
        # By name, then by the number of the type that declares them. Tuples of numbers are
        # smaller than lists, and the garbage collector stops visiting them.
        self.methods: dict[str, dict[int, tuple[int, ...]]] = defaultdict(dict)
        self.in_tests = {
            n
            for path in filter(codebase.is_test, codebase.files)
            for n in codebase.numbers_in(path)
        }
        self._lineages: dict[int, list[int]] = {}
        for file in codebase.files.values():
            checkpoint()
            types_here: dict[str, int] = {}
            for declaration in file.declarations:
                number, owner = len(self.owners), types_here.get(declaration.owner, -1)
                self.owners.append(owner)
                if declaration.is_method:
                    name = "+" * (declaration.kind == "constructor") + declaration.name
                    declared = self.methods[name]
                    declared[owner] = (*declared.get(owner, ()), number)
                    continue
                types_here[declaration.full_name] = number
                if declaration.kind != "anonymous":
                    self.types[declaration.name].append(number)

    def type_named(self, name: str, seen_from: int) -> int | None:
        """Of several types with one name, the one in the nearest package and then folder."""
        found = self.types.get(name, [])
        if seen_from not in self.in_tests:
            found = [number for number in found if number not in self.in_tests]
        if not found or len(found) == 1:
            return found[0] if found else None
        here = self.declarations[seen_from].full_name

        def nearness(number: int) -> tuple[int, int]:
            shared = commonprefix([here, self.declarations[number].full_name])
            return len(shared), -abs(number - seen_from)

        return max(found, key=nearness)

    def supertypes(self, number: int) -> list[int]:
        found = (self.type_named(name, number) for name in self.declarations[number].supertypes)
        return [each for each in found if each is not None and each != number]

    def lineage(self, number: int) -> list[int]:
        """A type and all its supertypes, nearest first."""
        if number not in self._lineages:
            lineage = [number]
            for each in lineage:
                lineage += [found for found in self.supertypes(each) if found not in lineage]
            self._lineages[number] = lineage
        return self._lineages[number]

    def own_method(self, name: str, caller: int) -> tuple[int, ...]:
        """What an unqualified call means: the innermost type that has or inherits the name."""
        declared = self.methods.get(name, {})
        scope = self.owners[caller] if self.declarations[caller].is_method else caller
        while scope >= 0:
            for each in self.lineage(scope):
                if each in declared:
                    return declared[each]
            scope = self.owners[scope]
        return ()

    def other_method(self, name: str, in_reach: set[int], from_tests: bool) -> list[int]:
        declared = self.methods.get(name, {})
        if len(declared) <= len(in_reach):
            types = [each for each in declared if each in in_reach]
        else:
            types = sorted(each for each in in_reach if each in declared)
        is_particular = not name.islower() and len(declared) <= _MOST_TYPES_WITH_A_PARTICULAR_NAME
        if not types and is_particular and not name.startswith("+") and name not in _NOT_PARTICULAR:
            types = [each for each in declared if from_tests or each not in self.in_tests]
        found = [
            number
            for each in types
            for number in declared[each]
            if self.declarations[number].visibility != "private" or each in in_reach
        ]
        return found if len(found) <= _MOST_CALLEES else []


def _relate_file(names: _Names, numbers: range, relations: Relations) -> None:
    declarations = names.declarations
    words = set(" ".join([declarations[number].identifiers for number in numbers]).split())
    named = (names.type_named(word, numbers[0]) for word in words if word in names.types)
    mentioned = sorted(each for each in named if each is not None and each not in numbers)
    own_types = [number for number in numbers if not declarations[number].is_method]
    in_reach = {each for number in (*mentioned, *own_types) for each in names.lineage(number)}
    if own_types:
        relations.mentions.add(own_types[0], mentioned)
    is_test = numbers[0] in names.in_tests
    elsewhere: dict[str, list[int]] = {}
    for number in numbers:
        for call in declarations[number].calls.split():
            callees = names.own_method(call, number) if call[0] not in ".+" else None
            if not callees and call not in elsewhere:
                elsewhere[call] = names.other_method(call.removeprefix("."), in_reach, is_test)
            relations.calls.add(number, callees or elsewhere[call])
        relations.calls.add(number, _super_constructors(names, number))
        relations.calls.add(number, _declared_inside(names, number, numbers))
        relations.overrides.add(number, _overridden(names, number))


def _super_constructors(names: _Names, number: int) -> Iterator[int]:
    """Every constructor runs one of its superclass, whether or not it says `super(...)`."""
    if names.declarations[number].kind == "constructor" and names.owners[number] >= 0:
        for supertype in names.supertypes(names.owners[number]):
            name = "+" + names.declarations[supertype].name
            yield from names.methods.get(name, {}).get(supertype, ())


def _declared_inside(names: _Names, number: int, numbers: range) -> Iterator[int]:
    """A method of an anonymous or local class runs for the method around it, as a lambda does."""
    declarations = names.declarations
    if declarations[number].is_method:
        scope = declarations[number].full_name.partition("(")[0].replace("#", ".") + "."
        for inner in range(number + 1, numbers.stop):
            if not declarations[inner].full_name.startswith(scope):
                return
            if declarations[inner].is_method:
                yield inner


def _overridden(names: _Names, number: int) -> list[int]:
    declaration, owner = names.declarations[number], names.owners[number]
    if not declaration.is_method:
        return names.supertypes(number)
    if declaration.kind == "constructor" or declaration.is_static or owner < 0:
        return []
    declared, parameters = names.methods[declaration.name], declaration.full_name.partition("(")[2]
    found = []
    for supertype in names.lineage(owner)[1:]:
        alike = [
            each
            for each in declared.get(supertype, ())
            if names.declarations[each].arity == declaration.arity
        ]
        # Parameter types differ where the supertype is generic, so they only settle overloads.
        same = [n for n in alike if names.declarations[n].full_name.endswith("(" + parameters)]
        found += same or (alike if len(alike) == 1 else [])
    return found
