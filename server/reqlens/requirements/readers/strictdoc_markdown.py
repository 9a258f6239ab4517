"""StrictDoc's Markdown form: a heading, then fields such as `**UID**: REQ-1`."""

import re
from collections.abc import Sequence

from reqlens.requirements.blocks import Block, text_of
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers.strictdoc import Node, read_nodes
from reqlens.requirements.source import Source

MARK = re.compile(r"^\*\*[UM]ID\*\*:", re.MULTILINE)

_FIELD = re.compile(r"^(\w+):[ \t]*(.*)", re.MULTILINE)
_TEXT_FIELD = re.compile(r"^Statement:\s*")


def read_blocks(source: Source, blocks: Sequence[Block]) -> list[Requirement]:
    nodes = []
    starts = [index for index, block in enumerate(blocks) if block.kind == "heading"]
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        heading, *body = blocks[start:end]
        fields = _fields(body[0]) if body else {}
        # The first level is the document's own title.
        if heading.depth > 1 and fields.keys() & {"UID", "MID"}:
            tag = fields.get("TYPE", "REQUIREMENT")
            node = Node(tag, heading.line or 1, body[-1].last_line or 1, fields)
            _fill(node, heading.text, body[1:])
            nodes += [node] if node.fields["STATEMENT"] else []
    return read_nodes(source, nodes, str)


def _fill(node: Node, title: str, body: Sequence[Block]) -> None:
    prose: list[Block] = []
    for block in body:
        if "RELATIONS" in node.fields and block.kind == "item" and not prose:
            node.relations.append(_fields(block))
        else:
            prose.append(block._replace(text=_TEXT_FIELD.sub("", block.text)))
    node.fields.setdefault("TITLE", title)
    node.add("STATEMENT", text_of(prose))


def _fields(block: Block) -> dict[str, str]:
    return {name.upper(): value.strip(" \\") for name, value in _FIELD.findall(block.text)}
