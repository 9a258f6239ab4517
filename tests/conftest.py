import os
from pathlib import Path
from typing import NamedTuple

import pytest

from reqlens.cli.main import main
from support.projects import copy_example
from support.workspace import BANK, REQUIREMENTS


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """No test sees another's cache, or the developer's."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("REQLENS_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(scope="module")
def pinned_ranker():
    """So that a refit cannot break a test of the protocol or of an editor."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REQLENS_RANKER", str(Path(__file__).parent / "support/pinned-weights.json"))
        yield


@pytest.fixture
def library(tmp_path):
    """A copy of the example."""
    return copy_example(tmp_path / "library")


@pytest.fixture
def project_folder(tmp_path, monkeypatch):
    """For a folder's `project` fixture, on which the next two build."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def bank(project):
    project.write("requirements.md", REQUIREMENTS)
    project.write("src/Bank.java", BANK)
    return project


@pytest.fixture
def linked(bank):
    bank.confirm("REQ-1", "Bank#lock")
    bank.confirm("REQ-2", "Bank#fine")
    return bank


@pytest.fixture
def command(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        status = main([str(each) for each in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and session.config.getoption("--no-skips"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
