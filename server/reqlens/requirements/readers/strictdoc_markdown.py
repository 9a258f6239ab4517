"""StrictDoc's Markdown form: a heading, then fields such as `**UID**: REQ-1`."""

import re
from collections.abc import Sequence

from reqlens.requirements.documents.blocks import DocumentBlock, text_of
from reqlens.requirements.file import RequirementFile
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers.strictdoc import Node, read_nodes

_FIELD = re.compile(r"^(\w[\w-]*):[ \t]*(.*)", re.MULTILINE)
_TEXT_FIELD = re.compile(r"^Statement:\s*")


def read_blocks(file: RequirementFile, blocks: Sequence[DocumentBlock]) -> list[Requirement]:
    nodes = []
    starts = [index for index, block in enumerate(blocks) if block.kind == "heading"]
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        heading, *body = blocks[start:end]
        fields = _fields(body[0]) if body else {}
        # The topmost heading is the document's own title.
        if heading.depth > 1 and fields.keys() & {"UID", "MID"}:
            tag = fields.get("TYPE", "REQUIREMENT")
            node = Node(tag, heading.line or 1, body[-1].last_line or 1, fields)
            _fill(node, heading.text, body[1:])
            if node.fields["STATEMENT"]:
                nodes.append(node)
    return read_nodes(file, nodes, str)


def _fill(node: Node, title: str, body: Sequence[DocumentBlock]) -> None:
    prose: list[DocumentBlock] = []
    for block in body:
        if "RELATIONS" in node.fields and block.kind == "item" and not prose:
            node.relations.append(_fields(block))
        else:
            prose.append(block._replace(text=_TEXT_FIELD.sub("", block.text)))
    node.fields.setdefault("TITLE", title)
    node.add("STATEMENT", text_of(prose))


def _fields(block: DocumentBlock) -> dict[str, str]:
    return {name.upper(): value.strip(" \\") for name, value in _FIELD.findall(block.text)}
