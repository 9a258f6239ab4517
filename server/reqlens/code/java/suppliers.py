"""Finds the code that hands a member its behaviour from outside: lambdas, and beans' factories."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Query, QueryCursor

from reqlens.code.java.anatomy import Anatomy, JavaType, Member, is_abstract
from reqlens.code.java.grammar import JAVA
from reqlens.code.java.lookup import Lookup
from reqlens.code.java.scopes import parts_of

# With more files than these to look into, the type is in use everywhere.
_MOST_FILES = 30
_FUNCTIONS = Query(JAVA, "[(lambda_expression) (method_reference)] @found")
_FUNCTIONAL = re.compile(
    r"\b(?:\w*(?:Function|Predicate|Supplier|Consumer|Operator)|Comparator|Runnable|Callable)\b"
)
_CALLS = ("method_invocation", "object_creation_expression", "explicit_constructor_invocation")


def implementing_lambdas(method: Member, lookup: Lookup) -> list[Member]:
    """The members with a lambda that may be this abstract method."""
    owner = method.owner
    if not owner.entry or owner.entry.kind != "interface":
        return []
    if sum(map(is_abstract, owner.members)) > 1:
        return []
    name = owner.simple_name
    files = {owner.file, *lookup.files_mentioning(name, _MOST_FILES)}
    takers = [
        each
        for file in files
        for each in file.members.values()
        if name in re.findall(r"[\w$]+", each.name.partition("(")[2])
    ]
    for each in takers:
        files.update(lookup.files_using(each, _MOST_FILES))
    return _with_lambdas(files, {name, *(each.simple_name for each in takers)})


def suppliers_of(field: Member, lookup: Lookup) -> list[Member]:
    """For a field that gets its value from outside."""
    owner = field.owner
    written = owner.file.text(field.nodes[0].child_by_field_name("type") or field.nodes[0])
    found = _factories(owner, written, lookup)
    if _FUNCTIONAL.search(written):
        files = {owner.file, *lookup.files_mentioning(owner.simple_name, _MOST_FILES)}
        setter = f"set{field.simple_name[:1].upper()}{field.simple_name[1:]}"
        found += _with_lambdas(files, {owner.simple_name, setter})
    return found


def _factories(owner: JavaType, held: str, lookup: Lookup) -> list[Member]:
    """Those that make the field's type, or what it holds."""
    wanted = (owner.simple_name, _raw(held))
    return [
        each
        for each in lookup.factories_mentioning(wanted)
        if _raw(each.owner.file.text(each.nodes[0].child_by_field_name("type") or each.nodes[0]))
        in wanted
    ]


def _raw(written: str) -> str:
    return written.partition("<")[0].strip().rpartition(".")[2]


def _with_lambdas(files: set[Anatomy], names: set[str]) -> list[Member]:
    """Where one is given a type of these names, or is handed to a call of one."""
    return [
        member
        for file in sorted(files, key=lambda each: each.path)
        for member in file.members.values()
        for part in parts_of(member)
        for function in QueryCursor(_FUNCTIONS).captures(part).get("found", ())
        if not names.isdisjoint(_targets(function, file))
    ]


def _targets(function: Node, file: Anatomy) -> Iterator[str]:
    """The names of the call that takes it, and of the type that the result is given."""
    node, is_first_call = function.parent, True
    while node and node.type not in ("lambda_expression", "expression_statement"):
        if node.type in _CALLS and is_first_call:
            is_first_call = False
            called = node.child_by_field_name("name") or node.child_by_field_name("type")
            yield _raw(file.text(called)) if called else ""
            # A stream's lambda is not what the stream yields. One in `List.of` is.
            receiver = node.child_by_field_name("object")
            if receiver and not file.text(receiver).istitle():
                return
        elif written := node.child_by_field_name("type"):
            yield from re.findall(r"[\w$]+", file.text(written))
            return
        node = node.parent
    assignment = node.named_child(0) if node and node.type == "expression_statement" else None
    if assignment and (left := assignment.child_by_field_name("left")):
        for each in file.types.values():
            if field := each.fields.get(file.text(left).removeprefix("this.")):
                yield from re.findall(r"[\w$]+", file.text(field.nodes[0]))
