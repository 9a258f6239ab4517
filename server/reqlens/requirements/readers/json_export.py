"""JSON files, told apart by their shape."""

from reqlens.requirements.file import RequirementFile
from reqlens.requirements.json_tree import JsonValue, as_text, parse_json
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers import github, jira, sphinx_needs
from reqlens.requirements.records import Record, read_records

_LIST_KEYS = ("issues", "requirements", "items")


def read(file: RequirementFile) -> list[Requirement]:
    documents = parse_json(file.exact_text)
    if documents and _has(documents[0], "versions"):
        return sphinx_needs.read_needs(file, documents[0])
    return read_documents(file, documents)


def read_documents(file: RequirementFile, documents: list[JsonValue]) -> list[Requirement]:
    entries = [entry for document in documents for entry in _entries(file, document)]
    if any(_has(entry, "fields") and _has(entry, "key") for entry in entries):
        return jira.read_issues(file, entries)
    if any(_has(entry, "number") and _has(entry, "title") for entry in entries):
        totals = [each.value["total_count"] for each in documents if _has(each, "total_count")]
        return github.read_issues(file, entries, as_text(totals[0]) if totals else "")
    return read_records(file, [Record(e.value, e.line, e.last_line) for e in entries])


def _entries(file: RequirementFile, document: JsonValue) -> list[JsonValue]:
    """The records in a page, in a list, or in a list of pages."""
    if isinstance(document.value, list):
        return [entry for item in document.items() for entry in _entries(file, item)]
    for key in _LIST_KEYS:
        if _has(document, key) and isinstance(document.value[key], list):
            if key == "issues":
                jira.note_page(file, document.value)
            return document.get(key).items()
    return [document]


def _has(document: JsonValue, key: str) -> bool:
    return isinstance(document.value, dict) and key in document.value
