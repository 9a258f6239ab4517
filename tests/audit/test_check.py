import json
import subprocess
import sys

import pytest

SPECIFICATION = """\
# Safety
`req~safe~1`

Accounts are safe.

Needs: dsn

# Lockout
`dsn~lock~1`

It locks.

Covers:
- req~safe~1

Needs: impl, utest
"""
TEST = "src/test/java/BankTest.java"


def with_tree(project, rows, marked):
    project.write("requirements.csv", "id,title,parent,status\n" + "\n".join(rows))
    project.write("A.java", "".join(f"// @req {name}\n" for name in marked) + "class A {}")
    return project


def test_suggestions_and_tests_are_no_implementation(bank):
    bank.write(TEST, "// @req REQ-1\nclass BankTest {}")
    assert bank.run("check")[:2] == (
        1,
        "requirements.md:1: unimplemented: REQ-1 (Lockout) has no confirmed implementation\n"
        "requirements.md:5: unimplemented: REQ-2 (Fines) has no confirmed implementation\n"
        "Failed: 2 unimplemented. Checked 2 requirements, 1 link and 2 Java files.\n",
    )


@pytest.mark.parametrize(
    ("rows", "marked", "missing"),
    [
        (["P-1,p,,", "C-1,c,P-1,", "C-2,c,P-1,"], ["C-1", "C-2"], []),
        (["P-1,p,,", "C-1,c,P-1,", "C-2,c,P-1,"], ["C-1"], ["P-1", "C-2"]),
        (["P-1,p,,", "C-1,c,P-1,"], ["P-1"], ["C-1"]),
        (["G-1,g,C-1,", "P-1,p,,", "C-1,c,P-1,"], ["G-1"], []),
        (["P-1,p,,", "C-1,c,P-1,", "C-2,c,P-1,draft", "X-1,x,,Rejected"], ["C-1"], []),
        (["P-1,p,,", "C-1,c,P-1,draft"], [], ["P-1"]),
        (["A-1,a,B-1,", "B-1,b,A-1,"], [], ["A-1", "B-1"]),
    ],
)
def test_coverage_through_children(project, rows, marked, missing):
    assert with_tree(project, rows, marked).failures() == [f"unimplemented {m}" for m in missing]


def test_a_long_chain_of_children(project):
    rows = ["R-0,r,,", *(f"R-{n},r,R-{n - 1}," for n in range(1, 1500))]
    assert with_tree(project, rows, ["R-1499"]).failures() == []


@pytest.mark.parametrize(
    ("tags", "unmet"),
    [
        ("[impl->dsn~lock~1] [utest->dsn~lock~1]", []),
        ("[impl->dsn~lock~1] [itest->dsn~lock~1]", ["utest"]),
        ("[impl->req~safe~1]", ["impl", "utest"]),
    ],
)
def test_needs_are_always_enforced(project, tags, unmet):
    project.write("requirements.md", SPECIFICATION)
    project.write("A.java", f"// {tags}\nclass A {{}}")
    assert project.failures() == [f"unmet-need dsn~lock {need}" for need in unmet]


def test_needs_are_met_by_decisions_and_by_children_of_the_right_kind(bank):
    bank.write("requirements.md", SPECIFICATION)
    bank.write(TEST, "class BankTest {}")
    bank.do("confirm", "dsn~lock~1", "Bank#lock")
    bank.do("confirm", "dsn~lock", "BankTest")
    assert bank.failures("--require-tests") == []
    bank.edit("requirements.md", "Needs: dsn", "Needs: dsn, uman")
    assert bank.failures() == ["unmet-need req~safe uman"]


@pytest.mark.parametrize(
    ("path", "revision", "failures"),
    [
        ("build.gradle", 1, []),
        ("templates/.github/workflows/ci.yml", 1, []),
        ("build.gradle", 2, ["suspect dsn~lock"]),
        ("guide.md", 1, ["unmet-need dsn~lock impl"]),
    ],
)
def test_tags_outside_java(project, path, revision, failures):
    project.write("requirements.md", SPECIFICATION)
    project.write("A.java", "// [utest->dsn~lock~1]\nclass A {}")
    project.write(path, f"# [impl->dsn~lock~{revision}]")
    assert project.failures() == failures
    project.write(path, "# The tag is gone.")
    assert project.failures() == ["unmet-need dsn~lock impl"]


def test_rules_that_are_opted_into(linked):
    linked.write(TEST, "// @req REQ-1\nclass BankTest {}")
    linked.write("Game.java", "class Game { int roll(int n) { return n * 7 % 6; } }")
    expected = ["untested REQ-2", "unconfirmed-code Game#roll(int)"]
    assert linked.failures() == []
    assert linked.failures("--require-tests", "--require-confirmed-code") == expected
    linked.write("reqlens.toml", "[check]\nrequire-tests = true\nrequire-confirmed-code = true")
    assert linked.failures() == expected
    linked.do("exempt", "Game.java", "--reason", "A toy")
    assert linked.failures() == expected[:1]


def test_a_baseline_accepts_old_gaps_only(bank):
    bank.edit("requirements.md", "a day.\n", "a day.\n\n## REQ-2: Again\n\nText.\n")
    assert bank.failures()[0] == "duplicate-id REQ-2"
    assert "the baseline accepts 3 gaps" in bank.do("check", "--write-baseline").out
    bank.edit("requirements.md", "## REQ-1", "## REQ-3: New\n\nText.\n\n## REQ-1")
    assert bank.failures() == ["unimplemented REQ-3"]
    assert len(bank.failures("--no-baseline")) == 4
    bank.do("confirm", "REQ-1", "Bank#lock")
    assert "the baseline lists 1 closed gap" in bank.run("check").err


def test_a_baseline_hides_no_suspect_link(linked):
    linked.edit("src/Bank.java", ">= 5", "> 5")
    assert linked.failures("--write-baseline") == ["suspect REQ-1"]
    linked.edit(".reqlens/baseline.jsonl", "\n", '\n{"rule": "suspect", "requirement": "REQ-1"}\n')
    assert linked.failures() == ["suspect REQ-1"]


def test_a_baseline_keeps_the_gaps_of_a_rule_that_is_off(linked):
    linked.do("check", "--require-tests", "--write-baseline")
    assert "closed" not in linked.do("check").err
    linked.do("check", "--write-baseline")
    assert linked.failures("--require-tests") == []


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


def test_drafts_alone_are_nothing_to_check(project):
    assert "nothing to check" in with_tree(project, ["R-1,r,,draft"], []).refuses("check")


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
        "region": {"startLine": 1},
    }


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


def test_code_that_the_gate_needs_and_cannot_parse_gives_no_verdict(linked):
    linked.write("Table.java", "class Table {" + " " * 20_000 + "void m() { if (a) b(); } }")
    assert "Table.java: a declaration stands past" in linked.refuses(
        "check", "--require-confirmed-code"
    )
