"""StrictDoc's own format, and what its Markdown form shares with it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from reqlens.requirements.columns import is_prose
from reqlens.requirements.file import RequirementFile
from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.markup import html_to_text, rst_to_text
from reqlens.requirements.model import CodeReference, Requirement
from reqlens.requirements.needs import is_test_type

_TAG = re.compile(r"\[\[?(/?[A-Z][A-Z_\d]*)\]\]?")
_FIELD = re.compile(r"(- |  )?([A-Z][A-Za-z_\d-]*):\s*(.*)")
_NOT_REQUIREMENTS = frozenset({"DOCUMENT", "GRAMMAR", "TEXT", "SECTION", "DOCUMENT_FROM_FILE"})
_TEXT_FIELDS = ("STATEMENT", "DESCRIPTION", "CONTENT", "RATIONALE", "COMMENT")
_KNOWN_FIELDS = frozenset({*_TEXT_FIELDS, "TITLE", "UID", "MID", "STATUS", "TAGS", "RELATIONS"})


@dataclass
class Node:
    tag: str
    line: int
    last_line: int
    fields: dict[str, str] = field(default_factory=dict)
    relations: list[dict[str, str]] = field(default_factory=list)

    def add(self, name: str, value: str) -> None:
        # `COMMENT` can repeat.
        self.fields[name] = f"{self.fields.get(name, '')}\n{value}".strip()


def read(file: RequirementFile) -> list[Requirement]:
    nodes = _nodes(file.text)
    is_html = any(node.fields.get("MARKUP") == "HTML" for node in nodes[:1])
    requirements = read_nodes(file, nodes, html_to_text if is_html else rst_to_text)
    for node in nodes:
        if node.tag == "DOCUMENT_FROM_FILE":
            requirements += file.include(file.disk_path.parent / node.fields.get("FILE", ""), read)
    return requirements


def read_nodes(
    file: RequirementFile, nodes: Iterable[Node], to_plain_text: Callable[[str], str]
) -> list[Requirement]:
    requirements = []
    for node in nodes:
        fields = node.fields
        texts = [to_plain_text(fields[name]) for name in _TEXT_FIELDS if name in fields]
        more = (value for name, value in fields.items() if name not in _KNOWN_FIELDS)
        texts += [to_plain_text(value) for value in more if is_prose(value)]
        if node.tag in _NOT_REQUIREMENTS or not (texts or "TITLE" in fields):
            continue
        if not (identifier := fields.get("UID") or fields.get("MID")):
            # StrictDoc allows it.
            file.report_missing_id(node.line, fields.get("TITLE") or texts[0], "warning")
            continue
        by_type: dict[str, list[dict[str, str]]] = {"Parent": [], "Child": [], "File": []}
        for relation in node.relations:
            by_type.setdefault(relation.get("TYPE", ""), []).append(relation)
        for relation in by_type["Child"]:
            file.amend(node.line, _cited_id(relation), partial(_adopt, parent=identifier))
        requirements.append(
            Requirement(
                id=identifier,
                title=fields.get("TITLE", ""),
                text="\n\n".join(texts),
                path=file.path,
                line=node.line,
                last_line=node.last_line,
                parents=tuple(map(_cited_id, by_type["Parent"])),
                status=fields.get("STATUS", ""),
                kind=node.tag,
                expects_code=not is_test_type(node.tag),
                aliases=(fields["MID"],) if "UID" in fields and "MID" in fields else (),
                references=tuple(map(_reference, by_type["File"])),
            )
        )
    return requirements


def _nodes(text: str) -> list[Node]:
    nodes: list[Node] = []
    lines = enumerate(map(str.rstrip, text.split("\n")), 1)
    for number, line in lines:
        if tag := _TAG.fullmatch(line):
            nodes.append(Node(tag[1], number, number))
        elif nodes and (match := _FIELD.fullmatch(line)):
            indent, name, value = match.groups()
            node = nodes[-1]
            node.last_line = number
            if value == ">>>":
                node.last_line, value = _block(lines, number)
            if indent == "- ":
                node.relations.append({})
            if indent and node.relations:
                node.relations[-1][name] = value
            else:
                node.add(name, value)
    return nodes


def _block(lines: Iterator[tuple[int, str]], start: int) -> tuple[int, str]:
    content: list[str] = []
    for number, line in lines:
        if line == "<<<":
            return number, "\n".join(content)
        content.append(line)
    raise UnreadableError("no line with <<< closes the text that starts here", start)


def _cited_id(relation: Mapping[str, str]) -> str:
    return relation.get("VALUE") or relation.get("ID", "")


def _reference(relation: Mapping[str, str]) -> CodeReference:
    line = re.match(r"\d{1,9}", relation.get("LINE_RANGE") or relation.get("LINES", ""))
    name = relation.get("FUNCTION") or relation.get("CLASS") or relation.get("ID", "")
    return CodeReference(
        path=(relation.get("VALUE") or relation.get("PATH", "")).replace("\\", "/"),
        line=int(line[0]) if line else None,
        keyword=name.partition("(")[0].rpartition(".")[2],
    )


def _adopt(child: Requirement, parent: str) -> Requirement:
    return replace(child, parents=(*child.parents, parent))
