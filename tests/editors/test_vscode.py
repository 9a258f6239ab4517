"""The packaged extension at work. The tests share one window, so each changes files of its own."""

import re

import pytest
from playwright.sync_api import expect

from editors.setting import (
    HOSTILE_TEXT,
    HOSTILE_TITLE,
    Project,
    environment,
    paused,
    server_under,
    wait_for,
)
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
        # With no file open, and before the view is.
        expect(code.status_bar).to_contain_text("1/21 confirmed")
        code.show_requirements()
        yield code


@pytest.fixture
def code(window, request, tmp_path):
    failures = request.session.testsfailed
    yield window
    if request.session.testsfailed > failures:
        window.page.screenshot(path=tmp_path / "failure.png")
    window.press("Escape")
    if (tab := window.page.locator(".tab[aria-label^='Review']")).count():
        tab.click(button="middle")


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
    (project.root / "reqlens.toml").write_text('[untraced]\nseverty = "hint"\n')
    expect(code.message("did you mean `severity`?")).to_be_visible()
    (project.root / "reqlens.toml").write_text("")
    code.press("Escape")
    code.press("Control+j")


def test_search_previews_as_you_type_and_jumps_on_enter(code, project):
    # Else the preview would already look like the jump.
    code.go_to(project.file("LoanService.java"), "checkOut(")
    code.go_to(project.file("Raffle.java"), "drawWinners")
    with paused(server_under(code.process)):
        code.run(FIND)
        expect(code.picker).to_contain_text("Find Code for Requirement")
        expect(code.picker_input).to_have_value("")
        code.type("REQ-7")
    expect(code.active_tab).to_contain_text("Isbn.java")
    code.picker_input.fill("REQ-99")
    expect(code.choices).to_have_text([re.compile("^No requirement or code matches")])
    code.picker_input.fill("")
    expect(code.choices.filter(has_text="REQ-2: Account lockout")).to_be_visible()
    code.type("renew a loan unless someone is waiting")
    expect(code.picker_input).to_have_value("renew a loan unless someone is waiting")
    expect(code.active_choice).to_contain_text("LoanService#renew")
    expect(code.active_tab).to_contain_text("LoanService.java")
    code.press("Enter")
    code.is_at(project.file("LoanService.java"), "renew(")
    code.page.get_by_role("button", name="Go Back").click()
    code.is_at(project.file("Raffle.java"), "drawWinners")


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
    code.type("// @req ")
    expect(code.editor.locator(".suggest-widget")).to_contain_text("REQ-1")
    code.type("REQ-8")
    code.press("Escape")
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
    code.press_row_button(link, "Undo Decision", until=link.filter(has_text="matches"))
    before = project.decisions()
    told = code.status_bar.get_by_text("Rejected REQ-15 on FineCalculator#overdueFine")
    code.press_row_button(link, "Reject Link", until=told, clicks=2)
    expect(link).to_contain_text("rejected")
    assert project.has_decision("REQ-15", "overdueFine", "rejected")
    assert len(project.decisions() - before) == 1


def test_the_view_tells_overloads_apart_and_takes_a_note_a_verdict_and_a_parent(code, project):
    overload = "public byte[] hash(char[] pin) { return hash(pin, salt(pin)); }\n"
    project.replace("PinHasher.java", "public byte[]", overload + "public byte[]")
    code.row("REQ-3: PIN").click()
    expect(code.row("PinHasher#hash(char[])")).to_be_visible()
    code.choose_in_menu(code.row("PinHasher#hash(char[],byte[])"), "Confirm with a Note")
    code.answer("Confirm REQ-3", "Seen by security")
    expect(code.row("Seen by security")).to_contain_text("confirmed")

    code.choose_in_menu(code.row("REQ-5: Right"), "Assess")
    code.choices.filter(has_text="Partly met").click()
    code.answer("Assess REQ-5:", "Backups keep it")
    expect(code.row("REQ-5: Right")).to_contain_text("Backups keep it")

    code.choose_in_menu(code.row("REQ-4: Membership"), "Link to a Parent")
    code.choices.filter(has_text="REQ-1: Member").click()
    wait_for(lambda: project.has_decision('"REQ-1"', '"child":"REQ-4"'))


def test_review_ticks_searches_and_undoes_by_key(code, project):
    code.review("REQ-13: Reservations")
    page, before = code.webview.locator("body"), project.decisions()
    expect(page).to_contain_text("Holds queue in order of arrival.")
    expect(page.locator("article").first).to_contain_text("holds.addLast(")
    expect(code.active_tab.first).to_contain_text("HoldQueue.java")
    code.press_in_review("1", "/", *"Loan#isOpen", "Enter")
    expect(code.active_tab.first).to_contain_text("Loan.java")
    code.press_in_review("1", "n", *"Both", "Enter")
    with paused(server_under(code.process)):
        code.press("Enter")
        code.press("Enter")
    expect(page.get_by_role("heading", name="REQ-13")).to_have_count(0)
    for place in ("placeHold", "isOpen"):
        assert project.has_decision("REQ-13", place, "Both")
    assert all("REQ-13" in each for each in project.decisions() - before)
    expect(code.page.locator(".tab.dirty")).to_have_count(0)
    code.press_in_review("u")
    expect(page.get_by_role("heading", name="REQ-13")).to_be_visible()
    assert project.decisions() == before
    expect(page.get_by_role("button", name="Done: confirm 2")).to_be_visible()
    expect(page).to_contain_text("Note: Both")


def test_review_takes_tests_a_verdict_and_only_one_of_two_clicks(code, project):
    code.review("REQ-7: ISBN")
    code.press_in_review("1", "t")
    expect(code.webview.locator("main")).to_contain_text("IsbnTest")
    before = project.decisions()
    code.webview.get_by_role("checkbox").first.check()
    code.webview.get_by_role("button", name="Done: confirm 1").dblclick(delay=120)
    wait_for(lambda: project.has_decision("REQ-7", "IsbnTest"))
    code.press_in_review("g")
    expect(code.choices.filter(has_text="REQ-16")).to_be_visible()
    code.picker_input.fill("Paying fines")
    expect(code.choices).to_have_count(1)
    code.picker_input.fill("REQ-16")
    expect(code.active_choice).to_contain_text("REQ-16")
    code.press("Enter")
    expect(code.webview.get_by_role("heading", name="REQ-16")).to_be_visible()
    assert all("REQ-7" in each for each in project.decisions() - before)
    code.press_in_review("v", "1", *"At the desk", "Enter")
    expect(code.row("REQ-16")).to_contain_text("At the desk")


def test_a_suspect_link_opens_as_a_diff(code, project):
    project.confirm("REQ-14", "HoldQueue#expireUncollected")
    project.replace("HoldQueue.java", "PICKUP_DAYS = 7", "PICKUP_DAYS = 9")
    code.open("HoldQueue.java")
    code.lens("⚠ REQ-14").click()
    old, new = (code.diff.locator(f".editor.{side}") for side in ("original", "modified"))
    expect(old).to_contain_text(re.compile(r"PICKUP_DAYS\s=\s7"))
    expect(new).to_contain_text(re.compile(r"PICKUP_DAYS\s=\s9"))
    project.replace("requirements.md", "seven days", "nine days")
    code.review("REQ-14")
    expect(old).to_contain_text("seven")
    expect(new).to_contain_text("nine")
    code.press_in_review("1", "Enter")
    expect(code.row("REQ-14")).not_to_contain_text("suspect")


def test_a_broken_link_is_moved_or_dropped(code, project):
    project.break_links("REQ-12", "Moved", "Dropped")
    expect(code.status_bar).to_contain_text("1 broken")
    code.go_to(project.file("requirements.md"), "### REQ-12")
    expect(code.lens("2 broken")).to_be_visible()
    code.row("REQ-12").click()
    code.press_row_button(code.row("Moved#lost"), "Move Link", until=code.picker)
    code.type("LoanService#returnCopy")
    expect(code.active_choice).to_contain_text("returnCopy")
    code.press("Enter")
    expect(code.row("LoanService#returnCopy")).to_contain_text("confirmed")
    mended = code.status_bar.filter(has_not_text="broken")
    code.press_row_button(code.row("Dropped#lost"), "Drop Link", until=mended)
    assert not project.has_decision("#lost")


def test_proposals_are_accepted_together(code, project):
    project.propose("REQ-9", "LoanService#checkOut", "It lends")
    project.propose("REQ-10", "LoanService#enforceLimit", "It counts")
    expect(code.status_bar).to_contain_text("2 proposed")
    code.run("reqlens: Accept All Proposals")
    code.page.locator(".monaco-dialog-box").get_by_role("button", name="Accept").click()
    wait_for(lambda: project.has_decision("REQ-9", "checkOut"))
    expect(code.row("REQ-10")).to_contain_text("1 implementation")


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
    code.press("Escape")
    code.review("BAD-1")
    expect(code.webview.locator("header")).to_contain_text(HOSTILE_TITLE + HOSTILE_TEXT)
    expect(code.webview.locator("img, header a, header strong")).to_have_count(0)


def test_the_report_opens_in_a_tab(code):
    code.run("reqlens: Open Report")
    report = code.webview
    expect(report.locator("body")).to_contain_text("Loan renewal", use_inner_text=True)
    report.get_by_role("link", name="Unconfirmed code").first.click()
    expect(report.locator("body")).to_contain_text("games", use_inner_text=True)
    expect(report.locator("body")).not_to_contain_text("Loan renewal", use_inner_text=True)
    code.active_tab.get_by_role("button", name="Close").click()


def test_a_second_folder_has_requirements_and_levels_of_its_own(code, project):
    other = project.root.parent / "other"
    other.mkdir()
    table = "id,title,text,parent\nUP-1,Elsewhere,,\nLOW-1,A child (of it),,UP-1\nREQ-2,Sum,,\n"
    (other / "Adder.java").write_text("class Adder { int sum(int a, int b) { return a + b; } }")
    (other / "requirements.csv").write_text(table)
    workspace = other.parent / "all.code-workspace"
    write_json(workspace, {"folders": [{"path": project.root.name}, {"path": "other"}]})
    expect(code.row("UP-1: Elsewhere")).to_have_attribute("aria-level", "2")
    code.row("UP-1: Elsewhere").click()
    child = code.sidebar.locator("[aria-level='3']", has_text="LOW-1: A child (of it)")
    expect(child).to_contain_text("confirmed")
    code.run(FIND)
    expect(code.picker).to_contain_text("Find Code for Requirement")
    code.picker_input.fill("REQ-2")
    expect(code.choices).to_have_text(
        [re.compile("lockout.*town library"), re.compile("Sum.*other")]
    )
    code.choices.last.click()
    expect(code.picker).to_contain_text("Code for REQ-2: Sum")
    expect(code.picker).to_contain_text("Adder#sum")
    expect(code.picker).not_to_contain_text("LoginGuard")
    code.press("Escape")
    write_json(workspace, {"folders": [{"path": project.root.name}]})
    expect(code.row("REQ-11")).to_have_attribute("aria-level", "1")


def test_a_crash_offers_a_restart(code, project):
    code.go_to(project.file("LoanService.java"), "renew(")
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
