"""Finds the project's types and members by the names that one file uses for them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from os.path import commonprefix

from tree_sitter import Node

from reqlens.code.java.anatomy import Anatomy, JavaType, Member
from reqlens.code.java.shapes import takes
from reqlens.code.usage import Usage

# With more than these, a call says little about which one runs.
MOST_OVERRIDES = 30
_TYPE_NAME = re.compile(r"(?<![@\w.])[^\W\d][\w$]*(?:\.[^\W\d][\w$]*)*")


class Lookup:
    def __init__(self, usage: Usage, anatomy_of: Callable[[str], Anatomy]) -> None:
        self._usage = usage
        self._anatomy_of = anatomy_of
        self._lineages: dict[JavaType, list[JavaType]] = {}
        self._types: dict[tuple[str, JavaType], JavaType | None] = {}

    def types_in(self, written: Node | None, scope: JavaType) -> list[JavaType]:
        """Those that a type mentions. A `List<Pet>` counts as the pets that come out of it."""
        names = _TYPE_NAME.findall(scope.file.text(written)) if written else []
        return [found for name in names if (found := self.type_named(name, scope))]

    def type_named(self, name: str, scope: JavaType) -> JavaType | None:
        if (name, scope) not in self._types:
            # A type's supertypes are looked up among its own members too.
            self._types[name, scope] = None
            self._types[name, scope] = self._find_type(name, scope)
        return self._types[name, scope]

    def lineage(self, start: JavaType) -> list[JavaType]:
        """A type and its supertypes in the project, the nearest first."""
        if start not in self._lineages:
            found = self._lineages[start] = [start]
            for each in found:
                for name in each.entry.supertypes if each.entry else ():
                    parent = self._supertype(name, each)
                    if parent and parent not in found:
                        found.append(parent)
        return self._lineages[start]

    def field_of(self, owner: JavaType, name: str) -> Member | None:
        return next(
            (each.fields[name] for each in self.lineage(owner) if name in each.fields), None
        )

    def methods_of(self, owner: JavaType, name: str, arguments: int | None) -> list[Member]:
        """Every overload that fits, since the arguments' types are not known."""
        found: dict[str, Member] = {}
        for each in self.lineage(owner):
            for method in each.methods.get(name, ()):
                if arguments is None or takes(method, arguments):
                    found.setdefault(method.name.partition("#")[2], method)
        return list(found.values())

    def statically_importing(self, name: str, file: Anatomy) -> list[JavaType]:
        """The types from which a file may have imported a member."""
        explicit = [each.rpartition(".")[0] for each in file.imports.get(name, ())]
        owners = (self._declared_as(each, file) for each in explicit or file.wildcards)
        return [each for each in owners if each]

    def overrides(self, method: Member, receiver: JavaType) -> list[Member]:
        """What may run in its place, unless too many types have such a method."""
        arguments = method.name.count(",") + (not method.name.endswith("()"))
        places = self._usage.overriding(receiver.simple_name, method.simple_name)
        if len(places) > MOST_OVERRIDES:
            return []
        return [
            each
            for subtype in self._types_at(places)
            if receiver in self.lineage(subtype)
            for each in subtype.methods.get(method.simple_name, ())
            if takes(each, arguments)
        ]

    def files_mentioning(self, type_name: str, most: int) -> list[Anatomy]:
        """None, if they are more."""
        paths = self._usage.mentioning(type_name)
        return [*map(self._anatomy_of, paths)] if len(paths) <= most else []

    def files_using(self, member: Member, most: int) -> list[Anatomy]:
        """Likewise."""
        owner = member.owner
        paths = self._usage.users_of(
            owner.file.path, owner.simple_name, member.simple_name, most + 1
        )
        return [*map(self._anatomy_of, paths)] if len(paths) <= most else []

    def factories_mentioning(self, names: Iterable[str]) -> Iterator[Member]:
        """The methods that make beans."""
        for path, full_name in (e for name in names for e in self._usage.factories.get(name, ())):
            file = self._anatomy_of(path)
            method = file.members.get(file.without_package(full_name))
            if method and _makes_a_bean(file.annotations(method.nodes[0])):
                yield method

    def _types_at(self, places: list[tuple[str, str]]) -> Iterator[JavaType]:
        for path, full_name in places:
            file = self._anatomy_of(path)
            if found := file.types.get(file.without_package(full_name)):
                yield found

    def _supertype(self, name: str, subtype: JavaType) -> JavaType | None:
        """The outline keeps only the last part of `Outer.Inner`."""
        assert subtype.entry and subtype.outer
        node = subtype.entry.node
        body = node.child_by_field_name("body") or node
        head = subtype.file.source[node.start_byte : body.start_byte].decode(errors="replace")
        whole = (each for each in _TYPE_NAME.findall(head) if each.endswith("." + name))
        return self.type_named(next(whole, name), subtype.outer)

    def _find_type(self, name: str, scope: JavaType) -> JavaType | None:
        file = scope.file
        if "." in name:
            first, _, last = name.rpartition(".")
            outer = self.type_named(first, scope)
            return self._nested(outer, last) if outer else self._declared_as(name, file)
        for each in scope.and_outer():
            if nested := self._nested(each, name):
                return nested
        names = file.imports.get(name) or [
            f"{package}.{name}".removeprefix(".") for package in (file.package, *file.wildcards)
        ]
        return next(filter(None, (self._declared_as(each, file) for each in names)), None)

    def _nested(self, owner: JavaType, name: str) -> JavaType | None:
        if name not in self._usage.type_names:
            return None
        return next(
            (each.nested[name] for each in self.lineage(owner) if name in each.nested), None
        )

    def _declared_as(self, full_name: str, seen_from: Anatomy) -> JavaType | None:
        """Modules may share a name, and then the nearest one is meant."""
        if not (paths := self._usage.paths_of_type.get(full_name)):
            return None
        nearest = max(paths, key=lambda path: len(commonprefix([path, seen_from.path])))
        return next(self._types_at([(nearest, full_name)]), None)


def _makes_a_bean(annotations: Mapping[str, Node]) -> bool:
    """JAX-RS has a `@Produces` too, which names media types."""
    is_of_cdi = "Produces" in annotations and annotations["Produces"].type == "marker_annotation"
    return is_of_cdi or "Bean" in annotations or "Provides" in annotations
