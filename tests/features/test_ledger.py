"""The ledger's files: through git, from the first format, and when they are damaged."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from reqlens.base.problems import InputError
from reqlens.code.ends import code_end
from reqlens.features.decisions.matrix_import import BadRowsError, import_matrix
from reqlens.features.decisions.verbs import confirm, exempt
from reqlens.links.ledger import read_ledger

JAVA = "src/Bank.java"
LEDGER = ".reqlens/ledger.jsonl"
LOCK, FINE = "REQ-1 Bank#lock(int) confirmed", "REQ-2 Bank#fine(int) confirmed"
VERSION_1 = Path(__file__).with_name("ledger-version-1.jsonl").read_text("utf-8")

WRITER = """
import os, sys, threading
from pathlib import Path
from reqlens.links.ledger import new_id, record
from reqlens.links.records import Decision

def write(name):
    for number in range(int(sys.argv[3])):
        decision = Decision(
            id=new_id(), verdict="exempt", name=f"{name}#m{number}()", path="A.java",
            reason="Why not", by=name, at="2027-01-01T00:00:00Z", code="1:" + "0" * 16,
        )
        record(Path(sys.argv[1]), [decision])
"""


def start_writer(root, name, count, ending):
    command = [sys.executable, "-c", WRITER + ending, root, name, str(count)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def merged(project, ours, theirs):
    """Takes two lists of steps on two branches, and merges those."""
    project.commit()
    project.git("branch", "theirs")
    for branch, steps in (("theirs", theirs), ("main", ours)):
        project.git("switch", branch)
        for step in steps:
            verb, *arguments = step.split()
            getattr(project, verb)(*arguments)
        project.commit()
    project.git("merge", "theirs", "--message=Merge")


def newest_file(project):
    return max(path for path in project.stored() if path != LEDGER)


@pytest.fixture
def old(bank):
    """As version 0.1.0 left it."""
    bank.write(LEDGER, VERSION_1)
    bank.write(".reqlens/.gitattributes", "ledger.jsonl merge=union\n")
    bank.edit(JAVA, "    int fine", "    // @req REQ-2\n    int fine")
    return bank


def test_the_first_format_opens_whole_and_keeps_its_state(old):
    def state():
        evidence = old.sources().evidence
        return old.links(), [link.origin for link in evidence.links], dict(evidence.rejections)

    before = state()
    assert before[0] == [LOCK, FINE, "exempt Bank#rate(int) confirmed"]
    assert before[1][0] == "imported from matrix.csv by Zoë on 2027-01-02"
    assert list(before[2]) == [("REQ-2", code_end(JAVA, "bank.Bank#lock(int)"))]
    assert old.failures() == []
    old.reject("REQ-1", "Bank#rate")
    old.undo("REQ-1", "Bank#rate")
    assert state() == before
    # Only the version has changed, which makes an older reqlens refuse it.
    assert old.stored()[LEDGER].decode() == VERSION_1.replace('ledger": 1', 'ledger": 2')


def test_a_suspect_link_of_the_first_format_stays_so(old):
    old.edit(JAVA, ">= 5", "> 5")
    old.watch()
    assert old.failures() == ["suspect REQ-1"]
    old.confirm("REQ-1", "Bank#lock")
    assert old.failures() == []


def test_a_dispute_of_the_first_format_stays_and_an_overruled_line_is_none(old):
    confirmed = VERSION_1.splitlines()[3]
    old.write(LEDGER, VERSION_1 + confirmed.replace("REQ-1", "REQ-2") + "\n")
    assert old.failures() == []
    old.write(LEDGER, VERSION_1 + confirmed.replace('"confirmed"', '"rejected"') + "\n")
    assert "disputed" in old.failures()
    old.confirm("REQ-1", "Bank#lock")
    assert old.failures() == []


def test_a_branch_in_the_first_format_revives_nothing(old):
    renames = [f"edit {JAVA} lock( block(", f"edit {LEDGER} #lock( #block("]
    merged(old, ["undo REQ-1 Bank#lock"], renames)
    assert old.failures() == ["unimplemented REQ-1"]


def test_branches_that_each_start_a_ledger_merge(bank):
    merged(bank, ["confirm REQ-1 Bank#lock"], ["confirm REQ-2 Bank#fine"])
    assert bank.links() == [LOCK, FINE]


def test_branches_that_confirm_one_link_again_merge(linked):
    linked.edit(JAVA, ">= 5", "> 5")
    merged(linked, ["confirm REQ-1 Bank#lock"], ["confirm REQ-1 Bank#lock"])
    assert linked.failures() == []


def test_a_mended_link_stays_mended_after_a_merge(linked):
    linked.edit(JAVA, "lock(int", "locks(long")
    merged(linked, ["confirm REQ-1 Bank#locks"], ["confirm REQ-2 Bank#fine"])
    assert linked.failures() == []


def test_following_a_rename_does_not_revive_what_a_branch_undid(linked):
    merged(linked, [f"edit {JAVA} lock( block(", "watch"], ["undo REQ-1 Bank#lock"])
    assert linked.failures() == ["unimplemented REQ-1"]


def test_branches_disagree_under_different_names_too(linked):
    ours = [f"edit {JAVA} lock( block(", "confirm REQ-1 Bank#block"]
    merged(linked, ours, ["reject REQ-1 Bank#lock"])
    assert linked.failures() == ["disputed", "unimplemented REQ-1"]


@pytest.mark.parametrize("settling", ["confirm", "reject", "undo"])
def test_branches_that_disagree_are_reported_until_someone_decides(linked, settling):
    merged(linked, ["confirm REQ-1 Bank#rate"], ["reject REQ-1 Bank#rate"])
    linked.exempt("Bank", "Another write")
    [complaint] = linked.complaints()
    assert "disputed: two branches decided differently on REQ-1 and Bank#rate" in complaint
    assert "REQ-1 Bank#rate(int) confirmed" not in linked.links()
    getattr(linked, settling)("REQ-1", "Bank#rate")
    assert linked.failures() == []


def test_a_dispute_can_be_undone_after_its_code_is_renamed(bank):
    merged(bank, ["confirm REQ-1 Bank#lock"], ["reject REQ-1 Bank#lock"])
    bank.write("matrix.csv", "requirement,path,line\nREQ-1,src/Bank.java,4\n")
    with pytest.raises(BadRowsError):
        import_matrix(bank.sources(), bank.root / "matrix.csv")
    bank.edit(JAVA, "lock(", "block(")
    assert "disputed" in bank.failures()
    bank.undo("REQ-1", "Bank#lock")
    assert "disputed" not in bank.failures()


def test_a_revert_takes_back_its_decision_alone(bank):
    bank.confirm("REQ-1", "Bank#lock")
    bank.edit(JAVA, ">= 5", "> 5")
    bank.commit()
    bank.confirm("REQ-1", "Bank#lock")
    again = bank.commit()
    bank.confirm("REQ-2", "Bank#fine")
    bank.commit()
    bank.git("revert", "--no-edit", again)
    assert bank.links() == ["REQ-1 Bank#lock(int) suspect code", FINE]


def test_a_cherry_pick_brings_its_decision_alone(bank):
    start = bank.commit()
    bank.confirm("REQ-1", "Bank#lock")
    bank.commit()
    bank.confirm("REQ-2", "Bank#fine")
    second = bank.commit()
    bank.git("switch", "--create", "release", start)
    bank.git("cherry-pick", second)
    assert bank.links() == [FINE]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('{"id"', '<<<<<<< HEAD\n{"id"', "2: has a merge conflict"),
        ('"reqlens-ledger": 2', '"reqlens-ledger": 3, "more": 1', "1: has version 3"),
        ('{"reqlens-ledger": 2}\n', "", "1: the first line is missing"),
        ('{"reqlens-ledger": 2}', '{"reqlens-ledger": "2"}', "1: damaged line: it must be {"),
        ('"REQ-2", ', '"REQ-2" ', "2: damaged line"),
        ('"requirement": "REQ-2", ', "", "2: damaged line: `requirement` is missing"),
        ('"confirmed"', '"approved"', "2: damaged line"),
        ('"at": "', '"at": "on ', "2: damaged line"),
        ('"code": "1:', '"code": "2:', "2: damaged line"),
    ],
)
def test_a_flawed_ledger_is_reported_and_not_added_to(linked, old, new, complaint):
    stale = linked.sources()
    path = newest_file(linked)
    linked.edit(path, old, new)
    for call in (["confirm", "REQ-1", "Bank"], ["watch"], ["check"]):
        assert f"{path}:{complaint}" in linked.refusal(*call)
    with pytest.raises(InputError, match="Nothing was written"):
        confirm(stale, "REQ-1", "Bank")


def test_a_later_version_may_add_keys_and_advisory_lines(linked):
    proposal = '{"verdict": "proposed", "requirement": "REQ-1", "advisory": true}\n'
    linked.edit(newest_file(linked), '{"id"', proposal + '{"note": "Seen", "id"')
    assert linked.links() == [LOCK, FINE]
    assert linked.failures() == []


def test_a_ledger_that_windows_saved(linked):
    file = linked.root / newest_file(linked)
    text = file.read_text()
    file.write_bytes(text.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert linked.failures() == []
    file.write_bytes(text.encode("utf-16"))
    assert "save it as UTF-8" in linked.refusal("check")


def test_a_writer_with_an_old_view_undoes_nothing(linked):
    linked.edit(JAVA, "boolean lock", "boolean block")
    stale = linked.sources()
    linked.reject("REQ-1", "Bank#block")
    exempt(stale, "Bank#rate", "Arithmetic")
    assert linked.links() == [FINE, "exempt Bank#rate(int) confirmed"]


def test_concurrent_writers_lose_nothing(tmp_path):
    ending = """
print(flush=True)
sys.stdin.read()
for name in "AB":
    threading.Thread(target=write, args=[sys.argv[2] + name]).start()
"""
    writers = [start_writer(tmp_path, name, 10, ending) for name in "XYZ"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    ledger = read_ledger(tmp_path)
    assert (len(ledger.decisions), ledger.problems) == (60, [])


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_kill_during_a_write_loses_nothing(linked, step):
    ending = f"os.{step} = lambda *_: (print(flush=True), sys.stdin.read())\nwrite('A')"
    with start_writer(linked.root, "A", 1, ending) as writer:
        assert writer.stdout.readline()
        writer.send_signal(signal.SIGKILL)
    assert linked.links() == [LOCK, FINE]
    linked.confirm("REQ-2", "Bank#rate")
    assert len(linked.links()) == 3


def test_a_full_disk_loses_nothing(linked, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fail)
    assert "was not written: No space left" in linked.refusal("confirm", "REQ-2", "Bank#rate")


def test_watch_widens_the_links_of_the_first_format(old):
    old.undo("", "Bank#rate")
    old.edit(JAVA, "? 10", "? 20")
    assert old.failures() == []
    assert "would widen 2 links" in old.check().notices[0]
    assert old.watch().widened == 2
    assert old.sources().evidence.links[0].origin == "imported from matrix.csv by Zoë on 2027-01-02"
    old.edit(JAVA, "? 20", "? 30")
    assert old.failures() == ["suspect REQ-2"]
