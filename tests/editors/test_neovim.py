"""The plugin in real Neovims. The tests share one, so each changes only files of its own."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from editors.neovim import start_neovim
from editors.setting import CLIENTS, HOSTILE_TITLE, Project, needs, server_under, wait_for

NEOVIMS = os.environ.get("REQLENS_TEST_NEOVIMS", "nvim").split(os.pathsep)

pytestmark = needs(*NEOVIMS)


@pytest.fixture(scope="module", params=NEOVIMS, ids=lambda path: Path(path).parent.parent.name)
def nvim(request, tmp_path_factory):
    executable, folder = shutil.which(request.param), tmp_path_factory.mktemp("neovim")
    check = [executable, "--clean", "--headless", "+exe 'cquit' !has('nvim-0.11')"]
    if subprocess.run(check, stdin=subprocess.DEVNULL).returncode:
        pytest.skip("nvim is older than 0.11 (see .ci/editors)")
    project = Project(folder / "town library")
    project.add_hostile_requirement()
    with start_neovim(executable, project, folder / "home") as started:
        yield started


def test_a_command_starts_the_server_before_any_file_is_open(nvim):
    nvim.command("Reqlens untraced")
    nvim.sees("No requirement traces to Raffle")
    nvim.command("silent cfirst")
    nvim.is_at("public ")


def test_a_lens_appears_by_itself_and_opens_its_requirement(nvim):
    nvim.open("LoanService.java", "renew(")
    nvim.sees("REQ-11: Loan renewal (suggested)")
    nvim.lua("vim.lsp.codelens.run()")
    nvim.is_at("### REQ-11")


def test_hover_shows_the_requirement(nvim):
    nvim.open("LoanService.java", "renew(")
    nvim.sees("REQ-11")
    nvim.press("K")
    nvim.sees("A loan can be renewed twice")


def test_untraced_code_is_underlined(nvim):
    nvim.open("Raffle.java", "class Raffle")
    found = wait_for(lambda: nvim.lua("vim.diagnostic.get(0)"))
    assert [(each["source"], each["code"]) for each in found] == [("reqlens", "untraced")]


@pytest.mark.parametrize("query", ["REQ-11", "renew a loan unless someone is waiting"])
def test_find_jumps_to_the_best_match(nvim, query):
    nvim.open("Raffle.java", "class Raffle")
    nvim.command(f"Reqlens find {query}")
    nvim.is_at("void renew(")
    nvim.sees("LoanService#renew ")


def test_find_asks_for_a_requirement(nvim):
    nvim.open("Raffle.java", "class Raffle")
    nvim.command("Reqlens find")
    assert f"BAD-1: {HOSTILE_TITLE}" in nvim.choices()
    nvim.choose("REQ-11: Loan renewal")
    nvim.is_at("void renew(")


def test_find_takes_the_selection(nvim):
    nvim.open("requirements.md", "A loan can be renewed")
    nvim.press("v$:Reqlens find<CR>")
    nvim.is_at("void renew(")


def test_the_lens_on_a_requirement_lists_its_code(nvim):
    nvim.open("requirements.md", "### REQ-11")
    nvim.sees("suggested")
    nvim.lua("vim.lsp.codelens.run()")
    nvim.is_at("void renew(")


def test_verbs_and_ids_complete(nvim):
    assert nvim.lua("vim.fn.getcompletion('Reqlens u', 'cmdline')") == ["untraced"]
    assert nvim.lua("vim.fn.getcompletion('Reqlens find req-2', 'cmdline')") == ["REQ-2", "REQ-20"]


def test_lenses_follow_an_edit_and_then_a_file_on_disk(nvim):
    nvim.open("Statistics.java", "mostBorrowed")
    nvim.press("O// @req REQ-8<Esc>")
    nvim.sees("✓ REQ-8: Withdrawing damaged")
    table = nvim.project.root / "docs" / "requirements.csv"
    nvim.press("cc// @req NEW-1<Esc>")
    nvim.sees_no("✓ REQ-8")
    table.write_text("id,title,text\nNEW-1,Written by another program,\n")
    nvim.sees("✓ NEW-1: Written by another program")
    nvim.command("silent write")


def test_a_decision_asks_to_save_first_and_a_change_makes_it_suspect(nvim):
    nvim.open("FineAccount.java", "waive(")
    nvim.sees("REQ-17: Waiving fines (suggested)")
    nvim.press("A // unsaved<Esc>")
    nvim.act("Confirm REQ-17")
    nvim.choose("Cancel")
    nvim.act("Confirm REQ-17")
    assert nvim.choices() == ["Save", "Cancel"]
    assert not nvim.project.has_decision("REQ-17")
    nvim.choose("Save")
    nvim.sees("✓ REQ-17")
    assert "// unsaved" in nvim.project.file("FineAccount.java").read_text()
    nvim.press("jAint more = 1;<Esc>:silent write<CR>")
    nvim.sees("⚠ REQ-17: Waiving fines (suspect)")


def test_any_requirement_can_be_linked(nvim):
    nvim.open("Catalogue.java", "search(")
    nvim.act("Link to")
    assert len(nvim.choices()) > 20
    nvim.choose("REQ-20")
    nvim.sees("✓ REQ-20: Study rooms")


def test_an_exemption_takes_a_reason_of_ones_own(nvim):
    nvim.open("LoginGuard.java", "boolean isLocked(")
    nvim.command("lua typed = 'Only a query'")
    nvim.act("Exempt")
    assert "Infrastructure" in nvim.choices()
    nvim.choose("Another reason")
    wait_for(lambda: nvim.project.has_decision("isLocked", "Only a query"))


def test_review_ticks_searches_and_undoes(nvim):
    nvim.open("Raffle.java", "class Raffle")
    before = nvim.project.decisions()
    nvim.command("Reqlens review REQ-13")
    nvim.sees("A member can place a hold")
    nvim.sees("boolean hasWaiting(")
    nvim.press_in_review("1", sees="1 [x] HoldQueue#placeHold")
    nvim.press_in_review("/", typed="Loan#isOpen", sees="1 [ ] Loan#isOpen")
    nvim.press_in_review("1", sees="1 [x] Loan#isOpen")
    nvim.press_in_review("n", typed="100% %{sure}", sees="Note: 100% %{sure}")
    nvim.press("<CR><CR>")
    nvim.sees_no("A member can place a hold")
    for place in ("placeHold", "isOpen"):
        assert nvim.project.has_decision("REQ-13", place, "{sure}")
    nvim.press_in_review("u", sees="A member can place a hold")
    assert nvim.project.decisions() == before
    for kept in ("[x] HoldQueue#placeHold", "[x] Loan#isOpen"):
        nvim.sees(kept)
    nvim.press_in_review("?", sees="n note")
    nvim.press("q")
    nvim.sees_no("A member can place a hold")


def test_review_takes_tests_and_a_verdict(nvim):
    nvim.open("Raffle.java", "class Raffle")
    nvim.command("Reqlens review REQ-7")
    nvim.sees("An ISBN with a wrong")
    nvim.press_in_review("1", sees="1 [x]")
    nvim.press_in_review("t", sees="1 [ ] IsbnTest")
    nvim.command("Reqlens review REQ-16")
    nvim.sees("A member pays all")
    nvim.press_in_review("v", typed="At the desk")
    nvim.choose("Not applicable")
    wait_for(lambda: nvim.project.has_decision("REQ-16", "not-applicable", "At the desk"))
    nvim.open("requirements.md", "### REQ-5")
    nvim.act("Assess")
    nvim.choose("Partly")
    nvim.sees("partly met: At the desk")


def test_a_suspect_link_opens_as_a_diff(nvim):
    nvim.project.confirm("REQ-18", "ReminderJob#sendReminders")
    nvim.project.replace("ReminderJob.java", "plusDays(3)", "plusDays(4)")
    nvim.open("ReminderJob.java", "sendReminders")
    nvim.sees("⚠ REQ-18")
    nvim.act("Show what changed")
    nvim.sees("plusDays(3)")
    nvim.sees("plusDays(4)")
    assert nvim.lua("vim.wo.diff")
    nvim.press("q")
    nvim.is_at("public void sendReminders")
    nvim.command("Reqlens review REQ-18")
    nvim.sees("--- confirmed")
    nvim.press_in_review("1", sees="1 [x]")
    nvim.press("<CR>")
    nvim.sees_no("Three days before")
    nvim.open("ReminderJob.java", "sendReminders")
    nvim.sees("✓ REQ-18")


def test_a_broken_link_is_moved_or_dropped(nvim):
    nvim.project.break_links("REQ-12", "Lost", "Missed")
    nvim.open("requirements.md", "### REQ-12")
    nvim.sees("2 broken")
    nvim.lua("vim.lsp.codelens.run()")
    nvim.sees("r move")
    nvim.press_in_review("r", typed="LoanService#returnCopy")
    nvim.choose("LoanService#returnCopy")
    nvim.sees("[✓] LoanService#returnCopy")
    nvim.press_in_review("x", sees="[-]")
    nvim.press("<CR>")
    wait_for(lambda: not nvim.project.has_decision("#lost"))
    assert nvim.project.has_decision("REQ-12", "returnCopy")


def test_proposals_are_accepted_together(nvim):
    nvim.project.propose("REQ-9", "LoanService#checkOut", "It lends")
    nvim.project.propose("REQ-10", "LoanService#enforceLimit", "It counts")
    nvim.open("LoanService.java", "checkOut(")
    nvim.sees("REQ-10: Loan limit (proposed)")
    nvim.command("Reqlens accept")
    nvim.choose("Accept")
    nvim.sees("✓ REQ-9")
    nvim.sees("✓ REQ-10")


def test_a_project_without_requirements_does_not_stop_for_enter(nvim, tmp_path):
    """In a second Neovim on a terminal, since a headless one never stops."""
    (tmp_path / "Main.java").write_text("class Main {}")
    enable = "+lua vim.opt.rtp:append(vim.env.PLUGIN) vim.lsp.enable('reqlens')"
    command = [nvim.lua("vim.v.progpath"), "--clean", enable, "+edit Main.java"]
    nvim.command("silent only | 80vnew")
    job = nvim.lua("vim.fn.jobstart(_A[1], { term = true, cwd = _A[2] })", command, str(tmp_path))
    try:
        nvim.sees("No requirements found")
        nvim.sees(":checkhealth reqlens")
        assert "Press ENTER" not in nvim.screen()
    finally:
        nvim.lua("vim.fn.jobstop(_A[1]) and vim.fn.jobwait({ _A[1] })", job)
        nvim.command("bwipeout!")


def test_the_report_opens(nvim):
    nvim.command("Reqlens report")
    assert "Loan renewal" in Path(wait_for(lambda: nvim.lua("opened"))).read_text()


def test_rebuild_embeds_the_code_again(nvim):
    before = wait_for(lambda: nvim.lua("status and status.state == 'ready' and status"))
    nvim.command("Reqlens rebuild")
    wait_for(lambda: nvim.lua("status.embedded") >= before["embedded"] + 20)
    wait_for(lambda: nvim.lua("status.state") == "ready")


def test_a_readme_of_another_project_starts_no_server(nvim, tmp_path):
    (tmp_path / ".git").mkdir()
    nvim.lua("vim.cmd.edit(_A[1])", str(tmp_path / "README.md"))
    assert nvim.lua("require('reqlens.project').root_to_serve(0)") is None


def test_a_command_starts_the_server_again_after_a_crash(nvim):
    nvim.open("Raffle.java", "class Raffle")
    server_under(nvim.process).kill()
    nvim.is_told("Client reqlens quit")
    wait_for(lambda: nvim.lua("#vim.lsp.get_clients() == 0"))
    nvim.command("Reqlens find REQ-11")
    nvim.is_at("void renew(")
    nvim.open("Raffle.java", "class Raffle")
    wait_for(lambda: nvim.lua("vim.diagnostic.get(0)"))


def test_health_names_the_server_or_the_remedy(nvim):
    nvim.open("Raffle.java", "class Raffle")
    nvim.command("Reqlens untraced")
    nvim.sees("No requirement traces to Raffle")
    nvim.command("silent checkhealth reqlens")
    nvim.sees("OK reqlens 0.")
    nvim.sees(" requirements, ")
    nvim.command("bwipeout | lua vim.lsp.config('reqlens', { cmd = { 'absent', 'serve' } })")
    nvim.command("silent checkhealth reqlens")
    nvim.sees("ERROR absent was not found")
    nvim.command("bwipeout | lua vim.lsp.config('reqlens', { cmd = { 'reqlens', 'serve' } })")


def test_the_help_file_covers_every_verb(nvim):
    text = (CLIENTS / "nvim" / "doc" / "reqlens.txt").read_text()
    verbs = nvim.lua("vim.fn.getcompletion('Reqlens ', 'cmdline')")
    assert "find" in verbs
    assert [verb for verb in verbs if f"*:Reqlens-{verb}*" not in text] == []
