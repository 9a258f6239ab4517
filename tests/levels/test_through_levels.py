"""From a business need down to the code and back, in a workspace and in the editor."""

import json

import pytest

from reqlens.engine import children
from reqlens.engine.reader import SourceReader
from reqlens.engine.workspace import Workspace
from reqlens.links.ledger import read_ledger
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers
from support.client import Client
from support.projects import edit, place_of, write

NEEDS, SYSTEM, JAVA = "needs.md", "system.csv", "Bank.java"
FILES = {
    "reqlens.toml": f'requirements = ["{NEEDS}", "{SYSTEM}"]\nlevels = ["BR-*", "SR-*", "SW-*"]',
    NEEDS: """
        ## BR-1: Keep *trust*

        Members must feel safe.

        ## BR-2: Charge fines for overdue books

        Overdue books cost the borrower a daily fine.

        ## BR-3: Sell coffee
        """,
    SYSTEM: """
        id,title,parent
        SR-1,Stop guessing,BR-1
        SR-2,Charge the borrower a daily fine for overdue books,
        SW-1,Lockout,SR-1
        """,
    JAVA: """
        class Bank {
            // @req SW-1
            boolean lock(int failures) { return failures >= 5; }
            int dailyFine(Book overdueBook, int days) { return days > 0 ? days * 10 : 0; }
        }
        """,
}


@pytest.fixture
def root(tmp_path):
    return write(tmp_path / "bank", FILES)


@pytest.fixture
def listed(command, root):
    def run(*arguments):
        status, out, _ = command(*arguments, "--root", root, "--format=jsonl")
        assert status == 0
        return [json.loads(line) for line in out.splitlines()]

    return run


def act(client, path, line, title):
    chosen = client.actions(path, line)[title]["command"]
    assert client.command(chosen["command"].removeprefix("reqlens."), **chosen["arguments"][0])
    client.ready()


def test_code_is_found_through_children(listed, command, root):
    first = listed("search", "BR-1")[0]
    assert (first["method"], first["status"], first["score"]) == ("Bank#lock(int)", "confirmed", 1)
    assert first["reasons"][0] == "through SR-1 → SW-1"
    command("reject", "BR-1", "Bank#lock", "--root", root)
    assert "Bank#lock(int)" not in [row["method"] for row in listed("search", "BR-1")]


def test_trace_misses_code_only_where_no_child_takes_it(command, root):
    edit(root / "reqlens.toml", "levels", "suggestions.cutoff = 1\nlevels")
    assert command("trace", "--root", root).err == "reqlens: no code found for BR-2, BR-3, SR-2\n"


def test_a_suggested_child_confirms_no_code_for_its_parent(listed, command, root):
    command("confirm", "SR-2", "Bank#lock", "--root", root)
    [row] = [row for row in listed("search", "BR-2") if row["method"] == "Bank#lock(int)"]
    assert (row["status"], row["reasons"][0]) == ("suggested", "through SR-2 (suggested)")
    assert row["score"] < 1


def test_a_rejected_child_is_not_suggested_again(listed, command, root):
    def links():
        rows = listed("trace", "--level=requirement")
        return [(row["requirement"], row["target"], row["status"]) for row in rows]

    assert {("BR-1", "SR-1", "confirmed"), ("BR-2", "SR-2", "suggested")} <= set(links())
    command("reject", "BR-2", "SR-2", "--root", root)
    assert ("BR-2", "SR-2") not in [link[:2] for link in links()]


def test_a_level_is_ranked_again_only_when_its_words_change(root, monkeypatch):
    ranked, suggest = [], children.suggest_children

    def counting(upper, lower, *others):
        ranked.append(lower[0].id)
        return suggest(upper, lower, *others)

    monkeypatch.setattr(children, "suggest_children", counting)
    workspace = Workspace(SourceReader(root, [], Cache(None), Workers()))
    for path, old, new, expected in [
        (JAVA, "5", "6", ["SR-1", "SW-1"]),
        (JAVA, "6", "7", []),
        (NEEDS, "coffee", "tea", ["SR-1"]),
    ]:
        edit(root / path, old, new)
        workspace.reader.touch(path)
        ranked.clear()
        workspace.settle()
        assert ranked == expected


def test_the_editor_shows_the_chain_and_the_gaps_and_decides(root):
    with Client(root) as client:
        client.ready()
        place = place_of((root / JAVA).read_text(), "lock(")
        card = client.at("textDocument/hover", JAVA, *place)["contents"]["value"]
        assert "**Refines** SR-1: Stop guessing → BR-1: Keep trust" in card
        assert {"Refined by SR-1", "Nothing refines this; perhaps SR-2 (suggested)"} <= {
            *client.titles(NEEDS)
        }
        assert "Refines BR-1" in client.titles(SYSTEM)
        assert [each[:4] for each in client.flagged(NEEDS, "unrefined")] == ["BR-2", "BR-3"]
        assert client.flagged(SYSTEM, "unasked") == [
            "SR-2 was asked for by no higher-level requirement"
        ]
        [found] = client.at(
            "textDocument/references", NEEDS, 0, 0, context={"includeDeclaration": False}
        )[:1]
        assert found["uri"] == client.uri(JAVA)

        [row] = [
            r
            for r in client.command("listReview")
            if (r["requirement"], r["name"]) == ("BR-2", "SR-2")
        ]
        assert (row["uri"], row["range"]["start"]["line"]) == (client.uri(SYSTEM), 2)
        client.open(SYSTEM, (root / SYSTEM).read_text() + "SR-3,Unsaved,\n")
        assert client.command("listUnsaved", **row) == [client.uri(SYSTEM)]
        client.close(SYSTEM)
        assert client.command("confirm", **row) is True
        client.ready()
        assert "Refined by SR-2" in client.titles(NEEDS)
        assert client.flagged(SYSTEM, "unasked") == []

        edit(root / NEEDS, "daily", "weekly")
        client.eventually(lambda: client.flagged(SYSTEM, "suspect"))
        assert client.flagged(SYSTEM, "suspect") == [
            "The link from BR-2 to SR-2 is suspect: the parent changed"
        ]
        act(client, SYSTEM, 2, "Confirm BR-2 as its parent again")
        assert client.flagged(SYSTEM, "suspect") == []
        act(client, NEEDS, 4, "Undo the confirmation of SR-2 as its child")
        act(client, NEEDS, 4, "Reject SR-2 as its child")
        assert "Undo the rejection of BR-2 as its parent" in client.actions(SYSTEM, 2)


def test_a_child_outside_the_folder_can_be_decided(root):
    (root / SYSTEM).rename(root.parent / SYSTEM)
    edit(root / "reqlens.toml", SYSTEM, f"../{SYSTEM}")
    with Client(root) as client:
        client.ready()
        [need] = [each for each in client.command("listRequirements") if each["id"] == "BR-2"]
        [row] = [each for each in need["links"] if each["name"] == "SR-2"]
        assert client.command("confirm", **row) is True
    assert "SR-2" in [each.child for each in read_ledger(root).decisions]
