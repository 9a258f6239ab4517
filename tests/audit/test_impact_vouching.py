import shutil

import pytest

JAVA = "src/Bank.java"
ACTS = {"confirmed", "confirmed-again", "dropped", "exempted", "assessed", "baseline", "settings"}


@pytest.fixture
def repository(linked):
    linked.commit()
    return linked


def vouched(project):
    rows = project.do("impact", "--format", "jsonl").rows
    keys = ("kind", "requirement", "method", "by", "note")
    return [" | ".join(filter(None, map(row.get, keys))) for row in rows if row["kind"] in ACTS]


def test_a_changed_rule_that_was_confirmed_again(repository):
    repository.edit(JAVA, "? 10", "? 99")
    assert vouched(repository) == []
    repository.do("confirm", "--suspect", ".", "--by", "@Eve")
    repository.do("check")
    change = "rate changed, which fine calls"
    assert vouched(repository) == [
        f"confirmed-again | REQ-2 | bank.Bank#fine(int) | @Eve | {change}"
    ]
    assert f"REQ-2 on Bank#fine(int) by @Eve: {change}" in repository.do("impact").out
    row = f"| confirmed-again | `@Eve` | `REQ-2` on `Bank#fine(int)` | {change} |"
    assert row in repository.do("impact", "--format=markdown").out


def test_what_the_baseline_accepts_is_not_repeated(repository):
    repository.write("docs/requirements.md", "## REQ-2: Again\n\nTwice.\n")
    assert "REQ-2" in repository.do("impact").err
    repository.run("check", "--write-baseline")
    assert repository.do("impact").err == repository.do("watch").err == ""


def test_each_other_way_past_the_gate(repository):
    repository.do("undo", "REQ-1", "Bank#lock", "--by", "Eve")
    repository.do("exempt", "Bank#lock", "--reason", "Old.", "--by", "Eve")
    repository.do("confirm", "REQ-2", "Bank#rate", "--by", "Bob")
    repository.do("check", "--write-baseline")
    repository.do("assess", "REQ-2", "elsewhere", "--reason", "The till.", "--by", "Eve")
    repository.edit("requirements.md", "Lockout\n", "Lockout\n\nStatus: draft\n")
    repository.write("reqlens.toml", "[check]\nrequire-watched = false\n")
    assert vouched(repository) == [
        "settings | reqlens.toml changed, which says what the gate checks",
        "dropped | REQ-1 | bank.Bank#lock(int) | Eve",
        "assessed | REQ-2 | Eve | provided elsewhere: The till.",
        "exempted | bank.Bank#lock(int) | Eve | Old.",
        "exempted | REQ-1 | it no longer asks for code; its status is now draft",
        "baseline | REQ-1 | accepts unimplemented",
        "confirmed | REQ-2 | bank.Bank#rate(int) | Bob",
    ]
    repository.commit()
    assert vouched(repository) == []


def test_a_ledger_that_was_deleted_and_made_again(repository):
    repository.edit(JAVA, ">= 5", ">= 50")
    shutil.rmtree(repository.root / ".reqlens")
    repository.confirm("REQ-1", "Bank#lock")
    assert vouched(repository) == [
        "confirmed-again | REQ-1 | bank.Bank#lock(int) | Ada | the code changed",
        "dropped | REQ-2 | bank.Bank#fine(int)",
    ]


def test_markers(bank):
    bank.commit()
    bank.edit(JAVA, "    int fine", "    // @req REQ-2\n    int fine")
    bank.watch()
    assert vouched(bank) == [
        "confirmed | REQ-2 | bank.Bank#fine(int) | Ada | by a marker in the code"
    ]
    bank.commit()
    bank.edit(JAVA, "// @req REQ-2", "")
    assert vouched(bank) == [
        "dropped | REQ-2 | bank.Bank#fine(int) | the text that made it is gone"
    ]


def test_a_move_is_not_vouched_for(repository):
    repository.edit(JAVA, "boolean lock", "boolean bar")
    assert vouched(repository) == []
    repository.watch()
    assert vouched(repository) == []
