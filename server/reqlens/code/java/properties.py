"""Which properties of the configuration a member reads."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from reqlens.code.configuration import placeholders
from reqlens.code.java.anatomy import Anatomy, JavaType, Member
from reqlens.code.java.shapes import Shape
from reqlens.code.java.uses import Invocation

# Of Spring, Quarkus and Micronaut. The first bind a type's members to the keys below a prefix.
_BIND_A_PREFIX = ("ConfigurationProperties", "ConfigMapping")
_NAME_A_KEY = ("ConditionalOnProperty", "ConfigProperty", "Property")
_KEY_ARGUMENTS = ("value", "name", "prefix")
_HEADS = ("header", "contents")
_DOTTED_LITERAL = re.compile(r'"([a-zA-Z][\w-]*(?:\.[\w-]+)+)"')
_LITERAL_OR_CONSTANT = re.compile(r'"([^"]*)"|([\w.$]+)')

# The value of a constant as a file writes it, if that can be told.
Constants = Callable[[str, str], str | None]


def keys_read_by(
    member: Member, shape: Shape, invocations: list[Invocation], constants: Constants
) -> list[str]:
    """A key stands for all that is below it too."""
    owner = member.owner

    def below(bound: JavaType, name: str) -> list[str]:
        declarations = [bound.entry.node] if bound.entry else []
        prefixes = _named_by(declarations, bound.file, _BIND_A_PREFIX, constants)
        return [f"{each}.{name}" for each in prefixes]

    found = placeholders(_text(shape))
    if member.kind == "header" and owner.entry:
        # Of a class or a record, only the fields and components that are read count.
        annotations = _NAME_A_KEY + (_BIND_A_PREFIX if owner.entry.kind == "interface" else ())
        found += _named_by([owner.entry.node], owner.file, annotations, constants)
    elif member.kind in ("field", "method", "constructor"):
        parameters = member.nodes[0].child_by_field_name("parameters")
        annotated = [member.nodes[0], *(parameters.named_children if parameters else ())]
        found += _named_by(annotated, owner.file, _NAME_A_KEY + _BIND_A_PREFIX, constants)
        names = _components(owner).intersection(_text(shape).split())
        for name in [member.simple_name] if member.kind == "field" else sorted(names):
            found += below(owner, name)
    for call in invocations:
        if call.method in _components(call.receiver):
            found += below(call.receiver, call.method)
    return found


def dotted_literals(member: Member, shape: Shape) -> list[str]:
    """Any of them may be handed to `Environment.getProperty`."""
    return _DOTTED_LITERAL.findall(_text(shape)) if member.kind not in _HEADS else []


def _text(shape: Shape) -> str:
    return b" ".join(shape.tokens).decode(errors="replace")


def _components(record: JavaType) -> set[str]:
    parameters = record.entry and record.entry.node.child_by_field_name("parameters")
    listed = parameters.named_children if parameters else ()
    return {record.file.text(name) for each in listed if (name := each.child_by_field_name("name"))}


def _named_by(
    declarations: list[Node], file: Anatomy, annotations: tuple[str, ...], constants: Constants
) -> Iterator[str]:
    for each in declarations:
        for name, annotation in file.annotations(each).items():
            if name in annotations:
                yield from _keys_in(annotation, file, constants)


def _keys_in(annotation: Node, file: Anatomy, constants: Constants) -> list[str]:
    arguments = annotation.child_by_field_name("arguments")
    given: dict[str, list[str]] = {}
    for each in arguments.named_children if arguments else ():
        key, value = each.child_by_field_name("key"), each.child_by_field_name("value")
        name = file.text(key) if key else "value"
        if name in _KEY_ARGUMENTS and not each.is_extra:
            words = _LITERAL_OR_CONSTANT.findall(file.text(value or each))
            values = (constants(named, file.path) if named else literal for literal, named in words)
            given[name] = [one.rstrip(".") for one in values if one]
    prefixes = given.pop("prefix", [])
    names = [name for each in given.values() for name in each]
    return [".".join([*prefixes[:1], name]) for name in names] or prefixes
