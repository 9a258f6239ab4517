"""Verdicts on requirements, notes, and agents' proposals."""

import pytest

from reqlens.base.problems import InputError
from reqlens.code.ends import MethodEnd
from reqlens.engine.snapshot import Snapshot
from reqlens.features.decisions import verbs
from reqlens.features.decisions.answers import accept_proposals
from reqlens.features.decisions.proposals import Wish, propose
from reqlens.features.editor.lenses import lenses
from reqlens.features.editor.overview import overview
from reqlens.features.trace import trace_all

JAVA = "src/Bank.java"
LOCK = MethodEnd(JAVA, "bank.Bank#lock(int)")


def assess(project, name, verdict, reason="By the card reader"):
    return verbs.assess(project.sources(), name, verdict, reason, "Ada")


def states(project):
    return [each.state for each in overview(Snapshot(project.sources())).standings.values()]


def titles(project, path):
    return [each.title for each in lenses(Snapshot(project.sources()), path)]


def traced(project):
    links = trace_all(Snapshot(project.sources()), "method", include_tests=False)
    return [f"{each.requirement} {each.label} {each.status}" for each in links]


@pytest.mark.parametrize("verdict", ["not-applicable", "elsewhere"])
def test_a_waiver_satisfies_the_gate_until_the_requirement_changes(bank, verdict):
    bank.confirm("REQ-2", "Bank#fine")
    assess(bank, "REQ-1", verdict)
    assert bank.failures(require_tests=True) == ["untested REQ-2"]
    assert states(bank) == [verdict, "confirmed"]
    bank.edit("requirements.md", "Five", "Three")
    assert bank.failures("write") == ["suspect REQ-1"]
    assert states(bank) == ["suspect", "confirmed"]
    assess(bank, "REQ-1", verdict)
    assert bank.failures() == []
    bank.edit("requirements.md", "## REQ-1: Lockout\n\nThree wrong PINs lock the account.", "")
    assert bank.failures() == ["broken REQ-1"]
    assess(bank, "REQ-1", "none")
    assert bank.failures() == []


@pytest.mark.parametrize("verdict", ["partial", "violated"])
def test_a_shortfall_fails_the_gate_whatever_is_linked(linked, verdict):
    assess(linked, "REQ-1", verdict, "It locks after six")
    assert linked.failures() == [f"{verdict} REQ-1"]
    assert "It locks after six (by Ada" in linked.complaints()[0]
    assert titles(linked, "requirements.md")[0].endswith(": It locks after six · 1 implementation")
    assess(linked, "REQ-1", "none")
    assert linked.failures() == []


def test_a_parent_is_covered_as_its_child_is_assessed(bank):
    bank.confirm("REQ-1", "REQ-2")
    assess(bank, "REQ-2", "elsewhere")
    assert bank.failures() == []
    bank.confirm("REQ-2", "Bank#fine")
    assess(bank, "REQ-2", "violated")
    assert bank.failures() == ["violated REQ-2", "unimplemented REQ-1"]


def test_two_branches_that_assess_differently_are_in_dispute(linked):
    before = linked.sources()
    assess(linked, "REQ-1", "violated")
    (path, data), *_ = [each for each in linked.stored().items() if b"violated" in each[1]]
    (linked.root / path).unlink()
    verbs.assess(before, "REQ-1", "elsewhere", "Not ours", "Bob")
    (linked.root / path).write_bytes(data)
    assert linked.failures() == ["disputed"]
    assess(linked, "REQ-1", "partial")
    assert linked.failures() == ["partial REQ-1"]


def test_a_verdict_follows_an_id_that_comes_from_its_words(project):
    project.write(JAVA, "class Bank {}")
    project.write("requirements.md", "- The bank must lock an account after five wrong PINs.\n")
    [old] = project.sources().requirements.by_id
    assess(project, old, "elsewhere")
    project.edit("requirements.md", "must lock an account", "must always lock the account")
    [new] = project.sources().requirements.by_id
    assert new != old
    assert project.failures() == [f"suspect {new}"]


def test_a_verdict_needs_a_reason(bank, command):
    outcome = command("assess", "REQ-1", "partial", "--root", bank.root)
    assert (outcome.status, bank.stored()) == (2, {})
    assert "needs a reason" in outcome.err


def test_a_note_outlives_confirming_again(bank):
    verbs.confirm(bank.sources(), "REQ-1", "Bank#lock", "Ada", "Only the count")
    bank.edit(JAVA, ">= 5", "> 4")
    bank.confirm_suspect(".")
    assert bank.sources().evidence.links[0].decision.reason == "Only the count"


def test_a_rejected_type_takes_its_members_only_if_asked_or_stored_so(bank):
    bank.reject("REQ-1", "Bank")
    assert bank.sources().evidence.is_open("REQ-1", LOCK)
    bank.edit(max(bank.stored(), key=len), '"alone": true, ', "")
    assert not bank.sources().evidence.is_open("REQ-1", LOCK)
    verbs.reject(bank.sources(), "REQ-2", "Bank", members=True)
    assert not bank.sources().evidence.is_open("REQ-2", LOCK)


@pytest.fixture
def proposed(bank):
    wishes = [
        Wish("REQ-1", "confirmed", "It counts to five", "Bank#lock"),
        Wish("REQ-2", "elsewhere", "Billing does it"),
    ]
    propose(bank.sources(), "Robo", wishes)
    return bank


def test_a_proposal_shows_and_is_no_evidence(proposed):
    assert traced(proposed) == ["REQ-1 Bank#lock(int) proposed"]
    assert titles(proposed, JAVA) == ["REQ-1: Lockout (proposed)"]
    assert proposed.failures() == ["unimplemented REQ-1", "unimplemented REQ-2"]


@pytest.mark.parametrize("edit", [(JAVA, ">= 5", "> 5"), ("requirements.md", "Five", "Six")])
def test_a_proposal_expires_when_either_side_changes(proposed, edit):
    proposed.edit(*edit)
    assert list(proposed.sources().proposals) == ["REQ-2"]


def test_a_proposal_expires_with_what_its_code_relies_on(bank):
    propose(bank.sources(), "Robo", [Wish("REQ-2", "confirmed", "Ten a day", "Bank#fine")])
    bank.edit(JAVA, ">= 5", "> 5")
    assert list(bank.sources().proposals) == ["REQ-2"]
    bank.edit(JAVA, "? 10", "? 99")
    with pytest.raises(InputError, match="no proposal waits"):
        accept_proposals(Snapshot(bank.sources()), None, {})


def test_accepting_all_overturns_no_decision(linked):
    assess(linked, "REQ-2", "violated")
    linked.edit(JAVA, ">= 5", "> 5")
    wishes = [
        Wish("REQ-1", "rejected", "Wrong", "Bank#lock"),
        Wish("REQ-2", "rejected", "Wrong", "Bank#fine"),
        Wish("REQ-2", "not-applicable", "No fines"),
    ]
    propose(linked.sources(), "Robo", wishes)
    stored = linked.stored()
    assert "left 3" in accept_proposals(Snapshot(linked.sources()), None, {}).message
    assert "is suspect" in accept_proposals(Snapshot(linked.sources()), ["REQ-1"], {}).message
    assert linked.stored() == stored


def test_an_answered_proposal_stays_answered(proposed):
    proposed.confirm("REQ-1", "Bank#lock")
    proposed.undo("REQ-1", "Bank#lock")
    assess(proposed, "REQ-2", "partial")
    assert proposed.sources().proposals == {}


def test_a_proposal_clears_no_suspicion_and_overrules_nobody(linked):
    linked.edit(JAVA, ">= 5", "> 5")
    linked.reject("REQ-1", "Bank#rate")
    propose(linked.sources(), "Robo", [Wish("REQ-1", "confirmed", "Harmless", "Bank#lock")])
    propose(linked.sources(), "Robo", [Wish("REQ-2", "rejected", "Wrong", "Bank#fine")])
    assert linked.links() == ["REQ-1 Bank#lock(int) suspect code", "REQ-2 Bank#fine(int) confirmed"]
    accepted = accept_proposals(Snapshot(linked.sources()), ["REQ-1", "REQ-2"], {})
    assert accepted.message.startswith("Accepted 1 proposal (1 rejection), and left 1 (REQ-1: Bank")
    assert linked.links() == ["REQ-1 Bank#lock(int) suspect code"]
    with pytest.raises(InputError, match="was rejected by Ada"):
        propose(linked.sources(), "Robo", [Wish("REQ-1", "confirmed", "Yes", "Bank#rate")])


def test_a_pass_names_the_violations_that_the_baseline_accepts(linked):
    assess(linked, "REQ-1", "violated")
    assert linked.check("write").summary.endswith("1 gap, among them the violation of REQ-1.")
