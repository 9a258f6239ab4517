"""The packaged extension at work. The tests share one window, so each changes files of its own."""

import re

import pytest
from playwright.sync_api import expect

from editors.setting import HOSTILE_TEXT, Project, environment, server_under, wait_for
from editors.vscode import NEEDS_VSCODE, ONE_TRY, insist, start_vscode, write_json

pytestmark = NEEDS_VSCODE

FIND = "reqlens: Find Code for Requirement"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    made = Project(tmp_path_factory.mktemp("vscode") / "town library")
    made.add_hostile_requirement()
    return made


@pytest.fixture(scope="module")
def window(project, tmp_path_factory):
    variables, folders = environment(project.root.parent / "home"), [{"path": project.root.name}]
    workspace = project.root.parent / "all.code-workspace"
    write_json(workspace, {"folders": folders})
    with start_vscode(
        tmp_path_factory.getbasetemp(), variables, "--disable-workspace-trust"
    ) as code:
        code.visit(workspace=workspace)
        code.show_requirements()
        expect(code.status_bar).to_contain_text("1/21 confirmed")
        yield code


@pytest.fixture
def code(window, request, tmp_path):
    failures = request.session.testsfailed
    yield window
    if request.session.testsfailed > failures:
        window.page.screenshot(path=tmp_path / "failure.png")
    window.press("Escape")


def test_a_lens_opens_its_requirement_whose_lens_finds_the_code(code, project):
    code.open("LoanService.java")
    code.lens("REQ-11: Loan renewal (suggested)").click()
    code.is_at(project.file("requirements.md"), "### REQ-11")
    expect(code.lens(re.compile(r"^\d+ suggested"))).to_be_visible()
    code.run("Show CodeLens Commands for Current Line")
    code.choices.filter(has_text="suggested").click()
    expect(code.picker).to_contain_text("Code for REQ-11: Loan renewal")
    code.press("Enter")
    code.is_at(project.file("LoanService.java"), "renew(")


def test_hover_shows_the_requirement(code, project):
    code.go_to(project.file("LoanService.java"), "renew(")
    code.run("Show or Focus Hover")
    expect(code.editor.locator(".monaco-hover:visible")).to_contain_text("can be renewed twice")


def test_untraced_code_is_in_the_problems_panel_until_a_setting_says_no(code, project):
    code.run("Focus on Problems View")
    panel, settings = code.page.locator(".markers-panel"), project.root / ".vscode/settings.json"
    expect(panel).to_contain_text("No requirement traces to Raffle")
    raffle = panel.locator(".monaco-list-row", has_text="traces to Raffle")
    (project.root / "reqlens.toml").write_text('[untraced]\nseverity = "warning"\n')
    expect(raffle.locator(".codicon-warning")).to_be_visible()
    write_json(settings, {"reqlens.untraced.severity": "error"})
    expect(raffle.locator(".codicon-error")).to_be_visible()
    write_json(settings, {})
    expect(raffle.locator(".codicon-warning")).to_be_visible()
    code.press("Control+j")


def test_search_previews_as_you_type_and_jumps_on_enter(code, project):
    code.open("Raffle.java")
    code.run(FIND)
    expect(code.choices.filter(has_text="REQ-2: Account lockout")).to_be_visible()
    code.type("renew a loan unless someone is waiting")
    expect(code.picker_input).to_have_value("renew a loan unless someone is waiting")
    expect(code.active_choice).to_contain_text("LoanService#renew")
    expect(code.active_tab).to_contain_text("LoanService.java")
    code.press("Enter")
    code.is_at(project.file("LoanService.java"), "renew(")


def test_search_by_requirement_goes_back_on_escape(code, project):
    code.go_to(project.file("Raffle.java"), "drawWinners")
    code.run(FIND)
    code.choices.filter(has_text="REQ-7: ISBN validation").click()
    expect(code.picker).to_contain_text("Code for REQ-7")
    expect(code.active_tab).to_contain_text("Isbn.java")
    for _ in range(3):
        code.press("ArrowDown")
    expect(code.active_tab).not_to_contain_text("Isbn.java")
    code.press("Escape")
    code.is_at(project.file("Raffle.java"), "drawWinners")
    expect(code.page.locator(".tab", has_text="Isbn.java")).to_have_count(0)


def test_search_starts_from_the_selection(code, project):
    code.go_to(project.file("requirements.md"), "A loan can be renewed")
    code.press("Shift+End")
    code.run(FIND)
    expect(code.picker_input).to_have_value(re.compile("^A loan can be renewed twice"))
    code.press("Enter")
    code.is_at(project.file("LoanService.java"), "renew(")


def test_lenses_follow_an_edit_and_a_file_on_disk(code, project):
    code.go_to(project.file("Statistics.java"), "mostBorrowed")
    code.press("Control+Shift+Enter")
    code.page.keyboard.insert_text("// @req REQ-8")
    expect(code.lens("✓ REQ-8: Withdrawing damaged")).to_be_visible()
    project.replace("requirements.md", "Withdrawing damaged copies", "Changed on disk")
    expect(code.lens("✓ REQ-8: Changed on disk")).to_be_visible()
    expect(code.row("REQ-8: Changed on disk")).to_contain_text("1 implementation")
    code.run("File: Revert File")


def test_a_decision_asks_to_save_first_and_a_change_makes_it_suspect(code, project):
    code.go_to(project.file("FineAccount.java"), "waive(")
    code.press("End")
    code.page.keyboard.insert_text(" // unsaved")
    dialog = code.page.locator(".monaco-dialog-box")
    for answer in ("Cancel", "Save"):
        code.act("Confirm REQ-17")
        expect(dialog).to_contain_text("Save FineAccount.java first?")
        assert not project.has_decision("REQ-17")
        dialog.get_by_role("button", name=answer).click()
    expect(code.lens("✓ REQ-17")).to_be_visible()
    project.replace("FineAccount.java", "// unsaved", "int more = 1;")
    expect(code.lens("⚠ REQ-17: Waiving fines (suspect)")).to_be_visible()
    expect(code.status_bar).to_contain_text("1 suspect")


def test_any_requirement_can_be_linked(code, project):
    code.go_to(project.file("Catalogue.java"), "search(")
    code.act("Link to")
    expect(code.picker).to_contain_text("Link to a Requirement")
    code.type("wristband")
    expect(code.active_choice).to_contain_text("REQ-20")
    code.press("Enter")
    expect(code.lens("✓ REQ-20: Study rooms")).to_be_visible()


def test_an_exemption_takes_a_reason_of_ones_own(code, project):
    code.go_to(project.file("LoginGuard.java"), "isLocked(int")
    code.act("Exempt")
    expect(code.choices.filter(has_text="Infrastructure")).to_be_visible()
    code.type("Only a query")
    expect(code.active_choice).to_contain_text("Only a query")
    code.press("Enter")
    wait_for(lambda: project.has_decision("isLocked", "Only a query"))


def test_the_view_confirms_undoes_and_rejects(code, project):
    code.row("REQ-15: Overdue fines").click()
    link = code.row("FineCalculator#overdueFine")
    link.click()
    expect(code.active_tab).to_contain_text("FineCalculator.java")
    code.press_row_button(link, "Confirm Link", until=link.filter(has_text="confirmed"))
    code.press_row_button(link, "Undo Confirmation", until=link.filter(has_text="%"))
    code.press_row_button(link, "Reject Link", until=link.filter(has_text="rejected"))
    assert project.has_decision("REQ-15", "overdueFine", "rejected")


def test_review_decides_by_key_and_by_button(code, project):
    code.open("Raffle.java")
    code.run("reqlens: Review Links")
    expect(code.picker).to_contain_text("to go")
    first_type = re.match(r"\w+", code.active_choice.locator(".label-name").first.inner_text())[0]
    expect(code.active_tab).to_contain_text(f"{first_type}.java")
    code.type("HoldQueue#placeHold")
    expect(code.active_choice).to_contain_text("Holds queue in order of arrival")
    expect(code.active_tab).to_contain_text("HoldQueue.java")
    code.press("Enter")
    expect(code.active_choice).to_contain_text(re.compile("^Confirm"))
    code.press("Enter")
    expect(code.picker).to_contain_text("to go")
    assert project.has_decision("REQ-13", "placeHold", "confirmed")
    code.picker_input.fill("ReminderJob#sendReminders")
    expect(code.active_choice).to_contain_text("REQ-18")
    code.active_choice.get_by_role("button", name="Reject").click()
    expect(code.picker_input).to_have_value("")
    assert project.has_decision("REQ-18", "sendReminders", "rejected")


def test_requirement_text_stays_text(code):
    tooltip = code.page.locator(".monaco-hover", has_text="BAD-1")

    def hover():
        code.status_bar.hover()
        code.row("BAD-1").get_by_text("BAD-1").hover(position={"x": 10, "y": 5})
        expect(tooltip).to_contain_text(HOSTILE_TEXT, timeout=ONE_TRY)

    insist(hover)
    expect(tooltip.locator("img, a, strong, .codicon-bug")).to_have_count(0)
    code.run(FIND)
    expect(code.picker).to_contain_text("REQ-2")
    code.type("(bug)")
    choice = code.choices.filter(has_text="BAD-1")
    expect(choice).to_contain_text(re.compile(r"<img src=x>.*\*\*bold\*\* List<String>"))
    expect(
        code.page.locator(".quick-input-widget .codicon-bug, .sidebar .codicon-bug")
    ).to_have_count(0)


def test_the_report_opens_in_a_tab(code):
    code.run("reqlens: Open Report")
    report = code.page.frame_locator("iframe.webview").frame_locator("#active-frame")
    expect(report.locator("body")).to_contain_text("Loan renewal", use_inner_text=True)
    report.get_by_role("link", name="Unconfirmed code").first.click()
    expect(report.locator("body")).to_contain_text("games", use_inner_text=True)
    expect(report.locator("body")).not_to_contain_text("Loan renewal", use_inner_text=True)
    code.active_tab.get_by_role("button", name="Close").click()


def test_a_second_folder_has_requirements_and_levels_of_its_own(code, project):
    other = project.root.parent / "other"
    other.mkdir()
    table = "id,title,text,parent\nUP-1,Elsewhere,,\nLOW-1,A child (of it),,UP-1\n"
    (other / "requirements.csv").write_text(table)
    workspace = other.parent / "all.code-workspace"
    write_json(workspace, {"folders": [{"path": project.root.name}, {"path": "other"}]})
    expect(code.row("UP-1: Elsewhere")).to_have_attribute("aria-level", "2")
    code.row("UP-1: Elsewhere").click()
    child = code.sidebar.locator("[aria-level='3']", has_text="LOW-1: A child (of it)")
    expect(child).to_contain_text("confirmed")
    write_json(workspace, {"folders": [{"path": project.root.name}]})
    expect(code.row("REQ-11")).to_have_attribute("aria-level", "1")


def test_a_crash_offers_a_restart(code):
    code.open("LoanService.java")
    server_under(code.process).kill()
    expect(code.sidebar).to_contain_text("has stopped")
    expect(code.lens("REQ-11")).to_have_count(0)
    code.message("stopped unexpectedly").get_by_role("button", name="Restart").click()
    expect(code.lens("REQ-11")).to_be_visible()
    first = server_under(code.process).pid
    code.run("reqlens: Restart Server")
    wait_for(lambda: (server := server_under(code.process)) and server.pid != first)
    expect(code.lens("REQ-11")).to_be_visible()


def test_the_log_names_the_server(code):
    code.run("reqlens: Show Log")
    expect(code.page.locator(".part.panel")).to_contain_text(re.compile(r"Starting.*reqlens"))
    code.press("Control+j")
