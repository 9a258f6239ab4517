"""An OpenFastTrace tag such as `[dsn->req~a~1>>impl]` is an item too, and needs coverage itself."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from reqlens.base.problems import Finding
from reqlens.code.codebase import Codebase
from reqlens.code.model import Marker
from reqlens.links.files import is_sample, uses_openfasttrace
from reqlens.requirements.model import Requirement, RequirementSet


def tag_items(codebase: Codebase, requirements: RequirementSet) -> list[Requirement]:
    items = []
    for path in codebase.marked_paths if uses_openfasttrace(requirements) else ():
        for marker in codebase.files[path].markers:
            if marker.needs and not is_sample(path):
                items.append(_item(path, marker))
    return items


def with_items(requirements: RequirementSet, items: Sequence[Requirement]) -> RequirementSet:
    if not items:
        return requirements
    by_id = dict(requirements.by_id)
    problems = list(requirements.problems)
    for item in items:
        first = by_id.setdefault(item.id, item)
        if (first.path, first.line) != (item.path, item.line):
            message = f"the id {item.id} is already used at {first.path}:{first.line}; name the tag"
            problems.append(
                Finding(item.path, item.line, "duplicate-id", message, "error", item.id)
            )
        elif first is not item:
            # One tag can cover several items.
            by_id[item.id] = replace(first, parents=first.parents + item.parents)
    return dataclasses.replace(requirements, requirements=list(by_id.values()), problems=problems)


def _item(path: str, marker: Marker) -> Requirement:
    """Without a name of its own it takes that of the item that it covers."""
    parent = marker.requirement.rpartition("~")[0]
    name, _, revision = marker.own_id.partition("~")
    return Requirement(
        id=f"{marker.role}~{name or parent.partition('~')[2]}",
        title="",
        text="",
        path=path,
        line=marker.at.line,
        parents=(parent,),
        revision=int(revision[:9] or 0),
        kind=marker.role,
        needs=marker.needs,
    )
