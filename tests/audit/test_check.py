import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

TEST = "src/test/java/BankTest.java"


def test_suggestions_and_tests_are_no_implementation(bank):
    bank.write(TEST, "// @req REQ-1\nclass BankTest {}")
    bank.watch()
    assert bank.run("check")[:2] == (
        1,
        "requirements.md:1: unimplemented: REQ-1 (Lockout) has no confirmed implementation\n"
        "requirements.md:5: unimplemented: REQ-2 (Fines) has no confirmed implementation\n"
        "Failed: 2 unimplemented. Checked 2 requirements, 1 link and 2 Java files.\n",
    )


@pytest.mark.parametrize(
    ("path", "text", "complaint"),
    [
        ("requirements.md", None, "No requirements found"),
        ("src/Bank.java", None, "no Java files"),
        ("src/Blob.java", "\0\0\0", "src/Blob.java: is binary"),
        ("requirements.jsonl", '{"id": "J-1", "title": "t"}\n{"id', "requirements.jsonl:2"),
        (".reqlens/baseline.jsonl", "{", "baseline.jsonl:1: damaged line"),
    ],
)
def test_input_that_cannot_be_checked(linked, path, text, complaint):
    if text is None:
        (linked.root / path).unlink()
    else:
        linked.write(path, text)
    assert complaint in linked.refuses("check")


def test_sarif_keeps_text_as_text(project):
    project.write("my reqs.jsonl", json.dumps({"id": "R-1", "title": "[a](b) {0}", "text": ""}))
    project.write("A.java", "class A {}")
    run = project.run(
        "check", "--format", "sarif", "--requirements", project.root / "my reqs.jsonl"
    )
    [log] = json.loads(run.out)["runs"]
    [result] = log["results"]
    assert run.status == 1
    assert result["ruleId"] in [rule["id"] for rule in log["tool"]["driver"]["rules"]]
    assert result["message"]["text"] == r"R-1 (\[a\](b) {{0}}) has no confirmed implementation"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20reqs.jsonl", "uriBaseId": "ROOT"},
        "region": {"startLine": 1, "endLine": 1, "startColumn": 1, "endColumn": 49},
    }


def test_sarif_has_what_github_requires(project):
    project.write("docs/requirements.md", "## R-1: Lock\n")
    project.write("app/A.java", "class A {\n  /* 🔒 */ // @req R-9\n  void m() {} }")
    project.commit()
    top, project.root = project.root, project.root / "app"
    log = json.loads(project.run("check", "--format=sarif", "--requirements", top / "docs").out)
    [run] = log["runs"]
    assert log["$schema"].endswith("/sarif-schema-2.1.0.json")
    for rule in run["tool"]["driver"]["rules"]:
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    places = [each["locations"][0]["physicalLocation"] for each in run["results"]]
    assert [(each["artifactLocation"]["uri"], *each["region"].values()) for each in places] == [
        ("app/A.java", 2, 2, 19, 22),
        ("docs/requirements.md", 1, 1, 1, 13),
    ]


@pytest.mark.parametrize("forgotten", ["src/Bank.java", ".reqlens/ledger", "requirements.md"])
def test_the_hook_judges_what_is_committed(linked, forgotten):
    [hook] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    assert not any(stage.startswith("post-") for stage in hook["stages"])
    arguments = hook["entry"].split()[1:]
    linked.commit()
    linked.write("Scratch.java", "class Scratch {}")
    linked.do(*arguments)
    linked.git("rm", "-r", "--cached", forgotten)
    assert f"git does not track: {forgotten}" in linked.refuses(*arguments)


def test_the_hook_reads_the_index_that_git_gives_it(linked, tmp_path, monkeypatch):
    linked.commit()
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "index"))
    linked.git("add", "src", ".reqlens")
    assert "not track: requirements.md" in linked.refuses("check", "--require-tracked")


def test_text_cannot_steer_the_terminal_or_forge_a_line(project):
    project.write("requirements.jsonl", json.dumps({"id": "R\x1b[2J\nPassed.", "title": "t"}))
    project.write("A.java", "class A {}")
    out = project.run("check").out
    assert "\x1b" not in out
    assert len(out.splitlines()) == 2


@pytest.mark.parametrize(
    ("options", "loaded"), [([], "set()"), (["--require-confirmed-code"], "{'numpy'}")]
)
def test_check_loads_no_model_and_writes_nothing(linked, tmp_path, monkeypatch, options, loaded):
    def files():
        return {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}

    monkeypatch.setenv("REQLENS_CACHE_DIR", str(tmp_path / "cache"))
    script = (
        "import sys; from reqlens.cli.main import main\n"
        f"status = main(['check', *{options}, '--root', 'project'])\n"
        "print(status, {'numpy', 'scipy', 'onnxruntime', 'tokenizers', 'pygls'} & {*sys.modules})"
    )
    before = files()
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert out.splitlines()[-1] == f"0 {loaded}"
    assert files() == before


def test_options_turn_rules_on_and_use_the_baseline(linked):
    def rules(*options):
        return [row["rule"] for row in linked.run("check", "--format=jsonl", *options).rows]

    linked.write("Game.java", "class Game { int roll(int n) { return n * 7 % 6; } }")
    assert rules("--require-confirmed-code") == ["unconfirmed-code"]
    assert rules("--require-tests") == ["untested", "untested"]
    assert "wrote 2 gaps" in linked.do("check", "--require-tests", "--write-baseline").err
    assert rules("--require-tests") == []
    assert rules("--require-tests", "--no-baseline") == ["untested", "untested"]


def test_code_that_the_gate_needs_and_cannot_parse_gives_no_verdict(linked):
    linked.write("Table.java", "class Table {" + " " * 20_000 + "void m() { if (a) b(); } }")
    assert "Table.java: a declaration stands past" in linked.refuses(
        "check", "--require-confirmed-code"
    )


@pytest.mark.parametrize(
    ("path", "text", "rule"),
    [
        (
            "requirements/more.md",
            "## R-8: A\nStatus: draft\n## More\nIt shall log.",
            "unread-statement",
        ),
        ("requirements/more.md", "- R-8: A\n  - Status: draft\n- R-9 logs it.", "unread-line"),
        ("requirements/more.md", "- R-8: A\n  - Status: draft\n- Log it.", "unread-section"),
        ("requirements/more.csv", "ID,Title,Status\nR-8,A,draft\n,Log it,", "missing-id"),
        (
            "requirements/more.csv",
            "Requirement,Status\nLog each failed try,draft",
            "guessed-requirements",
        ),
        ("docs/SRS.doc", "Old", "no-requirements"),
    ],
)
def test_what_was_not_read_fails_unless_it_is_in_the_baseline(linked, path, text, rule):
    linked.do("check", "--write-baseline")
    linked.write(path, text)
    run = linked.run("check")
    assert (run.status, run.err) == (1, "")
    assert f"Failed: 1 {rule}." in run.out
    linked.do("check", "--write-baseline")
    linked.write(path, "# Title\n" + text)
    linked.do("check")


def test_unwatched_markers_do_not_push_other_findings_off_the_screen(bank):
    bank.write("src/Zebra.java", "// @req REQ-1\nclass Zebra {}")
    *findings, _ = bank.run("check")[1].splitlines()
    assert [line.split(": ")[1] for line in findings] == ["unwatched", "unimplemented"]
