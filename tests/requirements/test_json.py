import json

import pytest

from requirements.results import contents, fields, only_message, problems


def pretty(value):
    return json.dumps(value, indent=1)


def test_json_lines_are_taken_as_they_are(read):
    found = read(
        {
            "a.jsonl": """
        {"id": " any id ", "title": "", "text": "<b>List<String></b>\\u2028x\\n"}

        {"id": 1.10, "title": "Title", "text": null}
        {"id": "bare"}
    """
        }
    )
    assert contents(found) == [
        (" any id ", "", "<b>List<String></b>\u2028x\n"),
        ("1.10", "Title", ""),
        ("bare", "", ""),
    ]
    assert fields(found, "line") == [1, 3, 4]


def test_bad_json_lines_are_reported(read):
    found = read({"a.jsonl": '{"id": "a", "text": "\\ud83d"}\n{"id": \n{"text": "b"}\n7\n'})
    assert fields(found, "id", "text") == [("a", "?")]
    assert [(line, code) for _, line, code in problems(found)] == [
        (2, "malformed-row"),
        (3, "missing-id"),
        (4, "malformed-row"),
    ]


def test_plain_json_records(read):
    found = read({"a.json": pretty({"requirements": [{"id": "R1", "description": "Lock it"}]})})
    assert contents(found) == [("R1", "", "Lock it")]
    assert fields(found, "line", "last_line") == [(3, 6)]


def issue(key, **fields):
    return {"key": key, "fields": {"summary": "Title", **fields}}


def test_jira(read):
    words = [{"type": "text", "text": "Lock "}, {"type": "text", "text": "it"}]
    tree = {"type": "doc", "content": [{"type": "paragraph", "content": words}] * 2}
    issues = [
        issue("A-1", description="h1. Goal\r\n{{lock}} _it_", status={"name": "Open"}),
        issue("A-2", description=tree, parent={"key": "A-1"}, issuetype={"name": "Story"}),
        issue("A-3", description=None),
    ]
    found = read({"a.json": pretty({"total": 3, "issues": issues})})
    assert [row[2] for row in contents(found)] == ["Goal\nlock it", "Lock it\nLock it", ""]
    assert fields(found, "status", "kind", "parents")[:2] == [
        ("Open", "", ()),
        ("", "Story", ("A-1",)),
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [({"total": 2}, {"total": 2}), ({"nextPageToken": "x"}, {"isLast": True})],
)
def test_a_jira_export_is_partial_until_all_pages_are_there(read, first, second):
    pages = {"1.json": pretty({**first, "issues": [issue("A-1")]})}
    assert problems(read(pages)) == [("1.json", None, "partial-export")]
    pages["2.json"] = pretty({**second, "issues": [issue("A-2")]})
    assert len(contents(read(pages))) == 2


def test_github(read):
    first = [
        {"id": 900, "number": 12, "title": "Lockout", "body": "**Lock** it", "state": "OPEN"},
        {"number": 13, "title": "A change", "pull_request": {}},
    ]
    second = [{"number": 14, "title": "No", "body": None, "state_reason": "not_planned"}]
    found = read({"a.json": pretty(first) + pretty(second)})
    assert contents(found) == [("12", "Lockout", "Lock it"), ("14", "No", "")]
    assert fields(found, "status", "expects_code") == [("open", True), ("", False)]
    assert found.cited_as("#12") == [found.by_id["12"]]


def test_a_github_export_of_one_full_page_is_reported(read):
    issues = [{"number": number, "title": "Title"} for number in range(1, 31)]
    assert "after 30 issues" in only_message(read({"a.json": pretty(issues)}))


def test_sphinx_needs(read):
    needs = {
        "S_1": {"id": "S_1", "title": "Safety", "is_external": True},
        "R_1": {
            "id": "R_1",
            "title": "Lockout",
            "content": "**Lock** ``it``, see :need:`S_1`",
            "links": ["S_1[open]"],
            "blocks": ["T_1"],
            "links_back": ["T_1"],
            "docname": "auth",
            "lineno": 12,
        },
        "T_1": {"id": "T_1", "title": "Try", "type": "test"},
    }
    schema = {"properties": {"doctype": {"default": ".rst"}}}
    versions = {"old": {"needs": {}}, "": {"needs": needs, "needs_schema": schema}}
    found = read({"needs.json": pretty({"current_version": "", "versions": versions})})
    assert contents(found)[1] == ("R_1", "Lockout", "Lock it, see S_1")
    assert fields(found, "parents", "place", "expects_code") == [
        ((), "", False),
        (("S_1",), "auth.rst, line 12", True),
        ((), "", False),
    ]


def test_trackers_as_json_lines(read):
    done = {"summary": "Fees", "status": {"name": "Done"}, "resolution": {"name": "Won't Do"}}
    jira = [{"key": "A-1", "fields": {"summary": "Lock"}}, {"key": "A-2", "fields": done}]
    github = [
        {"id": 901, "number": 1, "title": "Lock", "body": "At **once**"},
        {"id": 902, "number": 2, "title": "A change", "body": "", "pull_request": {}},
    ]
    files = {"a.jsonl": jira, "b.jsonl": github}
    found = read({name: "\n".join(map(json.dumps, records)) for name, records in files.items()})
    assert contents(found) == [("A-1", "Lock", ""), ("A-2", "Fees", ""), ("1", "Lock", "At once")]
    assert fields(found, "line", "expects_code") == [(1, True), (2, False), (1, True)]


def test_a_page_of_a_github_search(read):
    page = {"total_count": 3, "items": [{"number": 1, "title": "Lock"}]}
    assert "holds 1 of 3 issues" in only_message(read({"a.json": json.dumps(page)}))
