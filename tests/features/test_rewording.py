"""Links to requirements whose ids come from their words or their position."""

import pytest

from reqlens.links.ledger import has_fingerprint, text_fingerprint
from reqlens.requirements.model import Requirement
from support.workspace import Workspace

CODE = """
class Bank {
  // mark
  boolean lock(int n) { return n > 4; }
  int fine(int d) { return d * 2; }
}
"""
LOCK = "The bank shall lock an account after five wrong PINs."
FINE = "The bank shall charge a fine for each late day."
MAIL = "The bank shall mail a statement every month."
LOCK_ID = "lock-an-account-after-five-wrong-pins"
KIRO = ".kiro/specs/bank/requirements.md"


@pytest.fixture
def project(project_folder):
    project = Workspace(project_folder)
    project.write("src/Bank.java", CODE)
    return project


def state(project, *sentences):
    project.write("requirements.md", "## Loans\n" + "".join(f"- {each}\n" for each in sentences))


def number(project, *sentences):
    criteria = "".join(f"1. {each}\n" for each in sentences)
    project.write(KIRO, "### Requirement 1\n#### Acceptance Criteria\n" + criteria)


def test_a_statement_keeps_its_link_among_new_and_reordered_ones(project):
    state(project, LOCK, FINE)
    project.confirm(LOCK_ID, "Bank#lock")
    state(project, MAIL, FINE, LOCK)
    assert project.links() == [f"{LOCK_ID} Bank#lock(int) confirmed"]


def test_a_statement_keeps_its_link_when_another_starts_alike(project):
    state(project, LOCK[:-1] + " in a row.")
    project.confirm(LOCK_ID + "-in", "Bank#lock")
    state(project, LOCK[:-1] + " in a year.", LOCK[:-1] + " in a row.")
    (link,) = project.sources().evidence.links
    assert link.state == "confirmed"
    assert project.sources().requirements.by_id[link.requirement].text.endswith("in a row.")


def test_a_reworded_statement_is_suspect_until_each_link_is_confirmed_again(project):
    state(project, LOCK, FINE)
    project.confirm(LOCK_ID, "Bank#lock")
    project.confirm(LOCK_ID, "Bank#fine")
    state(project, FINE, "Three wrong PINs must block an account.", MAIL)
    name = "block-an-account"
    assert project.links() == [
        f"{name} Bank#{m}(int) suspect requirement" for m in ("fine", "lock")
    ]
    project.confirm(name, "Bank#lock")
    assert project.links() == [
        f"{name} Bank#fine(int) suspect requirement",
        f"{name} Bank#lock(int) confirmed",
    ]


def test_a_deleted_statement_breaks_its_link(project):
    state(project, LOCK, FINE)
    project.confirm(LOCK_ID, "Bank#lock")
    state(project, FINE, MAIL)
    assert project.links() == [f"{LOCK_ID} Bank#lock(int) broken requirement"]


@pytest.fixture
def kiro(project):
    number(project, LOCK, FINE)
    project.confirm("bank/1.1", "Bank#lock")
    project.confirm("bank/1.2", "Bank#fine")
    project.watch()
    return project


def test_kiros_criteria_keep_their_links_when_renumbered(kiro):
    number(kiro, MAIL, FINE, LOCK)
    assert kiro.links() == [
        "bank/1.2 Bank#fine(int) confirmed",
        "bank/1.3 Bank#lock(int) confirmed",
    ]
    assert sorted(kiro.failures()) == [
        "unimplemented bank/1",
        "unimplemented bank/1.1",
        "unwatched bank/1",
    ]


def test_a_new_link_on_an_old_number_does_not_replace_the_old_link(kiro):
    number(kiro, MAIL, LOCK, FINE)
    kiro.confirm("bank/1.1", "Bank#lock")
    kiro.watch()
    assert kiro.failures() == []
    kiro.edit(KIRO, "five", "six")
    assert "bank/1.2 Bank#lock(int) suspect requirement" in kiro.links()


def test_a_criterion_that_is_reworded_and_renumbered_at_once(kiro):
    number(kiro, FINE, LOCK.replace("five", "six"))
    assert kiro.links() == [
        "bank/1.1 Bank#fine(int) confirmed",
        "bank/1.2 Bank#lock(int) suspect requirement",
    ]


def test_the_heir_of_a_deleted_criterions_number_does_not_get_its_link(kiro):
    number(kiro, FINE)
    assert kiro.links() == [
        "bank/1.1 Bank#fine(int) confirmed",
        "bank/1.1 (deleted) Bank#lock(int) broken requirement",
    ]
    kiro.undo("bank/1.1 (deleted)", "Bank#lock")
    assert kiro.links() == ["bank/1.1 Bank#fine(int) confirmed"]


def test_a_marker_means_the_number_that_it_spells(project):
    number(project, LOCK)
    project.edit("src/Bank.java", "// mark", "// @req bank/1.1")
    project.watch()
    number(project, MAIL, LOCK)
    assert project.links() == ["bank/1.1 Bank#lock(int) suspect requirement"]


def test_a_link_on_a_heading_answers_for_its_statements(project):
    project.write("requirements.md", "## Loans\nBooks are lent.")
    project.confirm("loans", "Bank#lock")
    state(project, LOCK, FINE)
    assert project.failures() == ["suspect loans"]
    project.confirm("loans", "Bank#lock")
    assert project.failures() == []


def test_a_marker_revives_an_id_that_is_set_aside(project):
    project.write("requirements.md", "## REQ-1: Lockout\n## ADR-1: One counter")
    project.edit("src/Bank.java", "// mark", "// @req REQ-1, ADR-1")
    project.watch()
    assert project.links() == ["ADR-1 Bank#lock(int) confirmed", "REQ-1 Bank#lock(int) confirmed"]


def test_a_fingerprint_of_all_cells_of_a_row_still_fits(project):
    table = "| Código | Descrição | Prioridade |\n|-|-|-|\n| RF-1 | Bloqueia a conta | Alta |"
    project.write("requirements.md", table)
    (row,) = project.sources().requirements.requirements
    stored = text_fingerprint(Requirement("RF-1", "", "Bloqueia a conta\n\nAlta", "", 1))
    assert (row.text, has_fingerprint(row, stored)) == ("Bloqueia a conta", True)
