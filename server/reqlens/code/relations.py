"""Who calls, overrides and mentions whom."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.code.catalogue import Catalogue, Flags, Numbers
from reqlens.code.model import CodeFile, Declaration, arity_of
from reqlens.code.names import Names, Resolver

# A name that more files use, such as `get`, is followed there at the next refresh.
_MOST_USERS_OF_A_NEW_NAME = 20
# Seeking one name in a text is this many times faster than splitting the text into names.
_MOST_NAMES_SOUGHT_AS_TEXT = 12
_FILES_PER_CHECKPOINT = 500


@dataclass(frozen=True, eq=False)
class Edges:
    """Pairs of declaration numbers."""

    sources: Numbers = field(default_factory=lambda: np.zeros(0, np.int32))
    targets: Numbers = field(default_factory=lambda: np.zeros(0, np.int32))

    def where(self, chosen: Flags) -> "Edges":
        # Indexing by the flags themselves can take nine times as long.
        places = np.flatnonzero(chosen)
        return Edges(self.sources.take(places), self.targets.take(places))

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.sources.tolist(), self.targets.tolist(), strict=True)


@dataclass(frozen=True, eq=False)
class Relations:
    catalogue: Catalogue = field(default_factory=Catalogue)
    # From a method, or a type whose fields call it, to the method called.
    calls: Edges = Edges()
    # From a method to the one that it overrides, and from a type to its supertype.
    overrides: Edges = Edges()
    # From a top-level type to each type that its file names.
    mentions: Edges = Edges()

    def updated(self, names: Names, paths: Collection[str]) -> "Relations":
        """With what these files refer to worked out again. No other file is looked at."""
        catalogue, resolver = names.catalogue, Resolver(names)
        found = _Found(), _Found(), _Found()
        for path in paths:
            checkpoint("Following calls")
            if catalogue.numbers[path]:
                _relate_file(resolver, path, *found)
        before = self.catalogue.numbers_in(paths)
        is_redone = catalogue.flags(before)
        gone = before[~catalogue.facts["is_live"][before]]
        edges = []
        for old, new in zip((self.calls, self.overrides, self.mentions), found, strict=True):
            is_outdated = is_redone.take(old.sources)
            if len(gone):
                is_outdated |= catalogue.flags(gone).take(old.targets)
            edges.append(new.replacing(old, is_outdated))
        return Relations(catalogue, *edges)


def relate(files: Mapping[str, CodeFile]) -> Relations:
    return Relations().updated(Names.of(Catalogue().updated(files), files), files)


def users_of_new_names(before: Names, names: Names) -> list[str]:
    """The files whose calls may lead elsewhere, since a name is new or has other relatives."""
    new = set()
    for path, file in names.edited.items():
        if file is not before.edited.get(path):
            then, now = before.declared_in(path), names.declared_in(path)
            new |= {e.name for n, e in now.items() if n not in then or not _is_alike(then[n], e)}
    users: dict[str, list[str]] = {name: [] for name in new}
    for path, name in _naming(new, names):
        users[name].append(path)
    rare = (paths for paths in users.values() if len(paths) <= _MOST_USERS_OF_A_NEW_NAME)
    return sorted(set[str]().union(*rare))


def _is_alike(one: Declaration, other: Declaration) -> bool:
    return (one.supertypes, one.visibility) == (other.supertypes, other.visibility)


def _naming(words: set[str], names: Names) -> Iterator[tuple[str, str]]:
    """Each path with each of the words that its file has."""
    for count, (path, text) in enumerate(names.identifiers.items() if words else ()):
        if count % _FILES_PER_CHECKPOINT == 0:
            checkpoint()
        if len(words) > _MOST_NAMES_SOUGHT_AS_TEXT:
            found = words.intersection(text.split())
        else:
            found = {word for word in words if f" {word} " in text}
        yield from ((path, word) for word in found)


class _Found:
    """Collects edges of one kind."""

    def __init__(self) -> None:
        self._sources, self._targets = array("i"), array("i")

    def add(self, source: int, targets: Iterable[int]) -> None:
        for target in targets:
            if target != source:
                self._sources.append(source)
                self._targets.append(target)

    def replacing(self, old: Edges, is_outdated: Flags) -> Edges:
        """The very same edges if nothing changed, which spares all that is derived from them."""
        outdated = old.where(is_outdated)
        sources, targets = np.asarray(self._sources), np.asarray(self._targets)
        if np.array_equal(sources, outdated.sources) and np.array_equal(targets, outdated.targets):
            return old
        kept = old.where(~is_outdated)
        return Edges(np.append(kept.sources, sources), np.append(kept.targets, targets))


def _relate_file(
    resolver: Resolver, path: str, calls: _Found, overrides: _Found, mentions: _Found
) -> None:
    declarations = resolver.names.declared_in(path)
    numbers, words = list(declarations), set(resolver.names.identifiers[path].split())
    mentioned = sorted(set(resolver.types_named(words, numbers[0])) - declarations.keys())
    own_types = [number for number, each in declarations.items() if not each.is_method]
    in_reach = {each for number in mentioned + own_types for each in resolver.lineage(number)}
    if own_types:
        mentions.add(own_types[0], mentioned)
    is_test = bool(resolver.is_test[numbers[0]])
    elsewhere: dict[str, list[int]] = {}
    for place, (number, declaration) in enumerate(declarations.items()):
        for call in declaration.calls.split():
            callees = resolver.own_method(call, number) if call[0] not in ".+" else None
            if not callees and call not in elsewhere:
                elsewhere[call] = resolver.other_method(call.removeprefix("."), in_reach, is_test)
            calls.add(number, callees or elsewhere[call])
        if declaration.kind == "constructor":
            calls.add(number, _super_constructors(resolver, number))
        if declaration.is_method:
            calls.add(number, _declared_inside(resolver, numbers, place))
            overrides.add(number, _overridden(resolver, number, declaration))
        else:
            overrides.add(number, resolver.supertypes(number))


def _super_constructors(resolver: Resolver, number: int) -> Iterator[int]:
    """Every constructor runs one of its superclass, whether or not it says `super(...)`."""
    if (owner := resolver.owners[number]) >= 0:
        for supertype in resolver.supertypes(owner):
            name = "+" + resolver.names.types[supertype][0]
            yield from resolver.methods_named(name).get(supertype, ())


def _declared_inside(resolver: Resolver, numbers: list[int], place: int) -> Iterator[int]:
    """A method of an anonymous or local class runs for the method around it, as a lambda does."""
    scope = resolver.full_names[numbers[place]].partition("(")[0].replace("#", ".") + "."
    for later in range(place + 1, len(numbers)):
        if not resolver.full_names[numbers[later]].startswith(scope):
            return
        if numbers[later] not in resolver.names.types:
            yield numbers[later]


def _overridden(resolver: Resolver, number: int, method: Declaration) -> list[int]:
    names, owner = resolver.full_names, resolver.owners[number]
    if method.kind == "constructor" or method.is_static or owner < 0:
        return []
    declared = resolver.methods_named(method.name)
    parameters = "(" + method.full_name.partition("(")[2]
    found = []
    for supertype in resolver.lineage(owner)[1:]:
        if supertype in declared:
            alike = [each for each in declared[supertype] if arity_of(names[each]) == method.arity]
            # Parameter types differ where the supertype is generic, so they only settle overloads.
            same = [each for each in alike if names[each].endswith(parameters)]
            found += same or (alike if len(alike) == 1 else [])
    return found
