"""Tells a member's local variables from the other names in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from reqlens.code.java.anatomy import Anatomy, Member

_SCOPES = frozenset(
    """block constructor_body for_statement enhanced_for_statement catch_clause lambda_expression
    try_with_resources_statement switch_block switch_rule method_declaration
    constructor_declaration""".split()  # noqa: SIM905
)
_REFERENCES = frozenset(
    """method_invocation method_reference object_creation_expression field_access annotation
    marker_annotation explicit_constructor_invocation""".split()  # noqa: SIM905
)
_DECLARE_THEIR_NAME = frozenset(
    {"formal_parameter", "catch_formal_parameter", "enhanced_for_statement"}
)
# The scope of these ends before their block does, by rules that are not worth following here.
_DECLARE_LOOSELY = frozenset(
    {"instanceof_expression", "type_pattern", "record_pattern_component", "resource"}
)
_HOLD_NO_VALUE = frozenset(
    {"scoped_identifier", "labeled_statement", "break_statement", "continue_statement"}
)
# Spring binds a parameter of such a type to the request by its name.
_BOUND_TYPES = re.compile(
    r"(?i:boolean|byte|char|short|int|integer|long|float|double)|String|UUID|Big\w+|Local\w+"
)
_CHECKS_A_VALUE = re.compile(r"Valid|Validated|No[nt][Nn]ull|Nullable|RequestBody|TempDir|Mock")
_NAMES_ITS_SOURCE = re.compile(r'\(\s*"|\b(?:name|value)\s*=\s*"')


@dataclass(eq=False)
class Variable:
    number: int
    name: str
    # The node whose child its name is.
    holder: Node
    # The byte from which its name means it.
    starts_at: int
    # Whether a framework may read its name.
    is_bound_by_name: bool = False


@dataclass
class Names:
    # By the first byte of each identifier that declares or means one.
    variables: dict[int, Variable] = field(default_factory=dict)
    # Calls, accesses, annotations, and the identifiers that are no variable. Inner ones first.
    references: list[Node] = field(default_factory=list)


def names_in(member: Member) -> Names:
    scanner = _Scanner(member.owner.file)
    for node in parts_of(member):
        scanner.scan(node)
    return scanner.names


def parts_of(member: Member) -> list[Node]:
    """Its own code. Of `int a = 1, b = 2;` that is the type, and one of the two values."""
    if member.kind != "field":
        return member.nodes[:1] if member.kind == "constant" else member.nodes
    statement, declarator = member.nodes
    shared = (each for each in statement.named_children if each.type != "variable_declarator")
    return [*shared, *declarator.named_children[1:]]


class _Scanner:
    def __init__(self, file: Anatomy) -> None:
        self.names = Names()
        self._file = file
        self._scopes: list[dict[str, Variable]] = [{}]
        self._count = 0

    def scan(self, root: Node) -> None:
        for node, ancestors, role in _walk(root):
            kind = node.type
            if role == "enter":
                self._scopes.append({})
            elif kind == "identifier":
                self._identifier(node, ancestors, role)
            elif kind in _SCOPES:
                self._scopes.pop()
            elif kind in _REFERENCES:
                self.names.references.append(node)

    def _identifier(self, node: Node, ancestors: list[Node], role: str | None) -> None:
        name = self._file.text(node)
        parent = ancestors[-1] if ancestors else node
        is_method = parent.type == "method_reference" and node.start_byte > parent.start_byte
        if self._declares(name, ancestors, role):
            self._declare(node, name, ancestors)
        elif role in ("name", "field", "key") or parent.type in _HOLD_NO_VALUE or is_method:
            return
        elif variable := self._look_up(name, node.start_byte):
            self.names.variables[node.start_byte] = variable
        elif name.strip():
            self.names.references.append(node)

    def _declares(self, name: str, ancestors: list[Node], role: str | None) -> bool:
        if len(ancestors) < 2 or len(self._scopes) < 2:
            return False
        parent = ancestors[-1]
        if parent.type == "variable_declarator":
            return role == "name" and ancestors[-2].type != "field_declaration"
        if parent.type in _DECLARE_LOOSELY:
            is_name = role == "name" or (role is None and parent.type != "resource")
            return is_name and not any(name in each.fields for each in self._file.types.values())
        if parent.type in _DECLARE_THEIR_NAME:
            return role == "name"
        return parent.type == "inferred_parameters" or role == "parameters"

    def _declare(self, node: Node, name: str, ancestors: list[Node]) -> None:
        holder = ancestors[-1]
        items = holder.child_by_field_name("value")
        is_loop = holder.type == "enhanced_for_statement"
        variable = Variable(self._count, name, holder, items.end_byte if items and is_loop else 0)
        if holder.type == "formal_parameter" and len(ancestors) == 3:
            variable.is_bound_by_name = self._is_bound_by_name(name, holder, ancestors[0])
        self._count += 1
        self._scopes[-1][name] = self.names.variables[node.start_byte] = variable

    def _is_bound_by_name(self, name: str, parameter: Node, method: Node) -> bool:
        file = self._file
        own = file.annotations(parameter)
        if sources := [each for kind, each in own.items() if not _CHECKS_A_VALUE.fullmatch(kind)]:
            return not any(_NAMES_ITS_SOURCE.search(file.text(each)) for each in sources)
        written = file.text(parameter.child_by_field_name("type") or parameter)
        return any(
            (kind.endswith("Mapping") and _BOUND_TYPES.fullmatch(written))
            or re.search(rf"[:#]{re.escape(name)}\b", file.text(each))
            for kind, each in file.annotations(method).items()
        )

    def _look_up(self, name: str, at: int) -> Variable | None:
        for scope in reversed(self._scopes):
            if (variable := scope.get(name)) and variable.starts_at <= at:
                return variable
        return None


def _walk(root: Node) -> Iterator[tuple[Node, list[Node], str | None]]:
    """Each node after its children, with its field's name. A scope comes before them too.

    It does not recurse, since generated code nests expressions thousands deep.
    """
    cursor = root.walk()
    ancestors: list[Node] = []
    while node := cursor.node:
        if node.type in _SCOPES:
            yield node, ancestors, "enter"
        if cursor.goto_first_child():
            ancestors.append(node)
            continue
        yield node, ancestors, cursor.field_name
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return
            yield ancestors.pop(), ancestors, None
