"""One file's types and members, in the detail that reach needs. Few files are ever taken apart."""

from dataclasses import dataclass, field
from typing import Literal

from tree_sitter import Node

from reqlens.code.java.grammar import syntax_tree
from reqlens.code.java.markers import read_markers
from reqlens.code.java.outline import Entry, fields_of, outline, package_of, text_of

# Beside what is declared, some members stand for parts of a type: `header` for its annotations
# and superclass, `contents` for all of it, `values` for an enum's constants in their order,
# `initializer` for its initialiser blocks, `binders` for what Spring runs around its handlers, and
# `constraints` for what may be validated.
MemberKind = Literal[
    "method", "constructor", "field", "constant",
    "header", "contents", "values", "initializer", "binders", "constraints",
]  # fmt: skip
CONTENTS = "#*"

# These tell a compiler or a reader something, and change no behaviour.
HARMLESS_ANNOTATIONS = frozenset(
    """Deprecated FunctionalInterface Override SafeVarargs Serial SuppressWarnings
    CommonsLog Log4j Log4j2 Slf4j""".split()  # noqa: SIM905
)


@dataclass(eq=False)
class Member:
    kind: MemberKind
    # As a link's end has it, without the package.
    name: str
    simple_name: str
    owner: "JavaType"
    # A field's are its statement and its declarator.
    nodes: list[Node]
    # Whether nothing outside the file, no framework either, can know its name.
    may_be_renamed: bool = False


@dataclass(eq=False)
class JavaType:
    file: "Anatomy"
    # None for what a compact source file declares outside any type.
    entry: Entry | None
    name: str
    outer: "JavaType | None" = None
    members: list[Member] = field(default_factory=list)
    methods: dict[str, list[Member]] = field(default_factory=dict)
    fields: dict[str, Member] = field(default_factory=dict)
    nested: dict[str, "JavaType"] = field(default_factory=dict)

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]

    def of_kind(self, *kinds: MemberKind) -> list[Member]:
        return [each for each in self.members if each.kind in kinds]

    def and_outer(self) -> list["JavaType"]:
        return [self, *self.outer.and_outer()] if self.outer else [self]


class Anatomy:
    def __init__(self, path: str, text: str, own_marker: str) -> None:
        self.path = path
        source = text.encode(errors="replace")
        root = syntax_tree(source)
        self.is_damaged = root.has_error
        self.package = package_of(root)
        entries = outline(root, self.package)
        # Marking code must not change it.
        _, self.source = read_markers(source, root, entries, own_marker)
        # The whole name that each simple one stands for, and the packages and types with a `.*`.
        self.imports: dict[str, list[str]] = {}
        self.wildcards: list[str] = []
        self.members: dict[str, Member] = {}
        self.types = {"": JavaType(self, None, "")}
        self._read_top_level(root)
        for entry in entries:
            self._add_entry(entry)

    def release(self) -> None:
        """Its parts refer to each other, and the garbage collector cannot see their size."""
        for each in self.types.values():
            for parts in (each.members, each.methods, each.fields, each.nested):
                parts.clear()
        self.members.clear()
        self.types.clear()

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def without_package(self, full_name: str) -> str:
        return full_name.removeprefix(self.package).removeprefix(".")

    def annotations(self, declaration: Node) -> dict[str, Node]:
        """Those that may matter, by their simple names."""
        found = {}
        for each in modifiers_of(declaration):
            if (name := each.child_by_field_name("name")) and self.text(each).strip():
                found[text_of(name).rpartition(".")[2]] = each
        return {name: each for name, each in found.items() if name not in HARMLESS_ANNOTATIONS}

    def _read_top_level(self, root: Node) -> None:
        for node in root.named_children:
            if node.type == "local_variable_declaration":
                for declarator in node.children_by_field_name("declarator"):
                    self._add_field(self.types[""], node, declarator)
            elif node.type == "import_declaration":
                names = [each for each in node.named_children if each.type.endswith("identifier")]
                name = "".join(text_of(names[0]).split()) if names else ""
                if "*" in text_of(node) or "module" in self.text(node).split():
                    self.wildcards.append(name)
                else:
                    self.imports.setdefault(name.rpartition(".")[2], []).append(name)

    def _add_entry(self, entry: Entry) -> None:
        owner = self.types[self.without_package(entry.owner)]
        name = self.without_package(entry.full_name)
        if entry.kind == "constructor":
            self._add(Member("constructor", name, entry.name, owner, [entry.node]))
        elif entry.kind == "method":
            is_hidden = has_modifier(entry.node, "private") and not self.annotations(entry.node)
            method = Member("method", name, entry.name, owner, [entry.node], is_hidden)
            owner.methods.setdefault(entry.name, []).append(self._add(method))
        else:
            self._add_type(JavaType(self, entry, name, owner), entry, owner)

    def _add_type(self, added: JavaType, entry: Entry, outer: JavaType) -> None:
        name = added.name
        self.types[name] = added
        if entry.kind != "anonymous":
            outer.nested[entry.name] = added
        self._add(Member("header", name, entry.name, added, self._header_of(entry)))
        self._add(Member("contents", name + CONTENTS, entry.name, added, []))
        self._add(Member("binders", f"{name}#@binders", entry.name, added, []))
        self._add(Member("constraints", f"{name}#@constraints", entry.name, added, []))
        for statement, declarator in fields_of(entry):
            self._add_field(added, statement, declarator)
        if entry.kind == "enum":
            values = self._add(Member("values", f"{name}#values()", "values", added, []))
            for method in ("values", "valueOf", "ordinal", "compareTo"):
                added.methods[method] = [values]
        if blocks := _initializer_blocks(entry):
            self._add(Member("initializer", f"{name}#{{}}", entry.name, added, blocks))

    def _header_of(self, entry: Entry) -> list[Node]:
        """An interface that a class implements adds no behaviour to the code that it has."""
        parts = ("superclass", "extends_interfaces", "formal_parameters")
        clauses = [each for each in entry.node.named_children if each.type in parts]
        return [*self.annotations(entry.node).values(), *clauses]

    def _add_field(self, owner: JavaType, statement: Node, declarator: Node) -> None:
        if not (name_node := declarator.child_by_field_name("name")):
            return
        name = text_of(name_node)
        # Frameworks map the fields of an annotated type to columns and keys by their names.
        is_mapped = owner.entry and self.annotations(owner.entry.node)
        is_constant = has_modifier(statement, "static") or has_modifier(statement, "final")
        is_hidden = has_modifier(statement, "private") and not self.annotations(statement)
        owner.fields[name] = self._add(
            Member(
                "constant" if statement.type == "enum_constant" else "field",
                f"{owner.name}#{name}",
                name,
                owner,
                [statement, declarator],
                is_hidden and (is_constant or not is_mapped),
            )
        )

    def _add(self, member: Member) -> Member:
        self.members[member.name] = member
        member.owner.members.append(member)
        return member


def is_abstract(member: Member) -> bool:
    return member.kind == "method" and not member.nodes[0].child_by_field_name("body")


def has_modifier(declaration: Node, modifier: str) -> bool:
    return any(each.type == modifier for each in modifiers_of(declaration))


def modifiers_of(declaration: Node) -> list[Node]:
    first = declaration.child(0) if declaration.child_count else None
    return first.children if first and first.type == "modifiers" else []


def _initializer_blocks(entry: Entry) -> list[Node]:
    body = entry.node.child_by_field_name("body")
    members = body.named_children if body else []
    if members and members[-1].type == "enum_body_declarations":
        members = members[-1].named_children
    return [each for each in members if each.type in ("static_initializer", "block")]
