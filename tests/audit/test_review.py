import os
import pty
import re
import subprocess
import sys
import termios

import pytest
import readchar

from reqlens.features.decisions.proposals import Wish, propose

JAVA = "src/Bank.java"


@pytest.fixture
def review(bank, monkeypatch):
    """Presses keys, and returns the screens. A prompt takes a whole item of `keys`."""

    def run(keys, *arguments, size=(120, 30)):
        pressed = iter(keys)

        def press(*_):
            sys.stdout.write("\f")
            return next(pressed)

        with monkeypatch.context() as patch:
            patch.setattr(sys.stdin, "isatty", lambda: True)
            patch.setattr(sys.stdout, "isatty", lambda: True)
            patch.setattr(readchar, "readkey", press)
            patch.setattr("builtins.input", press)
            patch.setenv("TERM", "xterm")
            patch.setenv("COLUMNS", str(size[0]))
            patch.setenv("LINES", str(size[1]))
            out = bank.do("review", *arguments).out
        out = re.sub(r"\x1b\[[;?\d]*[a-zA-Z]", "", re.sub(r" *\x1b\[\d+;1H", "\n", out))
        return out.split("\f")

    return run


def test_from_two_requirements_to_a_passing_gate(bank, review):
    screens = review(["1", "n", "Counts to five", "\n", "v", "2", "By billing", "q"])
    assert "REQ-1: Lockout  0 of 2 done\nFive wrong PINs lock the account.\n" in screens[0]
    assert "   5     return failures >= 5;" in screens[0]
    assert "REQ-1: 1 confirmed" in screens[4]
    assert "2 of 2 done." in screens[-1]
    assert bank.failures() == []
    assert bank.sources().evidence.links[0].decision.reason == "Counts to five"
    assert review("") == ["Nothing to review\n"]


def test_a_sitting_resumes_and_a_changed_requirement_returns(bank, review):
    review("\nq")
    assert "REQ-2: Fines  1 of 2 done" in review("q")[0]
    assert "REQ-1" not in bank.do("trace").out
    assert "Reviewed by" in review("q", "REQ-1")[0]
    bank.edit("requirements.md", "Five", "Six")
    assert "REQ-1: Lockout  0 of 2 done" in review("q")[0]


def test_search_then_tests_that_call_the_confirmed_code(bank, review):
    tests = "void a() { b(); } @Test void other() { go(); } @Test void z() { new Bank().fine(1); }"
    bank.write("src/test/BankTest.java", f"package bank; class BankTest {{ {tests} }}")
    screens = review(["/", "Bank#fine", "1", "t", "1", "\n", "q"], "REQ-1")
    assert "BankTest#z()  calls Bank#fine(int)" in screens[4]
    assert bank.links() == ["REQ-1 Bank#fine(int) confirmed", "REQ-1 BankTest#z() confirmed"]


def test_it_shows_what_changed_on_either_side(linked, review):
    linked.edit(JAVA, ">= 5;", "> 5; // [bold]\x1b[2J")
    linked.edit("requirements.md", "ten cents", "twenty cents")
    screens = review("1\nx\nq", "--no-suggestions")
    assert "-    return failures >= 5;\n+    return failures > 5; // [bold]\ufffd[2J" in screens[0]
    assert "costs [-ten-] {+twenty+} cents" in screens[2]
    assert linked.links() == ["REQ-1 Bank#lock(int) confirmed"]


def test_only_a_tick_clears_suspicion_and_undo_brings_it_back(linked, review):
    linked.edit(JAVA, "return", "go(); return")
    screens = review("1\nu1\n1\nq", "--no-suggestions")
    assert "REQ-1: nothing ticked; it still has 1 suspect link" in screens[5]
    assert linked.failures() == ["suspect REQ-1"]


def test_undo_brings_back_the_ticks_and_the_note(bank, review):
    keys = ["1", "/", "Bank#rate", "1", "n", "Both", "\n", "u", "\n", "q"]
    assert "Took back “REQ-1: 2 confirmed”  Note: Both" in review(keys)[8]
    assert [each.decision.reason for each in bank.sources().evidence.links] == ["Both", "Both"]


def test_done_says_what_the_gate_will_still_fail(linked, review):
    linked.do("assess", "REQ-1", "elsewhere", "--reason", "ATM")
    linked.edit("requirements.md", "Five", "Six")
    linked.edit(JAVA, "fine(int", "zzz(long")
    linked.edit("requirements.md", "## REQ-2", "## REQ-3: Cards\n\nCards expire.\n\n## REQ-2")
    screens = review(["1", "\n", "/", "Bank#lock", "1", "\n", "\n", "q"])
    assert "If the verdict still holds, give it again" in screens[0]
    assert "REQ-1: 1 confirmed; it still has a suspect verdict" in screens[2]
    assert "REQ-2: 1 confirmed; it still has 1 broken link" in screens[6]
    assert "REQ-3: nothing ticked; it still has no code and no verdict" in screens[7]


def test_escape_swallows_no_key(bank, review):
    review(["\x1b/", "Bank#rate", "1", "\n", "q"])
    assert bank.links() == ["REQ-1 Bank#rate(int) confirmed"]


def test_it_goes_back_from_a_search_and_to_any_requirement(bank, review):
    bank.write(
        "src/Post.java", f"class Post {{ {''.join(f'void mail{n}() {{}}' for n in range(12))} }}"
    )
    screens = review(["/", "post mail", "b", "g", "REQ-9", "g", "REQ-2", "q"])
    assert "b back" in screens[2]
    assert screens[3].split() == screens[0].split()
    assert "REQ-9" in screens[5]
    assert "REQ-2: Fines" in screens[7]


def test_a_parent_stands_for_its_children_and_does_not_wait_for_code(bank, review):
    bank.confirm("REQ-2", "REQ-1")
    assert re.search("^REQ-2,.*suggested", bank.do("trace", "--format", "csv").out, re.MULTILINE)
    assert "REQ-1: Lockout  0 of 1 done" in review("q")[0]
    assert "REQ-1: Lockout  0 of 1 done" in review("sq", "REQ-2")[1]


def test_the_tests_step_offers_and_finds_only_tests(linked, review):
    tests = """@Provide int wrongPins() { return new Bank().lock(5); }
        @BeforeEach void lockAccount() { new Bank().lock(5); }
        @Property void locks() { new Bank().lock(5); } @Test void staysOpen() { go(); }"""
    linked.write("src/test/BankTest.java", f"package bank; class BankTest {{ {tests} }}")
    screens = review(["t", "/", "open account", "q"], "REQ-1")
    assert re.findall(r"\[ \] (\w+)", screens[1]) == ["locks", "staysOpen"]
    assert re.findall(r"\[ \] (\w+)", screens[3]) == ["staysOpen"]


def test_code_that_changes_while_it_is_shown_is_not_confirmed(linked, review):
    def keys():
        yield "1"
        linked.edit(JAVA, "> 5", "> 50")
        yield from "\nq"

    linked.edit(JAVA, ">= 5", "> 5")
    screen = review(keys(), "--no-suggestions")[2]
    assert "has changed since it was shown" in screen
    assert "+    return failures > 50;" in screen
    assert linked.failures() == ["suspect REQ-1"]


def test_a_broken_link_is_moved_or_dropped(linked, review):
    linked.do("confirm", "REQ-2", "Bank#fine", "--note", "Ten a day")
    linked.edit(JAVA, "lock(int", "locks(long")
    linked.edit(JAVA, "fine(int", "zzz(long")
    keys = ["1", "\n", "r", "Bank#locks", "1", "\n", "q"]
    assert "is it now Bank#locks(long)?" in review(keys, "--no-suggestions")[0]
    assert linked.links() == [
        "REQ-1 Bank#locks(long) confirmed",
        "REQ-2 Bank#locks(long) confirmed",
    ]
    assert linked.sources().evidence.links[1].decision.reason == "Ten a day"


def test_proposals_come_first_and_are_declined_or_accepted(bank, review):
    propose(bank.sources(), "Robo", [Wish("REQ-2", "confirmed", "It sums", "Bank#rate")])
    assert "rate(int)  proposed by Robo: It sums" in review("\nq", "--no-suggestions")[0]
    assert (bank.links(), bank.sources().proposals) == ([], {})
    assert ("REQ-2", "code") not in bank.sources().evidence.reviews
    wishes = [Wish("REQ-2", "confirmed", "It does", "Bank#fine"), Wish("REQ-1", "elsewhere", "ATM")]
    propose(bank.sources(), "Robo", wishes)
    assert re.search(r"proposed +Bank#fine ", bank.do("trace").out)
    assert "Accept 2 proposals" in review("Ayuq", "--no-suggestions")[1]
    said = bank.do("confirm", "--proposed", "--by", "Ada").out
    assert said == "Accepted 2 proposals (provided elsewhere: REQ-1)\n"
    assert bank.failures() == []
    decision = bank.sources().evidence.links[0].decision
    assert (decision.by, decision.reason) == ("Ada", "It does (proposed by Robo)")


@pytest.mark.parametrize("size", [(80, 24), (40, 12), (10, 3)])
def test_a_long_requirement_fits_a_small_terminal(linked, review, size):
    linked.edit("requirements.md", "Five", "Many words. " * 300 + "Five")
    screens = review(["w", *[readchar.key.RIGHT] * 30, "q"], "--no-suggestions", size=size)
    assert all(screen.count("\n") <= size[1] for screen in screens)
    assert size[1] < 24 or "account." in screens[-2]


def test_in_a_terminal_an_interrupt_keeps_what_was_decided(linked):
    linked.edit(JAVA, "return", "go(); return")
    command = [sys.executable, "-m", "reqlens", "review", "--no-suggestions", "--root", linked.root]
    ours, theirs = pty.openpty()
    terminal = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=terminal) as process:
        for key in (b"1", b"\n", b"\x03"):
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


def test_a_suggested_child_is_reviewed_and_then_its_change(bank, review):
    bank.edit(
        "requirements.md", "## REQ-1", "## BR-1: A late book costs a fine each day\n\n## REQ-1"
    )
    bank.write("reqlens.toml", 'levels = ["BR-*", "REQ-*"]')
    assert "1 [ ] REQ-2: Fines" in review("1\nq", "requirements.md")[0]
    assert [each.child for each in bank.sources().ledger.decisions] == ["REQ-2"]
    bank.edit("requirements.md", "ten cents", "twenty cents")
    assert "costs [-ten-] {+twenty+} cents" in review("q", "--no-suggestions")[0]
