"""The annotations of a file's declarations, with the texts that they are given."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from reqlens.code.java.grammar import syntax_tree
from reqlens.code.java.outline import outline, package_of, text_of

# By an annotation's simple name, then by its element. None for a value that is no plain text.
Annotations = dict[str, dict[str, str | None]]

_ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "s": " ", "\n": ""}


def read_annotations(text: str) -> dict[str, Annotations]:
    """By the declaration's full name."""
    root = syntax_tree(text.encode(errors="replace"))
    return {each.full_name: dict(_on(each.node)) for each in outline(root, package_of(root))}


def _on(declaration: Node) -> Iterator[tuple[str, dict[str, str | None]]]:
    modifiers = (each for each in declaration.children if each.type == "modifiers")
    for node in (each for listed in modifiers for each in listed.named_children):
        if name := node.child_by_field_name("name"):
            arguments = node.child_by_field_name("arguments")
            elements = {}
            for each in arguments.named_children if arguments else ():
                if key := each.child_by_field_name("key"):
                    elements[text_of(key)] = _text_in(each.child_by_field_name("value"))
                elif not each.is_extra:
                    elements["value"] = _text_in(each)
            yield text_of(name).rpartition(".")[2], elements


def _text_in(value: Node | None) -> str | None:
    texts = []
    while value and value.type == "binary_expression":
        texts.append(_literal(value.child_by_field_name("right")))
        value = value.child_by_field_name("left")
    texts.append(_literal(value))
    return None if None in texts else "".join(filter(None, reversed(texts)))


def _literal(node: Node | None) -> str | None:
    if not node or node.type != "string_literal":
        return None
    written = text_of(node)
    quotes = 3 if written.startswith('"""') else 1
    text = _ESCAPE.sub(
        lambda each: chr(int(each[1], 16)) if each[1] else _ESCAPED.get(each[2], each[2]),
        written[quotes:-quotes],
    )
    # Java writes a character beyond 16 bits as two escapes.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
