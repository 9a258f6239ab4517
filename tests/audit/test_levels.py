"""Links between requirements in the ledger, the gate and impact."""

import pytest

SPECIFICATION = """\
id,title,parent
BR-1,Trust,
BR-2,Income,
SR-1,Lockout,BR-1
SR-2.1,Fines,
"""
FILE = "requirements.csv"


@pytest.fixture
def levels(project):
    project.write(FILE, SPECIFICATION)
    project.write("A.java", "// @req SR-1, SR-2.1\nclass A {}")
    return project


@pytest.fixture
def whole(levels):
    levels.do("confirm", "BR-2", "SR-2.1")
    return levels


def test_gaps_are_named_and_fail_on_request(levels):
    run = levels.run("check")
    assert "BR-2 (Income) has no confirmed implementation, and nothing refines it" in run.out
    assert "nothing refines 1 requirement: BR-2;" in run.err
    assert "nothing asked for 1 requirement: SR-2.1;" in run.err
    levels.do("confirm", "BR-2", "A")
    assert levels.failures() == []
    assert levels.failures("--require-levels") == ["unrefined BR-2", "unasked SR-2.1"]
    levels.write("reqlens.toml", "[check]\nrequire-levels = true")
    levels.do("check", "--write-baseline")
    levels.write("reqlens.toml", "")
    assert "closed gap" not in levels.do("check").err


def test_a_draft_has_no_gap_and_a_rejected_child_closes_none(project):
    rows = "BR-1,A,,\nBR-2,B,,draft\nSR-1,C,BR-1,rejected\nSR-2,D,,draft\n"
    project.write(FILE, "id,title,parent,status\n" + rows)
    project.write("A.java", "// @req BR-1\nclass A {}")
    assert project.failures("--require-levels") == ["unrefined BR-1"]


@pytest.mark.parametrize(("skipped", "expected"), [("", ["unasked SR-2"]), ("rejected", [])])
def test_a_rejected_parent_asks_for_nothing_unless_it_is_out_of_sight(project, skipped, expected):
    project.write(
        FILE, "id,title,parent,status\nBR-1,A,,\nBR-2,B,,rejected\nSR-1,C,BR-1,\nSR-2,D,BR-2,"
    )
    project.write("reqlens.toml", f'[reading]\nskip-statuses = "{skipped}"')
    project.write("A.java", "// @req SR-1, SR-2\nclass A {}")
    assert project.failures("--require-levels") == expected


def test_a_confirmed_child_covers_its_parent_until_undone(levels):
    assert (
        levels.do("confirm", "BR-2", f"{FILE}:5").out == "Confirmed BR-2 as the parent of SR-2.1\n"
    )
    assert levels.failures("--require-levels") == []
    levels.do("undo", "BR-2", "SR-2.1")
    assert levels.failures() == ["unimplemented BR-2"]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("Income", "Money", "5: suspect: BR-2 as the parent of SR-2.1: the parent changed"),
        ("Fines", "Fees", "5: suspect: BR-2 as the parent of SR-2.1: the child changed"),
    ],
)
def test_a_change_on_either_side_is_suspect(whole, old, new, complaint):
    whole.edit(FILE, old, new)
    assert whole.run("check").out.splitlines()[0] == f"{FILE}:{complaint}"
    assert "No suspect link" in whole.do("confirm", "--suspect", "A.java").out
    whole.do("confirm", "--suspect", "SR-2.1", FILE)
    assert whole.failures() == []


@pytest.mark.parametrize(
    ("row", "gone"), [("BR-2,Income,\n", "BR-2"), ("SR-2.1,Fines,\n", "SR-2.1")]
)
def test_a_lost_side_breaks_the_link(whole, row, gone):
    whole.edit(FILE, row, "")
    assert f"broken: BR-2 as the parent of SR-2.1: {gone} no longer" in whole.run("check").out
    whole.do("undo", "BR-2", "SR-2.1")
    assert "broken BR-2" not in whole.failures()


def test_a_declared_parent_is_watched_and_ends_with_its_declaration(whole):
    assert "3 more links" in whole.do("watch").out
    whole.edit(FILE, "Trust", "Safety")
    assert whole.failures() == ["suspect BR-1"]
    whole.do("confirm", "BR-1", "SR-1")
    whole.edit(FILE, "Lockout,BR-1", "Lockout,")
    assert whole.failures() == ["unimplemented BR-1"]
    whole.do("watch")
    assert "BR-1" not in whole.ledger.read_text()


def test_an_outdated_revision_under_covers_is_suspect(project):
    items = "`req~a~2`\nNeeds: dsn\n\n`dsn~a~1`\nCovers:\n* req~a~1\n\nNeeds: impl\n"
    project.write("doc/spec.md", items)
    project.write("A.java", "// [impl->dsn~a~1]\nclass A {}")
    assert project.failures() == ["suspect req~a"]
    assert "change the revision of req~a in dsn~a" in project.refuses("confirm", "req~a", "dsn~a")
    project.edit("doc/spec.md", "* req~a~1", "* req~a~2")
    assert project.failures("--require-levels") == []


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["confirm", "SR-1", "BR-2"], "BR-2 stands above SR-1; name the parent first"),
        (["reject", "BR-1", "SR-1"], "SR-1 itself names BR-1 as its parent"),
        (["undo", "BR-1", "SR-1"], "SR-1 itself names BR-1 as its parent"),
        (["undo", "BR-1", "SR-2.1"], "no decision on BR-1 and SR-2.1"),
    ],
)
def test_bad_decisions_get_one_line(levels, arguments, complaint):
    [line] = levels.refuses(*arguments).splitlines()
    assert complaint in line


def test_a_line_with_both_a_child_and_code_is_damaged(whole):
    whole.edit(".reqlens/ledger.jsonl", '"child"', '"path": "A.java", "child"')
    assert "ledger.jsonl:2: damaged line: a `child`" in whole.refuses("check")


def test_a_matrix_between_levels_is_imported_whole_or_not_at_all(levels):
    levels.write("m.csv", "requirement,target\nBR-2,SR-2.1\nSR-1,BR-1\n")
    assert "m.csv:3: BR-1 stands above" in levels.refuses(
        "confirm", "--from", levels.root / "m.csv"
    )
    levels.edit("m.csv", "SR-1,BR-1\n", "")
    levels.do("confirm", "--from", levels.root / "m.csv")
    assert levels.failures("--require-levels") == []


def test_impact_shows_the_gaps_that_a_change_opens(whole):
    whole.commit()
    whole.edit(FILE, "Lockout,BR-1", "Lockout,")
    whole.write("reqlens.toml", 'levels = ["BR-*", "SR-*"]')
    rows = whole.do("impact", "--format=jsonl").rows
    assert [(row["requirement"], row["kind"], row.get("target"), row["note"]) for row in rows] == [
        ("BR-1", "child", "SR-1", "link removed"),
        ("BR-1", "unrefined", None, ""),
        ("SR-1", "unasked", None, ""),
    ]
    assert "gap      it is refined by no lower-level requirement" in whole.do("impact").out
    assert "Children: `SR-1` (link removed)" in whole.do("impact", "--format=markdown").out
