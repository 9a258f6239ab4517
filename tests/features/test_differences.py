"""Where the confirmed text of a suspect link comes from."""

import pytest

from reqlens.features.decisions.review import troubled_links
from reqlens.features.decisions.what_changed import differences

JAVA = "src/Bank.java"


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """Goes to another machine, which has no copies."""
    return lambda: monkeypatch.setenv("REQLENS_CACHE_DIR", str(tmp_path / "other cache"))


def found(project):
    sources = project.sources()
    return [each for link in troubled_links(sources) for each in differences(sources, link)]


def changed_lines(project):
    lines = (line for each in found(project) for line in each.unified().splitlines())
    return [" ".join(line.split()) for line in lines if line[0] in "+-"]


def change_everything(project):
    project.edit("requirements.md", "Five", "Six")
    project.edit(JAVA, ">= 5", ">= 6")
    project.edit(JAVA, "? 10", "? 20")
    return [
        "-Five wrong PINs lock the account.",
        "+Six wrong PINs lock the account.",
        "- return failures >= 5;",
        "+ return failures >= 6;",
        "- return days > 0 ? 10 : 0;",
        "+ return days > 0 ? 20 : 0;",
    ]


def test_without_git_from_the_copies(linked):
    expected = change_everything(linked)
    assert changed_lines(linked) == expected


def test_on_another_machine_from_a_commit_that_has_other_edits_too(linked, elsewhere):
    linked.edit(JAVA, "class Bank {", "class Bank {\n    void later() {}")
    linked.commit()
    expected = change_everything(linked)
    linked.commit()
    elsewhere()
    assert changed_lines(linked) == expected


def test_with_neither_it_says_so(linked, elsewhere):
    change_everything(linked)
    linked.commit()
    elsewhere()
    assert [each.before for each in found(linked)] == [None] * 3
    assert all("confirmed text cannot be found" in each.message for each in found(linked))
    assert changed_lines(linked) == []


def test_a_file_that_is_not_java_and_code_that_is_gone(bank):
    bank.write("limits.yml", "pins: 5\n")
    bank.confirm("REQ-1", "limits.yml")
    bank.confirm("REQ-2", "Bank#rate")
    bank.write("limits.yml", "pins: 6\n")
    (bank.root / JAVA).unlink()
    assert changed_lines(bank) == [
        "-pins: 5",
        "+pins: 6",
        "-private int rate(int days) {",
        "- return days > 0 ? 10 : 0;",
        "-}",
    ]


def test_an_override_that_is_new_was_nothing_before(bank):
    bank.edit(JAVA, "private int", "int")
    bank.confirm("REQ-2", "Bank#fine")
    free = "package bank;\nclass Free extends Bank {\n  int rate(int days) { return 0; }\n}\n"
    bank.write("src/Free.java", free)
    assert changed_lines(bank) == ["+int rate(int days) { return 0; }"]
