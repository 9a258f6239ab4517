from typing import NamedTuple

import pytest

from reqlens.cli.main import main
from support.projects import copy_example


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


@pytest.fixture
def library(tmp_path):
    """A copy of the example."""
    return copy_example(tmp_path / "library")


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
