"""The rules of `check`, and its baseline."""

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
    project.watch()
    return project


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
    project.watch()
    assert project.failures() == [f"unmet-need dsn~lock {need}" for need in unmet]


def test_needs_are_met_by_decisions_and_by_children_of_the_right_kind(bank):
    bank.write("requirements.md", SPECIFICATION)
    bank.write(TEST, "class BankTest {}")
    bank.confirm("dsn~lock~1", "Bank#lock")
    bank.confirm("dsn~lock", "BankTest")
    bank.watch()
    assert bank.failures(require_tests=True) == []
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
    project.watch()
    assert project.failures() == failures
    project.write(path, "# The tag is gone.")
    assert project.failures() == ["unmet-need dsn~lock impl"]


def test_rules_that_are_opted_into(linked):
    linked.write(TEST, "// @req REQ-1\nclass BankTest {}")
    linked.write("Game.java", "class Game { int roll(int n) { return n * 7 % 6; } }")
    linked.watch()
    expected = ["untested REQ-2", "unconfirmed-code Game#roll(int)"]
    assert linked.failures() == []
    assert linked.failures(require_tests=True, require_confirmed_code=True) == expected
    linked.write("reqlens.toml", "[check]\nrequire-tests = true\nrequire-confirmed-code = true")
    assert linked.failures() == expected
    linked.exempt("Game.java", "A toy")
    assert linked.failures() == expected[:1]


def test_a_baseline_accepts_old_gaps_only(bank):
    bank.edit("requirements.md", "a day.\n", "a day.\n\n## REQ-2: Again\n\nText.\n")
    assert bank.failures()[0] == "duplicate-id REQ-2"
    assert "the baseline accepts 3 gaps" in bank.check("write").summary
    bank.edit("requirements.md", "## REQ-1", "## REQ-3: New\n\nText.\n\n## REQ-1")
    assert bank.failures() == ["unimplemented REQ-3"]
    assert len(bank.failures("ignore")) == 4
    bank.confirm("REQ-1", "Bank#lock")
    assert "the baseline lists 1 closed gap" in bank.check().notices[0]


def test_a_baseline_hides_no_suspect_link(linked):
    linked.edit("src/Bank.java", ">= 5", "> 5")
    assert linked.failures("write") == ["suspect REQ-1"]
    linked.edit(".reqlens/baseline.jsonl", "\n", '\n{"rule": "suspect", "requirement": "REQ-1"}\n')
    assert linked.failures() == ["suspect REQ-1"]


def test_a_baseline_keeps_the_gaps_of_a_rule_that_is_off(linked):
    linked.check("write", require_tests=True)
    assert linked.check().notices == []
    linked.check("write")
    assert linked.failures(require_tests=True) == []


def test_drafts_alone_are_nothing_to_check(project):
    assert "nothing to check" in with_tree(project, ["R-1,r,,draft"], []).refusal("check")


def test_an_ignore_rule_hides_no_file_that_git_tracks(linked):
    linked.write("src/build/Tracked.java", "// @req REQ-98\nclass Tracked {}")
    linked.commit()
    linked.write(".gitignore", "build/")
    linked.write("src/build/Ignored.java", "// @req REQ-99\nclass Ignored {}")
    assert linked.failures() == ["unknown-requirement REQ-98"]
