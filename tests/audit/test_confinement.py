"""A cloned repository stays inside its folder, whatever links and pipes it holds."""

import json
import os

import pytest


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "notes.txt").write_text("The system shall keep these words private.")
    yield folder
    assert [file.name for file in folder.iterdir()] == ["notes.txt"]
    assert "private" in (folder / "notes.txt").read_text()


@pytest.mark.parametrize("folder", [".reqlens", ".reqlens/ledger"])
def test_the_ledger_is_not_written_through_a_link(bank, outside, folder):
    (bank.root / folder).parent.mkdir(exist_ok=True)
    (bank.root / folder).symlink_to(outside)
    run = bank.run("confirm", "REQ-1", "Bank#lock")
    assert (run.status, "leads out of the workspace" in run.err) == (2, True)


def test_nor_is_the_baseline(bank, outside):
    (bank.root / ".reqlens").symlink_to(outside)
    assert bank.run("check", "--write-baseline").status == 2


@pytest.mark.parametrize(
    ("link", "target", "output"),
    [
        ("report.html", "../outside/notes.txt", "report.html"),
        ("report.html", "pom.xml", "report.html"),
        ("site", "../outside", "site/new/report.html"),
    ],
)
def test_nor_is_the_report(bank, outside, link, target, output):
    bank.write("pom.xml", "<project/>")
    (bank.root / link).symlink_to(target)
    assert "symbolic link" in bank.refuses("report", "--no-suggestions", "-o", bank.root / output)
    assert (bank.root / "pom.xml").read_text() == "<project/>"


def test_a_report_never_replaces_test_results(bank):
    bank.write("results/TEST-A.xml", "<testsuite/>")
    options = ["--junit", bank.root / "results", "-o", bank.root / "results/TEST-A.xml"]
    assert "would overwrite" in bank.refuses("report", "--no-suggestions", *options)


def test_discovery_reads_through_no_link(bank, outside):
    (bank.root / "requirements").mkdir()
    (bank.root / "requirements/UC1.txt").symlink_to(outside / "notes.txt")
    assert "private" not in bank.do("requirements", "--format=csv").out


@pytest.mark.parametrize(
    ("path", "status"), [(".gitignore", 0), ("reqlens.toml", 2), (".reqlens/baseline.jsonl", 2)]
)
def test_a_pipe_is_not_waited_for(linked, path, status):
    os.mkfifo(linked.root / path)
    assert linked.run("check").status == status


@pytest.mark.parametrize("form", ["text", "table", "csv", "jsonl", "sarif"])
def test_no_control_character_reaches_a_log(project, form):
    name = "R\x1b[2J\x9b\u202e"
    project.write("requirements.jsonl", json.dumps({"id": name, "title": "t"}))
    project.write("A\x1b\n::error::x.java", "// @req NO-1\nclass A {}")
    for run in (project.run("check", "--format", form), project.run("watch")):
        assert set("\x1b\x9b\u202e").isdisjoint(run.out + run.err)
        assert "\n::error" not in run.err + ("" if form == "csv" else run.out)
