"""Gherkin features. A tag that is an id names a requirement; so does a scenario without one."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from gherkin.errors import CompositeParserException, ParserException
from gherkin.parser import Parser
from msgspec.structs import replace

from reqlens.requirements.file import RequirementFile
from reqlens.requirements.ids import IdFinder, slug
from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.markup import tidy
from reqlens.requirements.model import Requirement

_Node = Mapping[str, Any]


def read(file: RequirementFile) -> Iterator[Requirement]:
    try:
        feature = Parser().parse(file.text).get("feature")
    except (CompositeParserException, ParserException) as failure:
        error = failure.errors[0] if isinstance(failure, CompositeParserException) else failure
        cause = str(error).partition("): ")[2].replace("#", "")
        raise UnreadableError(f"it is not Gherkin: {cause}", error.location["line"]) from failure
    if feature:
        finder = IdFinder(file.settings.id_pattern)
        found = list(_walk(file, finder, "feature", feature, (), []))
        uses = Counter(requirement.id for requirement, _ in found if not requirement.is_example)
        for requirement, rule in found:
            # Two rules may each have a scenario of one name.
            if rule and uses[requirement.id] > 1:
                stem, _, name = requirement.id.partition("/")
                aliases = (requirement.id,)
                requirement = replace(requirement, id=f"{stem}/{rule}/{name}", aliases=aliases)
            yield requirement


def _walk(
    file: RequirementFile,
    finder: IdFinder,
    kind: str,
    node: _Node,
    above: tuple[str, ...],
    outer: Sequence[_Node],
) -> Iterator[tuple[Requirement, str]]:
    """Each with the name of its rule. `outer` has the feature and the rule that a node is in."""
    backgrounds = [
        text
        for holder in outer
        # A background comes first.
        for child in holder["children"][:1]
        if "background" in child
        for _, text in _lines(child["background"])
    ]
    tags = [
        tag["name"][1:].rpartition(":")[2]
        for holder in (node, *node.get("examples", ()))
        for tag in holder["tags"]
    ]
    ids = tuple(dict.fromkeys(filter(finder.is_certain, tags)))
    line = node["location"]["line"]
    names = list(ids)
    if not ids and not above and kind == "scenario":
        first_step = "".join(step["text"] for step in node["steps"][:1])
        if name := slug(node["name"] or first_step):
            names = [f"{file.disk_path.stem}/{name}"]
        else:
            file.report_missing_id(line, node["keyword"])
    for name in names:
        lines = list(_lines(node))
        requirement = Requirement(
            id=name,
            title=node["name"],
            text=tidy("\n".join([*backgrounds, *(text for _, text in lines)])),
            path=file.path,
            line=line,
            last_line=max(number for number, _ in lines),
            parents=above,
            kind=kind.capitalize(),
            scope="" if ids else f"{PurePath(file.path).parent.name}/",
            is_example=bool(ids),
            is_unstable=not ids,
        )
        yield requirement, slug(outer[1]["name"]) if len(outer) > 1 else ""
    for child_kind, child in _children(node):
        if child_kind != "background":
            yield from _walk(file, finder, child_kind, child, ids or above, [*outer, node])


def _children(node: _Node) -> list[tuple[str, _Node]]:
    return [pair for child in node.get("children", ()) for pair in child.items()]


def _lines(node: _Node) -> Iterator[tuple[int, str]]:
    """All that stands under a node, with line numbers."""
    yield node["location"]["line"], node["description"]
    for step in node.get("steps", ()):
        yield step["location"]["line"], step["keyword"] + step["text"]
        if block := step.get("docString"):
            yield block["location"]["line"] + block["content"].count("\n") + 2, block["content"]
        yield from map(_row, step.get("dataTable", {}).get("rows", ()))
    for examples in node.get("examples", ()):
        if header := examples.get("tableHeader"):
            yield _row(header)
        yield from map(_row, examples["tableBody"])
    for _, child in _children(node):
        yield child["location"]["line"], child["name"]
        yield from _lines(child)


def _row(row: _Node) -> tuple[int, str]:
    return row["location"]["line"], " | ".join(cell["value"] for cell in row["cells"])
