"""Works out which of the project's members a member calls and reads, with no build.

An expression stands for the project's types that it may hold. What a library does with them is
unknown, so its result stands for all that went in: `pets.stream().findFirst().get()` is a pet.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from reqlens.code.java.anatomy import JavaType, Member, is_abstract
from reqlens.code.java.implicit import Implicit, listed_by
from reqlens.code.java.lookup import Lookup
from reqlens.code.java.scopes import Names
from reqlens.code.java.shapes import count_arguments, takes
from reqlens.code.java.suppliers import implementing_lambdas, suppliers_of

_MOST_DEPTH = 50
_MOST_TYPES = 8
_ACCESSOR = re.compile(r"(?:get|is|set)([A-Z])(\w*)")
_OBJECT_METHODS = ("equals", "hashCode", "toString")
_PASS_THEIR_PARTS_ON = frozenset(
    """parenthesized_expression ternary_expression array_access array_initializer argument_list
    assignment_expression""".split()  # noqa: SIM905
)

Types = list[JavaType]


class Invocation(NamedTuple):
    receiver: JavaType
    method: str
    arguments: int | None
    # None of the project's, if a library or Lombok declares it.
    declared: list[Member]


def uses_of(
    member: Member, lookup: Lookup, implicit: Implicit
) -> tuple[list[Member], list[Invocation]]:
    """With what gives a field its value, what a call may dispatch to, and the types around it."""
    owner = member.owner
    resolver = _Resolver(member, lookup, implicit.names(member))
    found = [*resolver.used(), *(h for each in owner.and_outer() for h in each.of_kind("header"))]
    if member.kind == "contents":
        nested = (each for inner in owner.nested.values() for each in inner.of_kind("contents"))
        found += [*owner.members, *nested, *_constraints(lookup.lineage(owner))]
    elif member.kind in ("values", "binders", "constraints"):
        found += listed_by(member)
    elif member.kind == "constant":
        found += _constructors(owner, count_arguments(member.nodes[0]))
    elif member.kind == "field":
        found += _setting(member, implicit)
        if not member.nodes[1].child_by_field_name("value"):
            found += suppliers_of(member, lookup)
    elif member.kind == "constructor":
        found += owner.of_kind("initializer")
        found += [each for above in lookup.lineage(owner)[1:2] for each in _constructors(above, 0)]
    elif is_abstract(member):
        found += lookup.overrides(member, owner)
        found += implementing_lambdas(member, lookup)
    elif member.kind == "method":
        found += _run_by_spring(member, lookup)
    return [each for each in dict.fromkeys(found) if each is not member], resolver.invocations


def _run_by_spring(method: Member, lookup: Lookup) -> Iterator[Member]:
    """What runs around a request's handler, and the constraints on what it validates."""
    owner = method.owner
    annotations = owner.file.annotations
    if any(name.endswith("Mapping") for name in annotations(method.nodes[0])):
        yield from owner.of_kind("binders")
    parameters = method.nodes[0].child_by_field_name("parameters")
    for parameter in parameters.named_children if parameters else ():
        if annotations(parameter).keys() & {"Valid", "Validated"}:
            for validated in lookup.types_in(parameter.child_by_field_name("type"), owner):
                yield from validated.of_kind("header")
                yield from _constraints(lookup.lineage(validated))


def _constraints(types: Types) -> list[Member]:
    return [found for each in types for found in each.of_kind("constraints")]


def _constructors(owner: JavaType, arguments: int | None) -> list[Member]:
    declared = owner.of_kind("constructor")
    return [each for each in declared if arguments is None or takes(each, arguments)]


def _setting(field: Member, implicit: Implicit) -> Iterator[Member]:
    """The code that gives a field its first value, unless it only hands a parameter on."""
    owner = field.owner
    setting = implicit.setting(field)
    yield from setting.members
    if setting.parameters:
        yield from owner.of_kind("values")
        for each in owner.of_kind("constructor"):
            calls = implicit.names(each).references
            if any(owner.file.text(node).startswith("this(") for node in calls):
                yield each


class _Resolver:
    def __init__(self, member: Member, lookup: Lookup, names: Names) -> None:
        self._scope = member.owner
        self._text = member.owner.file.text
        self._lookup = lookup
        self._names = names
        self._used: list[Member] = []
        self.invocations: list[Invocation] = []
        self._known: dict[int, Types] = {}
        self._depth = 0

    def used(self) -> list[Member]:
        for node in self._names.references:
            # Each rule notes what is used at once, and opens files for its result only if asked.
            if node.id not in self._known:
                _RULES[node.type](self, node)
        return self._used

    def _types(self, node: Node | None) -> Types:
        if node is None or self._depth > _MOST_DEPTH:
            return []
        if node.id not in self._known:
            self._known[node.id] = []
            self._depth += 1
            found = _RULES.get(node.type, _Resolver._other)(self, node)
            self._known[node.id] = list(dict.fromkeys(found))[:_MOST_TYPES]
            self._depth -= 1
        return self._known[node.id]

    def _other(self, node: Node) -> Types:
        if node.type == "this":
            return [self._scope]
        if node.type == "super":
            return self._lookup.lineage(self._scope)[1:2]
        if node.type == "lambda_expression":
            return self._types(node.child_by_field_name("body"))
        if node.type in _PASS_THEIR_PARTS_ON:
            return [each for part in node.named_children for each in self._types(part)]
        if node.type.endswith(("type_identifier", "generic_type", "class_literal")):
            return self._lookup.types_in(
                node.named_child(0) if node.child_count else node, self._scope
            )
        return self._lookup.types_in(node.child_by_field_name("type"), self._scope)

    def _name(self, node: Node) -> Iterable[JavaType]:
        if variable := self._names.variables.get(node.start_byte):
            return self._variable(variable.holder)
        name = self._text(node)
        for owner in self._in_sight(name):
            if found := self._read(owner, name):
                return self._declared_types([found])
        return self._named_type(name)

    def _variable(self, holder: Node) -> Types:
        declaration = holder.parent if holder.type == "variable_declarator" else holder
        if declaration is None or declaration.type in ("lambda_expression", "inferred_parameters"):
            return self._handed_to_lambda(holder)
        written = declaration.child_by_field_name("type") or holder.child_by_field_name("right")
        if written is None:
            parts = (each for each in declaration.named_children if "type" in each.type)
            written = next(parts, None)
        return self._lookup.types_in(written, self._scope) or self._types(
            holder.child_by_field_name("value")
        )

    def _handed_to_lambda(self, node: Node) -> Types:
        """What the call around it works on."""
        call: Node | None = node
        while call and call.type != "method_invocation":
            call = call.parent
        if not call or not (arguments := call.child_by_field_name("arguments")):
            return []
        earlier = [each for each in arguments.named_children if each.end_byte <= node.start_byte]
        inputs = [call.child_by_field_name("object"), *earlier]
        return [each for part in inputs for each in self._types(part)]

    def _access(self, node: Node) -> Iterable[JavaType]:
        receivers = self._types(node.child_by_field_name("object"))
        name = self._text(node.child_by_field_name("field") or node)
        if fields := [found for each in receivers if (found := self._read(each, name))]:
            return self._declared_types(fields)
        if name == "this":
            return receivers
        return self._named_type("".join(self._text(node).split())) if name[:1].isupper() else []

    def _call(self, node: Node) -> Iterable[JavaType]:
        name_node = node.child_by_field_name("name") or node.child_by_field_name("constructor")
        name = self._text(name_node or node)
        arguments = count_arguments(node)
        if name in ("this", "super"):
            lineage = self._lookup.lineage(self._scope)
            for each in lineage[:1] if name == "this" else lineage[1:2]:
                self._used += _constructors(each, arguments)
            return []
        receiver = node.child_by_field_name("object")
        given = self._types(receiver)
        if receiver:
            dispatches = receiver.type != "super"
            called = [m for each in given for m in self._invoke(each, name, arguments, dispatches)]
        else:
            attempts = (self._invoke(each, name, arguments) for each in self._in_sight(name))
            called = next(filter(None, attempts), [])
        return self._result(node, called, given)

    def _result(self, call: Node, called: list[Member], given: Types) -> Iterator[JavaType]:
        returned = list(self._declared_types(called))
        yield from returned or self._types(call.child_by_field_name("arguments")) + given

    def _method_reference(self, node: Node) -> Iterable[JavaType]:
        receivers = self._types(node.children[0])
        name = self._text(node.children[-1])
        if name == "new":
            self._used += [found for each in receivers for found in _constructors(each, None)]
            return receivers
        return self._declared_types(
            [m for each in receivers for m in self._invoke(each, name, None)]
        )

    def _creation(self, node: Node) -> Types:
        written = node.child_by_field_name("type")
        mentioned = self._lookup.types_in(written, self._scope)
        name = "".join(self._text(written or node).partition("<")[0].split())
        for created in self._named_type(name):
            self._used += created.of_kind("header") + _constructors(created, count_arguments(node))
            # A library calls these, as it does a comparator's or a listener's.
            if len(self._lookup.lineage(created)) == 1:
                self._used += [each for each in created.of_kind("method") if _is_callback(each)]
        return mentioned or self._types(node.child_by_field_name("arguments"))

    def _annotation(self, node: Node) -> Types:
        for each in self._lookup.types_in(node.child_by_field_name("name"), self._scope):
            self._used += each.of_kind("header", "method")
        return []

    def _in_sight(self, name: str) -> Types:
        """The types whose members an unqualified name can mean."""
        imported = self._lookup.statically_importing(name, self._scope.file)
        return [*self._scope.and_outer(), *imported]

    def _named_type(self, name: str) -> Types:
        found = self._lookup.type_named(name, self._scope)
        return [found] if found else []

    def _read(self, owner: JavaType, name: str) -> Member | None:
        if found := self._lookup.field_of(owner, name):
            self._used.append(found)
        return found

    def _invoke(
        self, receiver: JavaType, name: str, arguments: int | None, dispatches: bool = True
    ) -> list[Member]:
        methods = self._lookup.methods_of(receiver, name, arguments)
        self._used += methods
        self.invocations.append(Invocation(receiver, name, arguments, methods))
        if any(each.owner is not receiver for each in methods):
            # Its superclass says whose method it inherits.
            self._used += receiver.of_kind("header")
        for method in methods:
            # An abstract method itself leads on to its implementations.
            if dispatches and not is_abstract(method):
                self._used += self._lookup.overrides(method, receiver)
        if methods:
            return methods
        # Lombok writes accessors, and so does the compiler for a record.
        if accessor := _ACCESSOR.fullmatch(name):
            return [*filter(None, [self._read(receiver, accessor[1].lower() + accessor[2])])]
        headers = [each for each in receiver.of_kind("header") if _component(each, name)]
        self._used += headers
        return headers

    def _declared_types(self, members: list[Member]) -> Iterator[JavaType]:
        """What these return or hold."""
        for each in members:
            if each.kind in ("constant", "values"):
                yield each.owner
            elif each.kind == "header":
                yield from self._lookup.types_in(each.nodes[-1], each.owner)
            else:
                written = each.nodes[0].child_by_field_name("type")
                yield from self._lookup.types_in(written, each.owner)


_RULES: dict[str, Callable[[_Resolver, Node], Iterable[JavaType]]] = {
    "identifier": _Resolver._name,
    "field_access": _Resolver._access,
    "method_invocation": _Resolver._call,
    "explicit_constructor_invocation": _Resolver._call,
    "method_reference": _Resolver._method_reference,
    "object_creation_expression": _Resolver._creation,
    "annotation": _Resolver._annotation,
    "marker_annotation": _Resolver._annotation,
}


def _is_callback(method: Member) -> bool:
    node = method.nodes[0]
    head = method.owner.file.text(node.children[0])
    return "@Override" in head and method.simple_name not in _OBJECT_METHODS


def _component(header: Member, name: str) -> bool:
    """Whether it is that of a record with a component of this name."""
    components = (each for node in header.nodes[-1:] for each in node.named_children)
    names = (each.child_by_field_name("name") for each in components)
    return any(each and header.owner.file.text(each) == name for each in names)
