import json
import os
import shutil
import subprocess
from textwrap import dedent
from typing import NamedTuple

import pytest

from reqlens.cli.main import main
from reqlens.engine.reader import open_reader
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers

REQUIREMENTS = """\
## REQ-1: Lockout

Five wrong PINs lock the account.

## REQ-2: Fines

A late book costs ten cents a day.
"""
BANK = """\
package bank;

class Bank {
    boolean lock(int failures) {
        return failures >= 5;
    }

    int fine(int days) {
        return days * rate(days);
    }

    private int rate(int days) {
        return days > 0 ? 10 : 0;
    }
}
"""


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


class Project:
    def __init__(self, root, capsys):
        self.root, self._capsys = root, capsys
        self.ledger = root / ".reqlens" / "ledger.jsonl"

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(dedent(text).encode())

    def edit(self, path, old, new):
        text = (self.root / path).read_bytes().decode()
        assert old in text
        (self.root / path).write_bytes(text.replace(old, new).encode())

    def run(self, verb, *arguments):
        status = main([verb, "--root", str(self.root), *map(str, arguments)])
        return Run(status, *self._capsys.readouterr())

    def do(self, *arguments):
        run = self.run(*arguments)
        assert run.status == 0, run
        return run

    def refuses(self, *arguments):
        """The complaint of a command that must leave the ledger alone."""
        before = self.ledger.exists() and self.ledger.read_bytes()
        run = self.run(*arguments)
        assert (run.status, run.out) == (2, "")
        assert (self.ledger.exists() and self.ledger.read_bytes()) == before
        return run.err

    def sources(self):
        return open_reader(self.root, [], Cache(None), Workers()).read()

    def links(self):
        evidence = self.sources().evidence
        return [
            " ".join([link.requirement or "exempt", link.end.short_name, link.state, *link.causes])
            for link in (*evidence.links, *evidence.exemptions)
        ]

    def failures(self, *options):
        run = self.run("check", "--format", "jsonl", *options)
        assert run.status == (1 if run.rows else 0), run
        return [
            " ".join(filter(None, [row["rule"], row["requirement"] or row["name"], row["need"]]))
            for row in run.rows
        ]

    def git(self, *arguments):
        command = ["git", "-C", self.root, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "--initial-branch=main")
            self.git("config", "user.name", "Ada")
            self.git("config", "user.email", "ada@example.org")
        self.git("add", "--all")
        self.git("commit", "--message=Work")


@pytest.fixture
def project(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "project").mkdir()
    return Project(tmp_path / "project", capsys)


@pytest.fixture
def bank(project):
    project.write("requirements.md", REQUIREMENTS)
    project.write("src/Bank.java", BANK)
    return project


@pytest.fixture
def linked(bank):
    bank.do("confirm", "REQ-1", "Bank#lock")
    bank.do("confirm", "REQ-2", "Bank#fine")
    return bank


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
