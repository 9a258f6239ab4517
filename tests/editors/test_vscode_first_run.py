"""A new user's way from an untrusted folder, with no server and no Python, to the first lens."""

import os
import sys
import sysconfig
from pathlib import Path

from playwright.sync_api import expect

from editors.setting import PATIENCE, Project, environment, server_under, wait_for
from editors.vscode import NEEDS_VSCODE, start_vscode

pytestmark = NEEDS_VSCODE


def test_from_nothing_to_the_first_lens(tmp_path, tmp_path_factory):
    project = Project(tmp_path / "library")
    (project.root / "inbox").mkdir()
    project.file("requirements.md").rename(project.root / "inbox/wishes.md")
    (project.root / "inbox/notes.md").write_text("Nothing here")
    (project.root / "inbox/odd.csv").write_text("Zeile,Was\nlock,Lockout\nfine,Fines\n")
    variables = _without_reqlens(environment(tmp_path / "home"), tmp_path / "libraries")
    with start_vscode(tmp_path_factory.getbasetemp(), variables) as code:
        code.set_machine_settings({"reqlens.server.python": str(tmp_path / "no-python")})
        code.allow_agents()
        code.visit(folder=project.root)
        code.show_requirements()
        code.sidebar.get_by_role("button", name="Manage Workspace Trust").click()
        code.editor.get_by_role("button", name="Trust").first.click()
        code.page.get_by_role("button", name="Close Modal Editor").click()

        code.message("server was not found").get_by_role("button", name="Install").click()
        expect(code.message("needs Python 3.11 or later")).to_be_visible()

        broken = {"reqlens.server.python": sys.executable, "reqlens.server.path": "false"}
        code.set_machine_settings(broken)
        expect(code.message("did not start")).to_be_visible()

        code.set_machine_settings({"reqlens.server.python": sys.executable})
        code.sidebar.get_by_role("button", name="Install Server").click()
        choose = code.sidebar.get_by_role("button", name="Choose Requirements File")
        choose.click(timeout=3 * PATIENCE * 1000)
        _pick(code, "inbox", "notes.md")
        expect(code.message("notes.md: no requirements")).to_be_visible()
        code.run("reqlens: Choose Requirements File")
        _pick(code, "inbox", "odd.csv", "Was", "Zeile")
        expect(code.row("lock")).to_be_visible()
        code.run("reqlens: Choose Requirements File")
        _pick(code, "inbox", "wishes.md")
        expect(code.row("REQ-11: Loan renewal")).to_be_visible()
        assert (
            project.file("reqlens.toml").read_text().strip() == 'requirements = ["inbox/wishes.md"]'
        )

        # Neither an offer that was taken meanwhile nor a cancelled installation costs the server.
        (installed,) = code.home.rglob("bin/reqlens")
        first = server_under(code.process).pid
        code.run("reqlens: Install Server")
        code.message("Installing the").get_by_role("button", name="Cancel").click()
        code.message("server was not found").get_by_role("button", name="Install").click()
        wait_for(lambda: (server := server_under(code.process)) and server.pid != first)
        code.open("LoanService.java")
        expect(code.lens("REQ-11: Loan renewal")).to_be_visible()
        assert list(code.home.rglob("bin/reqlens")) == [installed]

        code.run("MCP: List Servers")
        _pick(code, "reqlens", "Start Server")
        offered = [str(installed), "mcp", "--root", str(project.root)]
        wait_for(lambda: server_under(code.process, offered))


def _pick(code, *labels):
    for label in labels:
        code.choices.filter(has_text=label).click()


def _without_reqlens(variables, libraries):
    """pip finds the dependencies in place, so it installs the wheel and downloads nothing."""
    libraries.mkdir()
    for each in Path(sysconfig.get_path("purelib")).iterdir():
        if "reqlens" not in each.name and not each.name.startswith(("pip", "setuptools")):
            (libraries / each.name).symlink_to(each)
    folders = variables["PATH"].split(os.pathsep)
    path = os.pathsep.join(each for each in folders if not Path(each, "reqlens").exists())
    return variables | {"PATH": path, "PYTHONPATH": str(libraries), "PIP_NO_INDEX": "1"}
