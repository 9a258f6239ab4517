"""Drives VS Code, as code-server in Chromium."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Error, expect, sync_playwright

from editors.setting import CLIENTS, PATIENCE, needs, running, wait_for

_CODE_SERVER = os.environ.get("REQLENS_TEST_CODE_SERVER", "code-server")
_SOURCES = CLIENTS / "vscode"
# The last comes with `npm ci`.
NEEDS_VSCODE = needs(_CODE_SERVER, "chromium", "npm", str(_SOURCES / "node_modules/.bin/vsce"))
# In milliseconds.
ONE_TRY = 5000
_QUIET = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.colorTheme": "Dark Modern",
    "chat.disableAIFeatures": True,
    "remote.autoForwardPorts": False,
    "git.enabled": False,
    "files.autoSave": "off",
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off"},
    "security.workspace.trust.startupPrompt": "never",
}
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
_SERVING = [
    *("--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"),
    *("--disable-telemetry", "--disable-update-check", "--disable-getting-started-override"),
]


@cache
def packaged(folder):
    """The .vsix, built as a user builds it."""
    file = folder / "reqlens.vsix"
    subprocess.run(["npm", "run", "package", "--", "--out", file], cwd=_SOURCES, check=True)
    return file


@contextmanager
def start_vscode(shared_folder, variables, *options):
    executable = Path(shutil.which(_CODE_SERVER))
    chromium, home = shutil.which("chromium"), Path(variables["HOME"])
    # conda-forge's code-server runs on the Node beside it.
    path = os.pathsep.join([str(executable.parent), variables["PATH"]])
    # Without VSCODE_CLI, a login shell's PATH would replace ours.
    variables = variables | {"PATH": path, "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"}
    command = [executable, "--user-data-dir", home / "user", "--extensions-dir", home / "added"]
    write_json(home / "user" / "User" / "settings.json", _QUIET)
    install = [*command, "--install-extension", packaged(shared_folder)]
    subprocess.run(install, env=variables, check=True)
    log = home / "log"
    with (
        running([*command, *_SERVING, *options], log, env=variables) as process,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=_OFFLINE) as browser,
    ):
        found = wait_for(
            lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()), log.read_text
        )
        page = browser.new_page(viewport={"width": 1280, "height": 1200})
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        try:
            yield VSCode(page, found[0], process, home)
        finally:
            expect.set_options(timeout=None)


def write_json(file, value):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(value))


class VSCode:
    def __init__(self, page, address, process, home):
        self.page, self.process, self.home, self._address = page, process, home, address
        self.press, self.type = page.keyboard.press, page.keyboard.type
        self.picker = page.locator(".quick-input-widget")
        self.picker_input = self.picker.locator(".quick-input-box input")
        self.choices = self.picker.locator(".monaco-list-row")
        self.active_choice = self.picker.locator(".monaco-list-row.focused")
        self.sidebar = page.locator(".part.sidebar")
        self.status_bar = page.locator(".part.statusbar")
        self.active_tab = page.locator(".tab.active")
        self.editor = page.locator(".editor-instance")
        self.diff = page.locator(".monaco-diff-editor")
        self.webview = page.frame_locator("iframe.webview").frame_locator("#active-frame")

    def visit(self, **query):
        self.page.goto(f"{self._address}/?{urlencode(query)}")

    def set_machine_settings(self, settings):
        write_json(self.home / "user" / "Machine" / "settings.json", settings)

    def allow_agents(self):
        """Before the first visit."""
        settings = _QUIET | {"chat.disableAIFeatures": False}
        write_json(self.home / "user" / "User" / "settings.json", settings)

    def show_requirements(self):
        self.page.locator(".activitybar .action-item").filter(
            has=self.page.locator("[aria-label^='Requirements']")
        ).click()

    def run(self, title):
        self._quick_open(f">{title}", title)

    def open(self, name):
        self._quick_open(name, name)
        expect(self.active_tab).to_contain_text(name)

    def go_to(self, file, text):
        """Puts the cursor at the start of the text."""
        before = file.read_text().partition(text)[0].split("\n")
        line, column = len(before), len(before[-1]) + 1
        self._quick_open(f"{file.name}:{line}:{column}", file.name)
        self.is_at(file, text)

    def is_at(self, file, text):
        assert text in file.read_text()
        line = file.read_text().partition(text)[0].count("\n") + 1
        expect(self.active_tab).to_contain_text(file.name)
        expect(self.status_bar).to_contain_text(f"Ln {line},")
        expect(self.editor.locator(".monaco-editor.focused")).to_be_visible()

    def lens(self, text):
        return self.editor.locator(".codelens-decoration a:visible", has_text=text).last

    def row(self, text):
        return self.sidebar.locator(".monaco-list-row", has_text=text).first

    def press_row_button(self, row, label, until, clicks=1):
        """Presses it until that locator shows."""

        def attempt():
            row.hover()
            if (button := row.get_by_role("button", name=label)).is_visible():
                button.click(timeout=ONE_TRY, click_count=clicks, delay=60)
            expect(until).to_be_visible(timeout=ONE_TRY)

        insist(attempt)

    def choose_in_menu(self, row, title):
        """For an entry that asks something. The menu can lose the focus before it gets the key."""

        def attempt():
            if self.picker.is_visible():
                return
            self.press("Escape")
            row.click(button="right", timeout=ONE_TRY)
            self.page.get_by_role("menuitem", name=title).hover(timeout=ONE_TRY)
            self.press("Enter")
            expect(self.picker).to_be_visible(timeout=ONE_TRY)

        expect(self.picker).to_be_hidden()
        insist(attempt)

    def answer(self, title, text):
        expect(self.picker).to_contain_text(title)
        self.type(text)
        self.press("Enter")

    def review(self, requirement):
        heading = self.webview.get_by_role("heading", name=requirement)
        self.press_row_button(self.row(requirement), "Review", until=heading)

    def press_in_review(self, *keys):
        """Each once the panel takes keys."""
        for key in keys:
            expect(self.webview.locator("body")).to_have_attribute("aria-busy", "false")
            self.press(key)

    def message(self, text):
        """In the notification centre, since VS Code drops toasts that follow each other fast."""
        centre = self.page.locator(".notifications-center")
        item = centre.locator(".notification-list-item", has_text=text).first

        def attempt():
            if not centre.is_visible():
                self.page.locator("[id='status.notifications']").click()
            expect(item).to_be_visible(timeout=ONE_TRY)

        insist(attempt)
        return item

    def act(self, title):
        """Chooses a code action."""
        rows = self.page.locator(".action-widget .monaco-list-row")

        def open_menu():
            self.press("Control+.")
            expect(rows.filter(has_text=title).first).to_be_visible(timeout=ONE_TRY)

        insist(open_menu)
        focused = self.page.locator(".action-widget .monaco-list-row.focused")
        wait_for(lambda: title in focused.inner_text() or self.press("ArrowDown"))
        self.press("Enter")

    def _quick_open(self, typed, wanted):
        def attempt():
            self.press("F1")
            self.picker_input.fill(typed, timeout=ONE_TRY)
            expect(self.active_choice).to_contain_text(wanted, timeout=ONE_TRY)

        insist(attempt)
        self.press("Enter")


def insist(attempt):
    """VS Code closes a menu when the focus moves, and drops a click on a list that it redraws."""
    failures = []

    def succeeds():
        try:
            attempt()
        except (AssertionError, Error) as failure:
            failures.append(failure)
            return False
        return True

    wait_for(succeeds, lambda: failures[-1])
