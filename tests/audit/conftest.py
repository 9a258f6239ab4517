import json
import shutil
from typing import NamedTuple

import pytest

from reqlens.cli.main import main
from support.workspace import Workspace


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


class Project(Workspace):
    """Adds the command line."""

    def __init__(self, root, capsys):
        super().__init__(root)
        self._capsys = capsys

    def run(self, verb, *arguments):
        status = main([verb, "--root", str(self.root), *map(str, arguments)])
        return Run(status, *self._capsys.readouterr())

    def do(self, *arguments):
        run = self.run(*arguments)
        assert run.status == 0, run
        return run

    def refuses(self, *arguments):
        """The complaint of a command that must leave the ledger alone."""
        before = self.stored()
        run = self.run(*arguments)
        assert (run.status, run.out) == (2, "")
        assert self.stored() == before
        return run.err


@pytest.fixture
def project(project_folder, capsys):
    return Project(project_folder, capsys)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
