"""Links between requirements in the ledger, the gate and impact."""

import pytest

from reqlens.features.decisions.matrix_import import BadRowsError, import_matrix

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
    project.watch()
    return project


@pytest.fixture
def whole(levels):
    levels.confirm("BR-2", "SR-2.1")
    return levels


def test_gaps_are_named_and_fail_on_request(levels):
    assert (
        "(Income) has no confirmed implementation, and nothing refines it" in levels.complaints()[0]
    )
    unrefined, unasked = levels.check().notices
    assert unrefined.startswith("nothing refines 1 requirement: BR-2;")
    assert unasked.startswith("nothing asked for 1 requirement: SR-2.1;")
    levels.confirm("BR-2", "A")
    assert levels.failures() == []
    assert levels.failures(require_levels=True) == ["unrefined BR-2", "unasked SR-2.1"]
    levels.write("reqlens.toml", "[check]\nrequire-levels = true")
    levels.check("write")
    levels.write("reqlens.toml", "")
    assert "closed gap" not in " ".join(levels.check().notices)


def test_a_draft_has_no_gap_and_a_rejected_child_closes_none(project):
    rows = "BR-1,A,,\nBR-2,B,,draft\nSR-1,C,BR-1,rejected\nSR-2,D,,draft\n"
    project.write(FILE, "id,title,parent,status\n" + rows)
    project.write("A.java", "// @req BR-1\nclass A {}")
    project.watch()
    assert project.failures(require_levels=True) == ["unrefined BR-1"]


@pytest.mark.parametrize(("skipped", "expected"), [("", ["unasked SR-2"]), ("rejected", [])])
def test_a_rejected_parent_asks_for_nothing_unless_it_is_out_of_sight(project, skipped, expected):
    project.write(
        FILE, "id,title,parent,status\nBR-1,A,,\nBR-2,B,,rejected\nSR-1,C,BR-1,\nSR-2,D,BR-2,"
    )
    project.write("reqlens.toml", f'[reading]\nskip-statuses = "{skipped}"')
    project.write("A.java", "// @req SR-1, SR-2\nclass A {}")
    project.watch()
    assert project.failures(require_levels=True) == expected


def test_a_confirmed_child_covers_its_parent_until_undone(levels):
    assert levels.confirm("BR-2", f"{FILE}:5").link.name == "SR-2.1"
    assert levels.failures(require_levels=True) == []
    levels.undo("BR-2", "SR-2.1")
    assert levels.failures() == ["unimplemented BR-2"]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("Income", "Money", "5: suspect: BR-2 as the parent of SR-2.1: the parent changed"),
        ("Fines", "Fees", "5: suspect: SR-2.1 changed, which makes 2 links suspect: SR-2.1 on A"),
    ],
)
def test_a_change_on_either_side_is_suspect(whole, old, new, complaint):
    whole.edit(FILE, old, new)
    assert whole.complaints()[0].startswith(f"{FILE}:{complaint}")
    whole.confirm_suspect("A.java")
    assert "suspect BR-2" in whole.failures()
    whole.confirm_suspect("SR-2.1")
    assert whole.failures() == []


@pytest.mark.parametrize(
    ("row", "gone"), [("BR-2,Income,\n", "BR-2"), ("SR-2.1,Fines,\n", "SR-2.1")]
)
def test_a_lost_side_breaks_the_link(whole, row, gone):
    whole.edit(FILE, row, "")
    assert f"broken: BR-2 as the parent of SR-2.1: {gone} no longer" in " ".join(whole.complaints())
    whole.undo("BR-2", "SR-2.1")
    assert "broken BR-2" not in whole.failures()


def test_a_declared_parent_is_watched_and_ends_with_its_declaration(whole):
    whole.edit(FILE, "Trust", "Safety")
    assert whole.failures() == ["suspect BR-1"]
    whole.confirm("BR-1", "SR-1")
    whole.edit(FILE, "Lockout,BR-1", "Lockout,")
    assert whole.failures() == ["unimplemented BR-1"]
    assert whole.watch(prune=True).leftovers == 1
    whole.edit(FILE, "Lockout,", "Lockout,BR-1")
    assert whole.failures() == ["unwatched BR-1"]


def test_an_outdated_revision_under_covers_is_suspect(project):
    items = "`req~a~2`\nNeeds: dsn\n\n`dsn~a~1`\nCovers:\n* req~a~1\n\nNeeds: impl\n"
    project.write("doc/spec.md", items)
    project.write("A.java", "// [impl->dsn~a~1]\nclass A {}")
    project.watch()
    assert project.failures() == ["suspect req~a"]
    assert "change the revision of req~a in dsn~a" in project.refusal("confirm", "req~a", "dsn~a")
    project.edit("doc/spec.md", "* req~a~1", "* req~a~2")
    assert project.failures(require_levels=True) == []


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["confirm", "SR-1", "BR-2"], "BR-2 stands above SR-1; name the parent first"),
        (["reject", "BR-1", "SR-1"], "SR-1 itself names BR-1 as its parent"),
        (["undo", "BR-1", "SR-1"], "SR-1 itself names BR-1 as its parent"),
        (["undo", "BR-1", "SR-2.1"], "no decision on BR-1 and SR-2.1"),
    ],
)
def test_bad_decisions_are_refused(levels, arguments, complaint):
    assert complaint in levels.refusal(*arguments)


def test_a_line_with_both_a_child_and_code_is_damaged(whole):
    whole.edit(list(whole.stored())[-2], '"child"', '"path": "A.java", "child"')
    assert ".jsonl:2: damaged line: a `child`" in whole.refusal("check")


def test_a_matrix_between_levels_is_imported_whole_or_not_at_all(levels):
    levels.write("m.csv", "requirement,target\nBR-2,SR-2.1\nSR-1,BR-1\n")
    with pytest.raises(BadRowsError) as caught:
        import_matrix(levels.sources(), levels.root / "m.csv")
    assert [(each.line, each.message[:17]) for each in caught.value.rows] == [
        (3, "BR-1 stands above")
    ]
    assert "unimplemented BR-2" in levels.failures()
    levels.edit("m.csv", "SR-1,BR-1\n", "")
    import_matrix(levels.sources(), levels.root / "m.csv")
    assert levels.failures(require_levels=True) == []
