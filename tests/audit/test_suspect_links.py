import pytest

LOCK, FINE = "REQ-1 Bank#lock(int) confirmed", "REQ-2 Bank#fine(int) confirmed"
JAVA = "src/Bank.java"


@pytest.fixture
def watched(bank):
    bank.edit(JAVA, "    boolean lock", "    // @req REQ-1\n    boolean lock")
    bank.do("watch")
    return bank


def test_layout_comments_and_line_ends_change_nothing(linked):
    linked.edit(JAVA, "return failures >= 5;", "// Five.\n\nreturn failures\n>=5 ;")
    linked.edit(JAVA, "\n", "\r\n")
    linked.edit("requirements.md", "wrong PINs", "wrong\n*PINs*")
    assert linked.links() == [LOCK, FINE]


def test_a_suspect_link_says_which_side_changed(linked):
    linked.edit(JAVA, ">= 5", "> 5")
    linked.edit("requirements.md", "ten cents", "twenty cents")
    assert linked.run("check").out.splitlines()[:2] == [
        "src/Bank.java:4: suspect: REQ-1 on Bank#lock(int): the code changed",
        "src/Bank.java:8: suspect: REQ-2 on Bank#fine(int): the requirement changed",
    ]
    linked.do("confirm", "REQ-1", f"{JAVA}:5")
    assert linked.failures() == ["suspect REQ-2"]


def test_a_link_to_a_type_covers_all_of_it_but_its_name(bank):
    bank.edit(JAVA, "class Bank {", "class Bank { int most = 5; Bank() {}")
    bank.do("confirm", "REQ-1", JAVA)
    bank.edit(JAVA, "Bank", "Branch")
    assert bank.links() == ["REQ-1 Branch confirmed"]
    bank.do("watch")
    bank.edit(JAVA, "most = 5", "most = 6")
    assert bank.links() == ["REQ-1 Branch suspect code"]


def test_decisions_follow_a_rename_and_a_move(linked):
    linked.do("reject", "REQ-2", "Bank#lock")
    linked.edit(JAVA, "boolean lock", "boolean block")
    (linked.root / JAVA).rename(linked.root / "Moved.java")
    assert linked.links() == ["REQ-1 Bank#block(int) confirmed", FINE]
    rejected = linked.sources().evidence.rejections
    assert [(name, end.path, end.name) for name, end in rejected] == [
        ("REQ-2", "Moved.java", "bank.Bank#block(int)")
    ]


def test_any_write_notes_where_followed_code_is(linked):
    linked.edit(JAVA, "boolean lock", "boolean isBarred")
    linked.do("exempt", "Bank#rate", "--reason", "Arithmetic")
    linked.edit(JAVA, ">= 5", "> 5")
    assert linked.links()[0] == "REQ-1 Bank#isBarred(int) suspect code"


def test_a_followed_link_can_be_rejected_and_undone(linked):
    linked.edit(JAVA, "boolean lock", "boolean block")
    linked.edit(JAVA, "int fine", "int fee")
    linked.do("reject", "REQ-1", "Bank#block")
    assert linked.links() == ["REQ-2 Bank#fee(int) confirmed"]
    linked.edit(JAVA, "int fee", "int charge")
    linked.do("undo", "REQ-2", "Bank#charge")
    assert linked.links() == []


def test_two_twins_break_the_link_with_a_proposal(linked):
    twin = "boolean other(int failures) { return failures >= 5; }\nboolean locks"
    linked.edit(JAVA, "boolean lock", twin)
    assert "Bank#lock(int) no longer exists; is it now Bank#locks(int)?" in linked.run("check").out
    assert "replaces the broken link" in linked.do("confirm", "REQ-1", "Bank#locks").out
    assert linked.links() == ["REQ-1 Bank#locks(int) confirmed", FINE]


def test_a_deleted_method_does_not_hand_its_link_to_an_old_twin(bank):
    bank.write("Other.java", "class Other { boolean big(int failures) { return failures >= 5; } }")
    bank.do("confirm", "REQ-1", "Other#big")
    (bank.root / "Other.java").unlink()
    assert bank.links() == ["REQ-1 Other#big(int) broken code"]
    bank.do("undo", "REQ-1", "Other.java")
    assert bank.links() == []


def test_a_link_to_a_deleted_requirement_is_broken_and_can_be_undone(linked):
    linked.edit("requirements.md", "REQ-2", "REQ-3")
    assert linked.failures() == ["broken REQ-2", "unimplemented REQ-3"]
    linked.do("undo", "REQ-2", "Bank#fine")
    assert linked.links() == [LOCK]


def test_an_exemption_turns_suspect(linked):
    linked.do("exempt", "Bank#rate", "--reason", "Arithmetic")
    linked.edit(JAVA, "? 10", "? 20")
    assert linked.failures() == ["suspect bank.Bank#rate(int)"]
    linked.do("confirm", "--suspect", "src")
    [exemption] = linked.sources().evidence.exemptions
    assert (exemption.state, exemption.decision.reason) == ("confirmed", "Arithmetic")


@pytest.mark.parametrize(
    ("choices", "left"),
    [
        (["REQ-1"], ["REQ-2"]),
        ([JAVA], []),
        (["."], []),
        (["REQ-2", "src"], ["REQ-1"]),
        (["requirements.md"], ["REQ-1", "REQ-2"]),
    ],
)
def test_confirming_again_in_bulk(linked, choices, left):
    linked.edit(JAVA, "return", "go(); return")
    linked.do("confirm", "--suspect", *choices)
    assert linked.failures() == [f"suspect {name}" for name in left]


def test_bulk_leaves_broken_links_to_a_person(linked):
    linked.edit(JAVA, "lock(int failures)", "locks(long failures)")
    assert "it is broken" in linked.do("confirm", "--suspect", ".").err
    linked.edit(JAVA, "    boolean locks", "// @req REQ-1\nboolean locks")
    linked.do("watch")
    assert "broken REQ-1" in linked.failures()


def test_marked_links_are_watched_only_after_watch(bank):
    bank.edit(JAVA, "class Bank", "// @req REQ-1, REQ-2\nclass Bank")
    assert "2 links are not watched for changes; `reqlens watch`" in bank.do("check").err
    assert "2 more links" in bank.do("watch").out
    assert bank.do("check").err == ""
    bank.edit(JAVA, ">= 5", "> 5")
    bank.do("watch")
    assert bank.failures() == ["suspect REQ-1", "suspect REQ-2"]


def test_a_marked_link_ends_with_its_marker(watched):
    watched.do("confirm", "REQ-1", "Bank#lock")
    for verb in ("reject", "undo"):
        assert "remove the marker" in watched.refuses(verb, "REQ-1", "Bank#lock")
    watched.edit(JAVA, "// @req REQ-1", "")
    assert watched.links() == []
    watched.do("watch")
    assert "REQ-1" not in watched.ledger.read_text()


def test_renaming_and_changing_marked_code_at_once_is_noticed(watched):
    watched.edit(JAVA, "lock(int failures)", "isBarred(long failures)")
    assert watched.links() == ["REQ-1 Bank#isBarred(long) suspect code"]


def test_marked_code_stays_watched_when_other_code_takes_its_name(watched):
    watched.edit(JAVA, "boolean lock", "boolean block")
    watched.edit(JAVA, "private int rate", "private int lock")
    [link] = watched.sources().evidence.links
    assert (link.end.short_name, link.is_watched) == ("Bank#block(int)", True)


def test_watching_fewer_requirements_keeps_the_other_fingerprints(watched, tmp_path):
    (tmp_path / "other.md").write_text("## X-1: Other\n\nText.\n")
    watched.do("watch", "--requirements", tmp_path / "other.md")
    assert watched.sources().evidence.links[0].is_watched


def test_watching_keeps_the_fingerprints_of_a_file_that_cannot_be_read(watched):
    text = (watched.root / JAVA).read_text()
    (watched.root / JAVA).write_bytes(bytes(range(256)) * 4)
    assert "could be read" in watched.refuses("watch")
    watched.write(JAVA, text)
    assert watched.sources().evidence.links[0].is_watched


def test_an_outdated_revision_is_suspect_until_the_marker_changes(project):
    project.write("requirements.md", "# Lock\n`req~lock~2`\n\nIt locks.\n\nNeeds: impl\n")
    project.write("A.java", "// [impl->req~lock~2]\nclass A {\n// [impl->req~lock~1]\nint x; }")
    assert project.links() == ["req~lock A suspect revision"]
    assert "revision in the marker at A.java:3" in project.refuses("confirm", "req~lock", "A.java")
