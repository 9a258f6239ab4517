import os
import pty
import re
import subprocess
import sys
import termios

import pytest
import readchar

JAVA = "src/Bank.java"


@pytest.fixture
def review(bank, monkeypatch):
    """Presses keys, and returns the screens."""

    def run(keys, *arguments):
        pressed = iter(keys)

        def press():
            sys.stdout.write("\f")
            return next(pressed)

        with monkeypatch.context() as patch:
            patch.setattr(sys.stdin, "isatty", lambda: True)
            patch.setattr(sys.stdout, "isatty", lambda: True)
            patch.setattr(readchar, "readkey", press)
            patch.setenv("COLUMNS", "120")
            patch.setenv("LINES", "30")
            out = bank.do("review", *arguments).out
        return [re.sub(r"\x1b\[[;?\d]*[a-zA-Z]", "", screen) for screen in out.split("\f")]

    return run


def test_it_shows_what_changed_on_either_side(linked, review):
    linked.commit()
    linked.edit(JAVA, ">= 5", "> 5")
    linked.edit("requirements.md", "ten cents", "twenty cents")
    linked.commit()
    first, second, end = review("yn", "--no-suggestions")
    assert "-    return failures >= 5;\n+    return failures > 5;" in first
    assert "costs [-ten-] {+twenty+} cents" in second
    assert "Confirmed 1, rejected 1, left 0." in end
    assert linked.links() == ["REQ-1 Bank#lock(int) confirmed"]


def test_without_git_it_shows_todays_code_as_text(linked, review):
    linked.edit(JAVA, ">= 5;", "> 5; // [bold]\x1b[2J")
    screen, _ = review("q", "--no-suggestions")
    assert "Git has no commit" in screen
    assert "return failures > 5; // [bold]\ufffd[2J" in screen


def test_going_back_changes_a_decision(linked, review):
    linked.edit(JAVA, "return", "go(); return")
    screens = review("nbyxs", "--no-suggestions")
    assert "You rejected this." in screens[2]
    assert linked.failures() == ["suspect REQ-2"]


def test_a_broken_link_is_mended_or_dropped(linked, review):
    linked.edit(JAVA, "lock(int", "locks(long")
    linked.do("confirm", "REQ-2", "Bank#rate")
    linked.edit(JAVA, "fine(int", "zzz(long")
    screens = review("yyn", "--no-suggestions")
    assert "is it now Bank#locks(long)?" in screens[0]
    assert "has no Bank#fine(int)" in screens[2]
    assert linked.links() == ["REQ-1 Bank#locks(long) confirmed", "REQ-2 Bank#rate(int) confirmed"]


def test_suggestions_of_one_requirement(library, bank, review):
    bank.root = library
    screens = review("yq", "REQ-2")
    assert "suggested" in screens[0]
    assert [link.split()[0] for link in bank.links()] == ["REQ-2"]


def test_in_a_terminal_an_interrupt_keeps_what_was_decided(linked):
    linked.edit(JAVA, "return", "go(); return")
    command = [sys.executable, "-m", "reqlens", "review", "--no-suggestions", "--root", linked.root]
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs) as process:
        for key in (b"y", b"\x03"):
            seen = b""
            while b"quit" not in seen:
                seen += os.read(ours, 4096)
            # The key counts only once the terminal has left line mode.
            while termios.tcgetattr(theirs)[3] & termios.ICANON:
                assert process.poll() is None
            os.write(ours, key)
    os.close(ours)
    os.close(theirs)
    assert process.returncode == 0
    assert linked.failures() == ["suspect REQ-2"]


def test_it_shows_what_changed_in_a_child(bank, review):
    bank.do("confirm", "REQ-1", "REQ-2")
    bank.commit()
    bank.edit("requirements.md", "ten cents", "twenty cents")
    screen, _ = review("y", "--no-suggestions")
    assert "Five wrong PINs lock the account.\n\nis refined by\nREQ-2" in screen
    assert "costs [-ten-] {+twenty+} cents" in screen
    assert "suspect REQ-1" not in bank.failures()


def test_a_suggested_child_is_reviewed(bank, review):
    bank.edit(
        "requirements.md", "## REQ-1", "## BR-1: A late book costs a fine each day\n\n## REQ-1"
    )
    bank.write("reqlens.toml", 'levels = ["BR-*", "REQ-*"]')
    [screen, *_] = review("yq", "requirements.md")
    assert "is refined by\nREQ-2  Fines" in screen
    assert [each.child for each in bank.sources().ledger.decisions] == ["REQ-2"]


def test_it_shows_what_changed_in_a_helper(linked, review):
    linked.commit()
    linked.edit(JAVA, "? 10", "? 20")
    screen, _ = review("q", "--no-suggestions")
    assert "rate changed, which fine calls" in screen
    assert "-    return days > 0 ? 10 : 0;\n+    return days > 0 ? 20 : 0;" in screen
