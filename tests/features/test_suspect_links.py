import pytest

from reqlens.engine.snapshot import Snapshot
from reqlens.features.decisions.subjects import decide, subject_of
from reqlens.features.editor.actions import actions_at
from reqlens.features.editor.diagnostics import flaws

LOCK, FINE = "REQ-1 Bank#lock(int) confirmed", "REQ-2 Bank#fine(int) confirmed"
JAVA = "src/Bank.java"


@pytest.fixture
def watched(bank):
    bank.edit(JAVA, "    boolean lock", "    // @req REQ-1\n    boolean lock")
    bank.watch()
    return bank


def test_layout_comments_and_line_ends_change_nothing(linked):
    linked.edit(JAVA, "return failures >= 5;", "// Five.\n\nreturn failures\n>=5 ;")
    linked.edit(JAVA, "\n", "\r\n")
    linked.edit("requirements.md", "wrong PINs", "wrong\n*PINs*")
    assert linked.links() == [LOCK, FINE]


def test_a_suspect_link_says_which_side_changed(linked):
    linked.edit(JAVA, ">= 5", "> 5")
    linked.edit("requirements.md", "ten cents", "twenty cents")
    assert linked.complaints()[:2] == [
        "src/Bank.java:4: suspect: REQ-1 on Bank#lock(int): the code changed",
        "src/Bank.java:8: suspect: REQ-2 on Bank#fine(int): the requirement changed",
    ]
    linked.confirm("REQ-1", f"{JAVA}:5")
    assert linked.failures() == ["suspect REQ-2"]


def test_a_link_to_a_type_covers_all_of_it_but_its_name(bank):
    bank.edit(JAVA, "class Bank {", "class Bank { int most = 5; Bank() {}")
    bank.confirm("REQ-1", JAVA)
    bank.edit(JAVA, "Bank", "Branch")
    assert bank.links() == ["REQ-1 Branch confirmed"]
    bank.watch()
    bank.edit(JAVA, "most = 5", "most = 6")
    assert bank.links() == ["REQ-1 Branch suspect code"]


def test_decisions_follow_a_rename_and_a_move(linked):
    linked.reject("REQ-2", "Bank#lock")
    linked.edit(JAVA, "boolean lock", "boolean block")
    (linked.root / JAVA).rename(linked.root / "Moved.java")
    assert linked.links() == ["REQ-1 Bank#block(int) confirmed", FINE]
    rejected = linked.sources().evidence.rejections
    assert [(name, end.path, end.name) for name, end in rejected] == [
        ("REQ-2", "Moved.java", "bank.Bank#block(int)")
    ]


def test_any_write_notes_where_followed_code_is(linked):
    linked.edit(JAVA, "boolean lock", "boolean isBarred")
    linked.exempt("Bank#rate", "Arithmetic")
    linked.edit(JAVA, ">= 5", "> 5")
    assert linked.links()[0] == "REQ-1 Bank#isBarred(int) suspect code"


def test_a_followed_link_can_be_rejected_and_undone(linked):
    linked.edit(JAVA, "boolean lock", "boolean block")
    linked.edit(JAVA, "int fine", "int fee")
    linked.reject("REQ-1", "Bank#block")
    assert linked.links() == ["REQ-2 Bank#fee(int) confirmed"]
    linked.edit(JAVA, "int fee", "int charge")
    linked.undo("REQ-2", "Bank#charge")
    assert linked.links() == []


@pytest.mark.parametrize(
    ("now", "successor"),
    [
        ("", None),
        ("void dropOwner(long id) { check(id); owners.drop(id); log.gone(id); }", "dropOwner"),
        ("void deleteOwner(long id) { archive.put(id); }", "deleteOwner"),
    ],
)  # fmt: skip
def test_a_neighbour_with_a_like_name_is_no_successor(bank, now, successor):
    gone = "void deleteOwner(int id) { check(id); owners.drop(id); log.gone(id); }"
    bank.write("Owners.java", f"class Owners {{\n{gone}\nvoid createOwner(int id) {{ n++; }} }}")
    bank.confirm("REQ-1", "Owners#deleteOwner")
    bank.edit("Owners.java", gone, now)
    proposal = f"; is it now Owners#{successor}(long)?" if successor else ""
    assert bank.complaints()[0].endswith(f"no longer exists{proposal}")


def test_two_twins_break_the_link_with_a_proposal(linked):
    twin = "boolean other(int failures) { return failures >= 5; }\nboolean locks"
    linked.edit(JAVA, "boolean lock", twin)
    assert "Bank#lock(int) no longer exists; is it now Bank#locks(int)?" in linked.complaints()[0]
    assert linked.confirm("REQ-1", "Bank#locks").replaces == ["Bank#lock(int)"]
    assert linked.links() == ["REQ-1 Bank#locks(int) confirmed", FINE]


def test_a_deleted_method_does_not_hand_its_link_to_an_old_twin(bank):
    bank.write("Other.java", "class Other { boolean big(int failures) { return failures >= 5; } }")
    bank.confirm("REQ-1", "Other#big")
    (bank.root / "Other.java").unlink()
    assert bank.links() == ["REQ-1 Other#big(int) broken code"]
    bank.undo("REQ-1", "Other.java")
    assert bank.links() == []


def test_a_link_to_a_deleted_requirement_is_broken_and_can_be_undone(linked):
    linked.edit("requirements.md", "REQ-2", "REQ-3")
    assert linked.failures() == ["broken REQ-2", "unimplemented REQ-3"]
    linked.undo("REQ-2", "Bank#fine")
    assert linked.links() == [LOCK]


def test_an_exemption_turns_suspect(linked):
    linked.exempt("Bank#rate", "Arithmetic")
    linked.edit(JAVA, "? 10", "? 20")
    assert linked.links()[-1] == "exempt Bank#rate(int) suspect code"
    linked.confirm_suspect("src")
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
    linked.confirm_suspect(*choices)
    assert linked.failures() == [f"suspect {name}" for name in left]


def test_bulk_leaves_broken_links_to_a_person(linked):
    linked.edit(JAVA, "lock(int failures)", "locks(long failures)")
    assert "it is broken" in linked.confirm_suspect(".")[0]
    linked.edit(JAVA, "    boolean locks", "// @req REQ-1\nboolean locks")
    linked.watch()
    assert "broken REQ-1" in linked.failures()


def test_marked_links_are_watched_only_after_watch(bank):
    bank.edit(JAVA, "class Bank", "// @req REQ-1, REQ-2\nclass Bank")
    assert bank.failures("write") == ["unwatched REQ-1", "unwatched REQ-2"]
    assert bank.complaints()[0] == (
        "src/Bank.java:3: unwatched: REQ-1 on Bank: "
        "a change would go unnoticed; run `reqlens watch`"
    )
    assert bank.watch().new == 2
    assert bank.failures() == []
    bank.edit(JAVA, ">= 5", "> 5")
    bank.watch()
    assert bank.links() == ["REQ-1 Bank suspect code", "REQ-2 Bank suspect code"]


def test_a_marked_link_ends_with_its_marker(watched):
    watched.confirm("REQ-1", "Bank#lock")
    for verb in ("reject", "undo"):
        assert "remove the marker" in watched.refusal(verb, "REQ-1", "Bank#lock")
    watched.edit(JAVA, "// @req REQ-1", "")
    assert watched.links() == []


def test_renaming_and_changing_marked_code_at_once_is_noticed(watched):
    watched.edit(JAVA, "lock(int failures)", "isBarred(long failures)")
    assert watched.links() == ["REQ-1 Bank#isBarred(long) suspect marker"]


def test_marked_code_stays_watched_when_other_code_takes_its_name(watched):
    watched.edit(JAVA, "boolean lock", "boolean block")
    watched.edit(JAVA, "private int rate", "private int lock")
    [link] = watched.sources().evidence.links
    assert (link.end.short_name, link.is_watched) == ("Bank#block(int)", True)


def test_watching_keeps_the_fingerprints_of_a_file_that_cannot_be_read(watched):
    text = (watched.root / JAVA).read_text()
    (watched.root / JAVA).write_bytes(bytes(range(256)))
    assert "could be read" in watched.refusal("watch")
    watched.write(JAVA, text)
    assert watched.sources().evidence.links[0].is_watched


def test_an_outdated_revision_is_suspect_until_the_marker_changes(project):
    project.write("requirements.md", "# Lock\n`req~lock~2`\n\nIt locks.\n\nNeeds: impl\n")
    project.write("A.java", "// [impl->req~lock~2]\nclass A {\n// [impl->req~lock~1]\nint x; }")
    assert project.links() == ["req~lock A suspect revision"]
    assert "revision in the marker at A.java:3" in project.refusal("confirm", "req~lock", "A.java")


@pytest.mark.parametrize("body", [";", " { return count >= limit; }"])
def test_a_few_tokens_do_not_pass_a_confirmation_to_unrelated_code(bank, body):
    bank.write("src/Guard.java", f"interface Guard {{ boolean isLocked(){body} }}")
    bank.confirm("REQ-1", "Guard#isLocked")
    (bank.root / "src/Guard.java").unlink()
    bank.write("src/Queue.java", f"interface Queue {{ boolean isFull(){body} }}")
    assert bank.links() == ["REQ-1 Guard#isLocked() broken code"]


def test_a_team_can_rely_on_revisions_alone(bank):
    bank.edit(JAVA, "class Bank", "// @req REQ-1, REQ-2\nclass Bank")
    bank.write("reqlens.toml", "[check]\nrequire-watched = false")
    assert bank.failures() == []
    assert bank.check().notices[0].startswith("2 links are not watched")


@pytest.mark.parametrize(
    ("old", "new", "now_on"),
    [
        ("    boolean lock", "void log() {}\nboolean lock", "Bank#log()"),
        (
            "boolean lock(int failures) {\n        return failures >= 5;\n    }",
            "",
            "Bank#fine(int)",
        ),
        ("boolean lock(int failures) {", "{", "Bank"),
    ],
)
def test_a_marker_that_slid_waits_for_a_person(watched, old, new, now_on):
    before = (watched.root / JAVA).read_text()
    watched.edit(JAVA, old, new)
    watched.watch(prune=True)
    assert watched.confirm_suspect(".") == [
        "the marker was on Bank#lock(int); confirm it by itself"
    ]
    assert watched.links() == [f"REQ-1 {now_on} suspect marker"]
    after = (watched.root / JAVA).read_text()
    watched.write(JAVA, before)
    assert watched.links() == [LOCK]
    watched.write(JAVA, after)
    watched.confirm("REQ-1", now_on)
    assert watched.links() == [f"REQ-1 {now_on} confirmed"]
    assert watched.watch().leftovers == 0


def test_a_fingerprint_outlives_its_marker_until_it_is_pruned(watched):
    watched.edit(JAVA, ">= 5", "> 5")
    for prune, failure in [(False, "suspect REQ-1"), (True, "unwatched REQ-1")]:
        watched.edit(JAVA, "REQ-1", "REQ-11")
        assert watched.watch(prune).leftovers == 1
        watched.edit(JAVA, "REQ-11", "REQ-1")
        assert watched.failures()[0] == failure


def test_ticking_a_box_changes_nothing(bank):
    bank.edit("requirements.md", "account.\n", "account.\n\n- [ ] Warn\n- [x] Log\n")
    bank.confirm("REQ-1", "Bank#lock")
    bank.edit("requirements.md", "[ ] Warn\n- [x]", "[X] Warn\n- [ ]")
    assert bank.links() == [LOCK]


def test_the_editor_shows_an_unwatched_marker_and_offers_to_watch(bank):
    bank.edit(JAVA, "class Bank", "// @req REQ-1, REQ-2\nclass Bank")
    snapshot = Snapshot(bank.sources())
    assert [(each.code, each.underline.text) for each in flaws(snapshot.sources)] == [
        ("unwatched", "REQ-1"),
        ("unwatched", "REQ-2"),
    ]
    first, _, everything = actions_at(snapshot, JAVA, 3, "")[:3]
    assert (first.title, everything.title) == ("Watch the link to REQ-1", "Watch all 2 links")
    for offer, left in [(first, ["unwatched REQ-2"]), (everything, [])]:
        subject = subject_of([Snapshot(bank.sources())], JAVA, offer.name, offer.requirement)
        decide(subject, offer.verb, {})
        assert bank.failures() == left


def test_a_followed_rename_is_not_forgotten_at_the_next_edit(linked):
    linked.edit(JAVA, "days * rate(days)", "Math.min(days * rate(days), days + 100)")
    linked.confirm("REQ-2", "Bank#fine")
    linked.reject("REQ-1", "Bank#fine")
    linked.edit(JAVA, "int fine", "int zzz")
    linked.edit(JAVA, "100", "200")
    assert linked.links() == [LOCK, "REQ-2 Bank#zzz(int) suspect code"]
    assert [end.short_name for _, end in linked.sources().evidence.rejections] == ["Bank#zzz(int)"]
    linked.edit(JAVA, "Math.min(days * rate(days), days + 200)", "other(1) - other(2)")
    assert linked.links()[1] == "REQ-2 Bank#fine(int) broken code"


@pytest.mark.parametrize(
    ("marker", "link"), [("", "(int) broken"), ("// @req REQ-1\n", "(long) suspect")]
)
def test_a_method_in_place_beats_a_distant_copy(bank, marker, link):
    bank.edit(JAVA, "    boolean lock", marker + "boolean lock")
    bank.confirm("REQ-1", "Bank#lock")
    bank.write("src/Demo.java", (bank.root / JAVA).read_text().replace("Bank", "Demo"))
    bank.edit(JAVA, "int failures", "long failures")
    assert f"REQ-1 Bank#lock{link} code" in bank.links()
