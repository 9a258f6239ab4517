"""The `needs.json` that Sphinx-Needs builds."""

import re
from collections.abc import Mapping
from typing import Any

from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.json_tree import JsonValue, as_text
from reqlens.requirements.markup import rst_to_text
from reqlens.requirements.model import Requirement
from reqlens.requirements.needs import PARENT_FIELD, is_test_type


def read_needs(file: RequirementFile, document: JsonValue) -> list[Requirement]:
    versions = document.get("versions")
    names = list(versions.value) if isinstance(versions.value, dict) else []
    current = as_text(document.value.get("current_version"))
    if current not in names and len(names) != 1:
        raise NoRequirementsError(
            f'its `current_version`, "{current}", is not among its `versions`'
        )
    version = versions.get(current if current in names else names[0])
    schema = version.get("needs_schema").get("properties").value or {}
    defaults = {name: field["default"] for name, field in schema.items() if field.get("default")}
    requirements = []
    for need in version.get("needs").items():
        fields = {**defaults, **need.value}
        if fields.get("id"):
            requirements.append(_requirement(file, need, fields))
        else:
            file.report_missing_id(need.line, as_text(fields.get("title")))
    return requirements


def _requirement(file: RequirementFile, need: JsonValue, fields: Mapping[str, Any]) -> Requirement:
    identifier = as_text(fields["id"])
    kind = as_text(fields.get("type"))
    content = as_text(fields.get("content") or fields.get("description"))
    named = file.settings.columns.parent
    link_fields = [named] if named in fields else filter(PARENT_FIELD.fullmatch, fields)
    links = "\n".join(as_text(fields[name]) for name in link_fields)
    place = as_text(fields.get("docname"))
    if place and fields.get("lineno"):
        place += f"{as_text(fields.get('doctype'))}, line {as_text(fields['lineno'])}"
    return Requirement(
        id=identifier,
        title=as_text(fields.get("full_title") or fields.get("title")),
        text=_plain(content, as_text(fields.get("doctype"))),
        path=file.path,
        line=need.line,
        last_line=need.last_line,
        place=place,
        # A link can carry a condition in brackets.
        parents=tuple(re.findall(r"^[^\[\n]+", links, re.MULTILINE)),
        status=as_text(fields.get("status")),
        kind=kind,
        expects_code=not fields.get("is_external") and not is_test_type(kind),
        aliases=tuple(f"{identifier}.{part}" for part in fields.get("parts") or ()),
    )


def _plain(content: str, suffix: str) -> str:
    if suffix != ".md":
        return rst_to_text(content)
    from reqlens.requirements.documents.markdown import markdown_to_text

    return markdown_to_text(content)
