"""Finds the declarations in a syntax tree, and names them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node, Query, QueryCursor

from reqlens.base.problems import InputError
from reqlens.code.java.grammar import JAVA
from reqlens.code.java.tokens import tokenize
from reqlens.code.model import DeclarationKind

MOST_NESTING = 100
# Finding a position costs as much as its line is long.
MOST_COLUMNS = 10_000

_KINDS: dict[str, DeclarationKind] = {
    "method_declaration": "method",
    "annotation_type_element_declaration": "method",
    "constructor_declaration": "constructor",
    "compact_constructor_declaration": "constructor",
    "class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
    "annotation_type_declaration": "annotation",
}
_QUERY = Query(JAVA, "[" + " ".join(f"({name})" for name in [*_KINDS, "class_body"]) + "] @found")
_TYPE_ARGUMENTS = re.compile(rb"<[^<>]*>")
_ANNOTATION = re.compile(rb"@[\w.]+(?:\s*\([^()]*\))?")


@dataclass(slots=True)
class Entry:
    """A declaration's nodes and its place among the others."""

    kind: DeclarationKind
    node: Node
    name_node: Node
    name: str
    full_name: str
    owner: str
    supertypes: tuple[str, ...]
    children: list["Entry"] = field(default_factory=list)

    @property
    def is_method(self) -> bool:
        return self.kind == "method" or self.kind == "constructor"


def outline(root: Node, package: str) -> list[Entry]:
    """Every declaration, in source order."""
    entries: list[Entry] = []
    around: list[Entry] = []
    seen: Counter[str] = Counter()
    nodes = QueryCursor(_QUERY).captures(root).get("found", [])
    for node in sorted(nodes, key=lambda node: node.start_byte):
        while around and around[-1].node.end_byte <= node.start_byte:
            around.pop()
        if node.type != "class_body":
            entry = _named(node, around, package)
        elif around and around[-1].node.child_by_field_name("body") == node:
            continue
        else:
            entry = _anonymous(node, around, package)
        if entry is None:
            continue
        if len(around) >= MOST_NESTING:
            raise InputError(f"declarations are nested more than {MOST_NESTING} deep")
        if node.start_point.column > MOST_COLUMNS:
            raise InputError(f"a declaration stands past column {MOST_COLUMNS:,}; format the file")
        seen[entry.full_name] += 1
        if seen[entry.full_name] > 1:
            head, bracket, tail = entry.full_name.partition("(")
            entry.full_name = f"{head}${seen[entry.full_name]}{bracket}{tail}"
        if around:
            around[-1].children.append(entry)
        around.append(entry)
        entries.append(entry)
    return entries


def package_of(root: Node) -> str:
    for node in root.named_children:
        if node.type == "package_declaration":
            names = (part for part in node.named_children if part.type.endswith("identifier"))
            return "".join(text_of(next(names, node)).split())
    return ""


def fields_of(entry: Entry) -> Iterator[tuple[Node, Node]]:
    """A type's fields and constants: each one's statement, and the part that holds its name."""
    body = entry.node.child_by_field_name("body")
    members = body.named_children if body else []
    for member in members:
        if member.type == "enum_body_declarations":
            members += member.named_children
        elif member.type == "enum_constant":
            yield member, member
        elif member.type in ("field_declaration", "constant_declaration"):
            for declarator in member.children_by_field_name("declarator"):
                yield member, declarator


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _named(node: Node, around: list[Entry], package: str) -> Entry | None:
    name_node = node.child_by_field_name("name")
    if name_node is None or name_node.is_missing:
        return None
    kind, name, owner = _KINDS[node.type], text_of(name_node), _owner(around)
    if kind not in ("method", "constructor"):
        full_name = _scope(around, package) + name
        return Entry(kind, node, name_node, name, full_name, owner, _supertypes(node))
    parameters = node.child_by_field_name("parameters")
    if node.type == "compact_constructor_declaration" and around:
        parameters = around[-1].node.child_by_field_name("parameters")
    full_name = f"{owner or package}#{name}({_parameter_types(parameters)})"
    return Entry(kind, node, name_node, name, full_name, owner, ())


def _anonymous(body: Node, around: list[Entry], package: str) -> Entry | None:
    """The body of `new Type() {...}` or of an enum constant."""
    parent = body.parent
    name_node = parent and (
        parent.child_by_field_name("type") or parent.child_by_field_name("name")
    )
    if name_node is None:
        return None
    owner, name = _owner(around), _erase(name_node).rpartition(".")[2]
    if name_node.type == "identifier":
        supertype, full_name = owner.rpartition(".")[2], _scope(around, package) + name
    else:
        supertype, full_name = name, _scope(around, package) + "$" + name
    return Entry("anonymous", body, name_node, name, full_name, owner, (supertype,))


def _owner(around: list[Entry]) -> str:
    return next((entry.full_name for entry in reversed(around) if not entry.is_method), "")


def _scope(around: list[Entry], package: str) -> str:
    """A local type is named after its method, so its name survives edits elsewhere."""
    scope = around[-1].full_name.partition("(")[0].replace("#", ".") if around else package
    return scope + "." if scope else ""


def _parameter_types(parameters: Node | None) -> str:
    types = []
    for parameter in parameters.named_children if parameters else ():
        if parameter.type == "spread_parameter":
            parts = (part for part in parameter.named_children if not part.is_extra)
            written = next((part for part in parts if part.type != "modifiers"), parameter)
            types.append(_erase(written) + "...")
        elif type_node := parameter.child_by_field_name("type"):
            dimensions = parameter.child_by_field_name("dimensions")
            types.append(_erase(type_node) + (_erase(dimensions) if dimensions else ""))
    return ",".join(types)


def _supertypes(node: Node) -> tuple[str, ...]:
    found = []
    for clause in node.named_children:
        if clause.type == "superclass":
            found += clause.named_children
        elif clause.type in ("super_interfaces", "extends_interfaces"):
            found += [each for listed in clause.named_children for each in listed.named_children]
    return tuple(_erase(each).rpartition(".")[2] for each in found if not each.is_extra)


def _erase(type_node: Node) -> str:
    """A type as written, without annotations, type arguments and white space."""
    text = type_node.text or b""
    if not text.isalnum():
        text, replaced = b"".join(tokenize(_ANNOTATION.sub(b"", text))), 1
        while replaced:
            text, replaced = _TYPE_ARGUMENTS.subn(b"", text)
    return text.decode(errors="replace")
