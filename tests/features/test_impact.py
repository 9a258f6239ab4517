import pytest

from reqlens.features.audit.impact import impact_since

JAVA = "src/Bank.java"
TESTS = """\
class BankTest {
    // @req REQ-1
    void locks() { check(1); }
    // @req REQ-2
    void fines() { check(2); }
}
"""


@pytest.fixture
def repository(linked):
    linked.write("src/test/java/BankTest.java", TESTS)
    linked.commit()
    return linked


def impact(project, revision="HEAD"):
    _, found = impact_since(project.sources(), revision, [])
    lines = []
    for each in found.touched:
        notes = [f"requirement {each.change}"] if each.change else []
        notes += [f"serves {name}" for name in each.serves]
        notes += [f"child {name} {note}".strip() for name, note in each.children.items()]
        notes += [f"changed {end.short_name} {how}" for end, how in each.changed.items()]
        notes += [f"affected {end.short_name}" for end in each.affected]
        notes += [f"test {end.short_name}" for end in each.tests]
        lines += [f"{each.requirement} {note}" for note in notes]
    return lines + [
        f"unlinked {end.short_name} {note}".strip() for end, note in found.unlinked.items()
    ]


def test_layout_touches_nothing(repository):
    repository.edit(JAVA, "\n", " // Note.\r\n")
    repository.edit("requirements.md", "ten cents", "ten\ncents")
    assert impact(repository) == []


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (
            JAVA,
            ">= 5",
            "> 5",
            ["REQ-1 changed Bank#lock(int) changed", "REQ-1 test BankTest#locks()"],
        ),
        (
            JAVA,
            "? 10",
            "? 20",
            [
                "REQ-2 changed Bank#rate(int) changed; used by Bank#fine",
                "REQ-2 test BankTest#fines()",
            ],
        ),
        (
            JAVA,
            "boolean lock(int failures) {\n        return failures >= 5;\n    }",
            "",
            ["REQ-1 changed Bank#lock(int) removed", "REQ-1 test BankTest#locks()"],
        ),
        (
            JAVA,
            "    private",
            "int roll(int n) { return n * 7 % 6; }\nprivate",
            ["unlinked Bank#roll(int)"],
        ),
        (
            JAVA,
            "    private",
            "// @req REQ-1\nprivate",
            ["REQ-1 changed Bank#rate(int) link added", "REQ-1 test BankTest#locks()"],
        ),
        ("src/test/java/BankTest.java", "check(1)", "check(3)", ["REQ-1 test BankTest#locks()"]),
        (
            "requirements.md",
            "Five",
            "Three",
            [
                "REQ-1 requirement changed",
                "REQ-1 affected Bank#lock(int)",
                "REQ-1 test BankTest#locks()",
            ],
        ),
        (
            "requirements.md",
            "REQ-2",
            "REQ-3",
            [
                "REQ-3 requirement added",
                "REQ-2 requirement removed",
                "REQ-2 affected Bank#fine(int)",
                "REQ-2 test BankTest#fines()",
            ],
        ),
    ],
)
def test_edits(repository, path, old, new, expected):
    repository.edit(path, old, new)
    assert impact(repository) == expected


def test_a_constant_in_another_file_and_a_linked_file(bank):
    bank.write("src/Limits.java", "package bank; class Limits { static final int MAX = 5; }")
    bank.write("schema.sql", "create table fines (cents int);")
    bank.edit(JAVA, ">= 5", ">= Limits.MAX")
    bank.confirm("REQ-1", "Bank#lock")
    bank.confirm("REQ-2", "schema.sql")
    bank.commit()
    bank.edit("src/Limits.java", "5", "50")
    bank.edit("schema.sql", "int", "text")
    assert impact(bank) == [
        "REQ-1 changed Limits#MAX changed; used by Bank#lock",
        "REQ-2 changed schema.sql changed",
    ]


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ("void guard(int n) {}", ["unlinked Guard#guard(int) emptied"]),
        ("", ["unlinked Guard#guard(int) removed"]),
        ("void guard(long n) { if (n < 0) stop(); }", ["unlinked Guard#guard(long)"]),
    ],
)
def test_unlinked_code_that_loses_its_logic(linked, now, expected):
    linked.write("Guard.java", "class Guard { void guard(int n) { if (n < 0) stop(); } }")
    linked.commit()
    linked.write("Guard.java", f"class Guard {{ {now} }}")
    assert impact(linked) == expected


def test_a_field_of_a_linked_type(bank):
    bank.edit(JAVA, "class Bank {", "// @req REQ-1\nclass Bank { int most = 5;")
    bank.commit()
    bank.edit(JAVA, "most = 5", "most = 6")
    assert impact(bank) == ["REQ-1 changed Bank changed"]


def test_parents_and_children(project):
    project.write("requirements.csv", "id,title,parent\nP-1,Safe,\nC-1,Lock,P-1\n")
    project.write("A.java", "class A {\n// @req C-1\nint m() { return 1; } }")
    project.write("src/test/java/T.java", "// @req P-1\nclass T {}")
    project.commit()
    project.edit("A.java", "return 1", "return 2")
    assert impact(project) == ["C-1 serves P-1", "C-1 changed A#m() changed", "C-1 test T"]
    project.commit()
    project.edit("requirements.csv", "Safe", "Secure")
    assert impact(project) == [
        "P-1 requirement changed",
        "P-1 child C-1",
        "P-1 affected A#m()",
        "P-1 test T",
    ]


@pytest.mark.parametrize("revision", ["main", "main...HEAD", "HEAD~1"])
def test_a_branch_is_compared_with_where_it_forked(repository, revision):
    repository.git("branch", "feature")
    repository.edit("requirements.md", "ten", "twenty")
    repository.commit()
    repository.git("switch", "feature")
    repository.edit(JAVA, ">= 5", "> 5")
    repository.commit()
    assert {row.split()[0] for row in impact(repository, revision)} == {"REQ-1"}
