"""The JSON that Jira's search gives."""

from collections.abc import Mapping, Sequence
from typing import Any

from reqlens.requirements.columns import text_names
from reqlens.requirements.file import RequirementFile
from reqlens.requirements.json_tree import JsonValue, as_text
from reqlens.requirements.markup import jira_wiki_to_text, tidy
from reqlens.requirements.model import Requirement
from reqlens.requirements.statuses import status_after

_INLINE_NODES = frozenset({"text", "mention", "emoji", "inlineCard", "status", "date"})


def note_page(file: RequirementFile, page: Mapping[str, Any]) -> None:
    total = as_text(page.get("total"))
    is_last = page.get("isLast", not page.get("nextPageToken"))
    file.note_page(len(page["issues"]), int(total) if total.isdecimal() else None, is_last)


def read_issues(file: RequirementFile, issues: Sequence[JsonValue]) -> list[Requirement]:
    requirements = []
    for issue in issues:
        fields = _field(issue.value, "fields")
        title = as_text(_field(fields, "summary")).strip()
        if not (key := as_text(_field(issue.value, "key")).strip()):
            file.report_missing_id(issue.line, title)
            continue
        names = text_names(file.settings.columns)
        texts = [_field(fields, name) for name in names if _field(fields, name)]
        parent = as_text(_field(_field(fields, "parent") or _field(fields, "epic"), "key"))
        requirements.append(
            Requirement(
                id=key,
                title=title,
                text="\n\n".join(map(_plain, texts or [_field(fields, "description")])),
                path=file.path,
                line=issue.line,
                last_line=issue.last_line,
                parents=(parent,) if parent else (),
                status=status_after(
                    as_text(_field(fields, "status")), as_text(_field(fields, "resolution"))
                ),
                kind=as_text(_field(fields, "issuetype")),
            )
        )
    return requirements


def _field(record: object, name: str) -> object:
    return record.get(name) if isinstance(record, dict) else None


def _plain(text: object) -> str:
    """Version 2 of the API gives wiki markup, and version 3 a document tree."""
    return tidy(_tree_text(text)) if isinstance(text, dict) else jira_wiki_to_text(as_text(text))


def _tree_text(node: object) -> str:
    attributes, children = _field(node, "attrs"), _field(node, "content")
    own = _field(node, "text") or _field(attributes, "text") or _field(attributes, "url")
    inner = "".join(map(_tree_text, children)) if isinstance(children, list) else ""
    kind = as_text(_field(node, "type"))
    marks = _field(node, "marks")
    if isinstance(marks, list) and any(_field(mark, "type") == "strike" for mark in marks):
        own = f"~~{as_text(own)}~~"
    start = "- " if kind == "listItem" else ""
    return start + as_text(own) + inner + ("" if kind in _INLINE_NODES else "\n")
