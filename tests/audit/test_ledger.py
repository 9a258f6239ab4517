import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from reqlens.code.ends import code_end
from reqlens.features.decisions.verbs import confirm, exempt
from reqlens.links.ledger import read_ledger, record

VERSION_1 = Path(__file__).with_name("ledger-version-1.jsonl")

WRITER = """
import os, sys, threading
from pathlib import Path
from reqlens.links.ledger import Decision, record

def write(name):
    code = "1:" + "0" * 16
    for number in range(int(sys.argv[3])):
        decision = Decision(
            verdict="exempt", name=f"{name}#m{number}()", path="A.java", reason="Why not",
            by=name, at="2027-01-01T00:00:00Z", code=code,
        )
        record(Path(sys.argv[1]), [decision])
"""


def start_writer(root, name, count, ending):
    command = [sys.executable, "-c", WRITER + ending, root, name, str(count)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def merged(project, ours, theirs):
    """Runs two lists of commands on two branches, and merges those."""
    project.commit()
    project.git("branch", "theirs")
    for branch, commands in (("theirs", theirs), ("main", ours)):
        project.git("switch", branch)
        for command in commands:
            project.do(*command.split())
        project.commit()
    project.git("merge", "theirs", "--message=Merge")
    return project


def test_a_version_1_ledger_is_read_and_written_back_unchanged(bank):
    bank.write(".reqlens/ledger.jsonl", VERSION_1.read_text("utf-8"))
    bank.edit("src/Bank.java", "    int fine", "    // @req REQ-2\n    int fine")
    assert bank.links() == [
        "REQ-1 Bank#lock(int) confirmed",
        "REQ-2 Bank#fine(int) confirmed",
        "exempt Bank#rate(int) confirmed",
    ]
    evidence = bank.sources().evidence
    assert all(link.is_watched for link in evidence.links)
    assert list(evidence.rejections) == [
        ("REQ-2", code_end("src/Bank.java", "bank.Bank#lock(int)"))
    ]
    record(bank.root, [])
    assert bank.ledger.read_text("utf-8") == VERSION_1.read_text("utf-8")


def test_branches_that_each_start_a_ledger_merge(bank):
    merged(bank, ["confirm REQ-1 Bank#lock"], ["confirm REQ-2 Bank#fine"])
    assert bank.failures() == []
    assert bank.git("ls-files", ".reqlens").split() == [
        f".reqlens/{name}" for name in (".gitattributes", ".gitignore", "ledger.jsonl")
    ]


def test_branches_that_add_at_the_same_spot_merge(linked):
    merged(linked, ["confirm REQ-2 Bank#rate"], ["confirm REQ-2 Bank#lock"])
    assert len(linked.links()) == 4
    assert linked.failures() == []


def test_branches_that_change_neighbouring_lines_merge(linked):
    merged(linked, ["reject REQ-1 Bank#lock", "confirm REQ-1 Bank"], ["undo REQ-2 Bank#fine"])
    assert linked.links() == ["REQ-1 Bank confirmed"]
    assert linked.failures() == ["unimplemented REQ-2"]


def test_a_mended_link_stays_mended_after_a_merge(linked):
    linked.edit("src/Bank.java", "lock(int", "locks(long")
    merged(linked, ["confirm REQ-1 Bank#locks"], ["confirm REQ-2 Bank#fine --by Bo"])
    assert linked.failures() == []


@pytest.mark.parametrize("settling", ["confirm", "reject", "undo"])
def test_branches_that_disagree_are_reported_until_someone_decides(linked, settling):
    merged(linked, ["confirm REQ-1 Bank#rate"], ["reject REQ-1 Bank#rate"])
    linked.do("exempt", "Bank", "--reason", "Another write")
    assert (
        "disputed: two branches decided differently on REQ-1 and Bank#rate"
        in linked.run("check").out
    )
    assert "REQ-1 Bank#rate(int) confirmed" not in linked.links()
    linked.do(settling, "REQ-1", "Bank#rate")
    assert linked.failures() == []


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (
            '{"requirement": "REQ-2"',
            '<<<<<<< HEAD\n{"requirement": "REQ-2"',
            "3: has a merge conflict",
        ),
        ('"reqlens-ledger": 1', '"reqlens-ledger": 2, "more": 1', "1: has version 2"),
        ('{"reqlens-ledger": 1}\n', "", "1: the first line is missing"),
        ('{"reqlens-ledger": 1}', '"reqlens-ledger"', "1: damaged line"),
        ('"REQ-2", ', '"REQ-2" ', "3: damaged line"),
        ('"requirement": "REQ-2", ', "", "3: damaged line: `requirement` is missing"),
        ('"confirmed"', '"approved"', "2: damaged line"),
        ('"at": "', '"at": "on ', "2: damaged line"),
        ('"code": "1:', '"code": "2:', "2: damaged line"),
    ],
)
def test_a_flawed_ledger_is_reported_and_never_overwritten(linked, old, new, complaint):
    stale = linked.sources()
    linked.edit(".reqlens/ledger.jsonl", old, new)
    for command in (["confirm", "REQ-1", "Bank"], ["watch"], ["check"]):
        assert f".reqlens/ledger.jsonl:{complaint}" in linked.refuses(*command)
    with pytest.raises(Exception, match="Nothing was written"):
        confirm(stale, "REQ-1", "Bank")


def test_a_ledger_that_windows_saved(linked):
    text = linked.ledger.read_text()
    linked.ledger.write_bytes(text.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert linked.failures() == []
    linked.ledger.write_bytes(text.encode("utf-16"))
    assert "save it as UTF-8" in linked.refuses("check")


def test_a_writer_with_an_old_view_undoes_nothing(linked):
    linked.edit("src/Bank.java", "boolean lock", "boolean block")
    stale = linked.sources()
    linked.do("reject", "REQ-1", "Bank#block")
    exempt(stale, "Bank#rate", "Arithmetic")
    assert linked.links() == ["REQ-2 Bank#fine(int) confirmed", "exempt Bank#rate(int) confirmed"]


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
    before = linked.ledger.read_bytes()
    ending = f"os.{step} = lambda *_: (print(flush=True), sys.stdin.read())\nwrite('A')"
    with start_writer(linked.root, "A", 1, ending) as writer:
        assert writer.stdout.readline()
        writer.send_signal(signal.SIGKILL)
    assert linked.ledger.read_bytes() == before
    linked.do("confirm", "REQ-2", "Bank#rate")
    assert len(linked.links()) == 3
    assert not list(linked.ledger.parent.glob("*.tmp"))


def test_a_full_disk_loses_nothing(linked, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fail)
    assert "was left as it was: No space left" in linked.refuses("confirm", "REQ-2", "Bank#rate")
    assert not list(linked.ledger.parent.glob("*.tmp"))


def test_a_dispute_can_be_undone_after_its_code_is_renamed(bank):
    merged(bank, ["confirm REQ-1 Bank#lock"], ["reject REQ-1 Bank#lock"])
    bank.write("matrix.csv", "requirement,path,line\nREQ-1,src/Bank.java,4\n")
    assert "decided differently" in bank.refuses("confirm", "--from", bank.root / "matrix.csv")
    bank.edit("src/Bank.java", "lock(", "block(")
    assert "disputed" in " ".join(bank.failures())
    bank.do("undo", "REQ-1", "Bank#lock")
    assert "disputed" not in " ".join(bank.failures())


def test_a_merge_brings_back_no_link_that_was_renamed_and_withdrawn(bank):
    bank.do("confirm", "REQ-1", "Bank#lock")
    bank.commit()
    bank.git("switch", "--create", "theirs")
    bank.do("confirm", "REQ-2", "Bank#fine")
    bank.commit()
    bank.git("switch", "main")
    bank.edit("src/Bank.java", "lock(", "block(")
    bank.do("undo", "REQ-1", "Bank#block")
    bank.commit()
    bank.git("merge", "theirs", "--message=Merge")
    assert bank.links() == ["REQ-2 Bank#fine(int) confirmed"]


@pytest.mark.parametrize("body", [";", " { return count >= limit; }"])
def test_a_few_tokens_do_not_pass_a_confirmation_to_unrelated_code(bank, body):
    bank.write("src/Guard.java", f"interface Guard {{ boolean isLocked(){body} }}")
    bank.do("confirm", "REQ-1", "Guard#isLocked")
    (bank.root / "src/Guard.java").unlink()
    bank.write("src/Queue.java", f"interface Queue {{ boolean isFull(){body} }}")
    assert bank.links() == ["REQ-1 Guard#isLocked() broken code"]


def test_an_import_overrules_no_rejection_of_the_type(bank):
    bank.do("reject", "REQ-1", "src/Bank.java")
    bank.write("matrix.csv", "requirement,path,line\nREQ-1,src/Bank.java,4\n")
    assert "rejected this link" in bank.refuses("confirm", "--from", bank.root / "matrix.csv")


def test_a_report_never_takes_the_ledgers_place(linked):
    assert "would overwrite" in linked.refuses("report", "--no-suggestions", "--csv", linked.ledger)


def test_what_is_handed_on_names_no_folder_of_this_machine(bank):
    bank.write("../outside.md", "## REQ-1: Lockout\n\n## REQ-1: Again\n")
    bank.write("reqlens.toml", 'requirements = "../outside.md"')
    bank.do("check", "--write-baseline")
    bank.do("report", "--no-suggestions", "--output", bank.root / "report.html")
    for name in (".reqlens/baseline.jsonl", "report.html"):
        text = (bank.root / name).read_text()
        assert "../outside.md" in text
        assert str(bank.root.parent) not in text
