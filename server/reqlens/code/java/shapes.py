"""Fingerprints of members that renaming a variable or a private helper leaves as they are."""

import hashlib
import re
from collections.abc import Iterator, Mapping

from tree_sitter import Node

from reqlens.code.java.anatomy import (
    HARMLESS_ANNOTATIONS,
    Anatomy,
    JavaType,
    Member,
    has_modifier,
    is_abstract,
    modifiers_of,
)
from reqlens.code.java.implicit import Implicit, Setting, listed_by
from reqlens.code.java.scopes import Names, parts_of
from reqlens.code.java.tokens import SEPARATOR, tokenize
from reqlens.code.model import arity_of

# Spring Data and its like build the query from the name of such a method.
_QUERY_NAME = re.compile(r"(?:find|read|get|query|search|stream|count|exists|delete|remove)\w*By")
# No source holds these bytes, which are not UTF-8.
_VARIABLE, _PRIVATE, _OWN_TYPE = b"\xff", b"\xfe", b"\xfd"


class Shape:
    """A member's tokens, with its variables numbered and its private helpers set apart."""

    def __init__(self, member: Member, implicit: Implicit) -> None:
        self.names = implicit.names(member)
        self._member = member
        self._file = member.owner.file
        # The names that stand where `tokens` has a mark.
        self._private: list[str] = []
        self.tokens = self._tokens()
        if member.kind == "field":
            self.tokens += _origin(implicit.setting(member), self._file)

    def fingerprint(self, former_names: Mapping[str, str] = {}) -> str:
        private = [former_names.get(name, name).encode() for name in self._private]
        return _hash(self.tokens + private)[:16]

    @property
    def outline(self) -> str:
        """It tells a private member again after it, and those that it uses, were renamed."""
        return _hash(self.tokens)[:8]

    def _tokens(self) -> list[bytes]:
        member = self._member
        if member.kind == "contents":
            return _contents(member.owner)
        if member.kind == "values":
            return [each.simple_name.encode() for each in member.owner.of_kind("constant")]
        if member.kind in ("binders", "constraints"):
            return [b"%d" % len(listed_by(member))]
        stand_ins = {
            start: (start + len(each.name.encode()), b"%b%d" % (_VARIABLE, each.number))
            for start, each in self.names.variables.items()
            if not each.is_bound_by_name
        }
        declared_here = bytearray()
        for name, meant in _own_references(member, self.names):
            declared_here.append(ord("0") + min(len(meant), 9))
            if meant and all(each.may_be_renamed for each in meant):
                stand_ins[name.start_byte] = (name.end_byte, _PRIVATE)
                self._private.append(self._file.text(name))
        if (name_node := _own_name(member)) and not _is_query(member):
            stand_ins[name_node.start_byte] = (name_node.end_byte, b"")
        stand_ins |= {each.start_byte: (each.end_byte, b"") for each in _idle(member, self.names)}
        own_type = member.owner.simple_name.encode()
        tokens = tokenize(_with_stand_ins(self._file.source, parts_of(member), stand_ins))
        # A new override, overload or field can give the same words another meaning.
        return [*(_OWN_TYPE if each == own_type else each for each in tokens), bytes(declared_here)]


def takes(method: Member, arguments: int) -> bool:
    """Whether a call with so many could mean it."""
    return method.kind == "values" or name_takes(method.name, arguments)


def name_takes(name: str, arguments: int | None) -> bool:
    """The same by a method's full name. None is any number."""
    if arguments is None:
        return True
    return arguments >= arity_of(name) - 1 if name.endswith("...)") else arguments == arity_of(name)


def count_arguments(call: Node) -> int:
    arguments = call.child_by_field_name("arguments")
    return sum(not each.is_extra for each in arguments.named_children) if arguments else 0


def _origin(setting: Setting, file: Anatomy) -> list[bytes]:
    """How many members set a field, and which parameters, by all that tells them from others."""

    def written(parameter: Node) -> list[bytes]:
        parts = [*file.annotations(parameter).values(), parameter.child_by_field_name("type")]
        return tokenize(" ".join(file.text(each) for each in parts if each).encode())

    found = set()
    for each in setting.parameters:
        all_of_them = each.parent.named_children if each.parent else []
        own = written(each)
        place = sum(written(one) == own for one in all_of_them[: all_of_them.index(each)])
        found.add(b" ".join([b"%d" % place, *own]))
    return [b"%d" % len(setting.members), *sorted(found)]


def _idle(member: Member, names: Names) -> Iterator[Node]:
    """Words that an editor adds by itself, and that change no behaviour."""
    file = member.owner.file
    for node in names.references:
        name = node.child_by_field_name("name") if node.type.endswith("annotation") else None
        if name and file.text(name) in HARMLESS_ANNOTATIONS:
            yield node
    for variable in set(names.variables.values()):
        holder = variable.holder
        declaration = holder.parent if holder.type == "variable_declarator" else holder
        for each in declaration.children if declaration else ():
            if each.type == "modifiers":
                yield from (word for word in each.children if word.type == "final")
    # A helper needs it to move to another package.
    for node in member.nodes[:1] if member.kind in ("method", "field") else ():
        if has_modifier(node, "static") and not file.annotations(node):
            yield from (each for each in modifiers_of(node) if each.type == "public")


def _own_references(member: Member, names: Names) -> Iterator[tuple[Node, list[Member]]]:
    """Each name that needs no other file to be understood, and what it means in this one."""
    file = member.owner.file
    types = member.owner.and_outer()
    own = {"this", *(each.simple_name for each in types)}
    for node in names.references:
        if node.type in ("identifier", "field_access"):
            name = node.child_by_field_name("field") or node
            text = file.text(name)
            fields = [each.fields[text] for each in types if text in each.fields][:1]
            if name is node or fields:
                yield name, fields
        elif node.type == "method_invocation" and (called := node.child_by_field_name("name")):
            receiver = node.child_by_field_name("object")
            if not receiver or file.text(receiver) in own:
                methods = _methods_named(file, called, types)
                yield called, [each for each in methods if takes(each, count_arguments(node))]
        elif node.type == "method_reference" and file.text(node.children[0]) in own:
            yield node.children[-1], _methods_named(file, node.children[-1], types)


def _methods_named(file: Anatomy, name: Node, types: list[JavaType]) -> list[Member]:
    text = file.text(name)
    return next((each.methods[text] for each in types if text in each.methods), [])


def _own_name(member: Member) -> Node | None:
    is_named = member.kind in ("method", "constructor", "constant")
    return member.nodes[0].child_by_field_name("name") if is_named else None


def _is_query(member: Member) -> bool:
    return is_abstract(member) and bool(_QUERY_NAME.match(member.simple_name))


def _contents(owner: JavaType) -> list[bytes]:
    """All of its head, and which members it has, in no order."""
    assert owner.entry
    node, name = owner.entry.node, owner.entry.name_node
    body = node.child_by_field_name("body") or node
    source = owner.file.source
    head = source[node.start_byte : name.start_byte] + source[name.end_byte : body.start_byte]
    members = [
        each.kind if each.may_be_renamed else each.name.removeprefix(owner.name)
        for each in owner.members
    ]
    own_type = re.compile(rf"\b{re.escape(owner.simple_name)}\b")
    names = sorted(own_type.sub("", each) for each in (*members, *owner.nested))
    return [*tokenize(head), *(each.encode() for each in names)]


def _with_stand_ins(
    source: bytes, parts: list[Node], stand_ins: dict[int, tuple[int, bytes]]
) -> bytes:
    pieces = []
    starts = sorted(stand_ins)
    for part in parts:
        done = part.start_byte
        for start in starts:
            if done <= start < part.end_byte:
                pieces += [source[done:start], stand_ins[start][1]]
                done = stand_ins[start][0]
        pieces += [source[done : part.end_byte], b"\n"]
    return b"".join(pieces)


def _hash(tokens: list[bytes]) -> str:
    return hashlib.sha256(SEPARATOR.join(tokens)).hexdigest()
