"""What both editors' tests share: a project, an environment, and waiting."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import psutil
import pytest
from msgspec.structs import replace

from reqlens.features.decisions.proposals import Wish, propose
from reqlens.links.ledger import read_ledger
from support.repositories import commit
from support.workspace import Workspace

REPOSITORY = Path(__file__).parent.parent.parent
CLIENTS = REPOSITORY / "editor-clients"
# Only a failing test waits this long.
PATIENCE = 60

# If an editor took any of this for markup, the text on the screen would differ.
HOSTILE_TITLE = "$(bug) [x](command:a) %{1+1}"
HOSTILE_TEXT = "<img src=x> ![a](b.png) **bold** List<String>"


class Project:
    """A copy of the example."""

    def __init__(self, folder):
        self.root = Path(shutil.copytree(REPOSITORY / "examples" / "library", folder))

    def file(self, name):
        return next(self.root.rglob(name))

    def replace(self, name, old, new):
        text = self.file(name).read_text()
        assert old in text
        self.file(name).write_text(text.replace(old, new, 1))

    def add_hostile_requirement(self):
        """With its link, on `Mailer`."""
        table = f"id,title,text\nBAD-1,{HOSTILE_TITLE},{HOSTILE_TEXT}\n"
        (self.root / "requirements.csv").write_text(table)
        self.replace("Mailer.java", "public interface", "// @req BAD-1\npublic interface")

    def confirm(self, requirement, place):
        """And commits, so that there is a version to compare with."""
        Workspace(self.root).confirm(requirement, place)
        commit(self.root, "Confirm", {})

    def propose(self, requirement, place, reason):
        wish = Wish(requirement, "confirmed", reason, place)
        propose(Workspace(self.root).sources(), "Robo", [wish])

    def break_links(self, requirement, *names):
        """Links a new class of each name, and then deletes them."""
        for name in names:
            (self.root / f"{name}.java").write_text(f"class {name} {{ void lost() {{}} }}")
        for name in names:
            Workspace(self.root).confirm(requirement, f"{name}#lost")
        for name in names:
            self.file(f"{name}.java").unlink()

    def decisions(self):
        """Those that stand, with verdicts and finished reviews."""
        ledger = read_ledger(self.root)
        standing = [*ledger.decisions, *ledger.assessments, *ledger.reviews]
        return {msgspec.json.encode(replace(each, dismissed=())).decode() for each in standing}

    def has_decision(self, *words):
        return any(all(word in line for word in words) for line in self.decisions())


def needs(*programs):
    """Marks that skip tests unless all are installed."""
    missing = ", ".join(each for each in programs if not shutil.which(each))
    # pytest sums up a file's skips in one line, but not those of `skipif`.
    return [pytest.mark.skip(f"not installed: {missing} (see .ci/editors)")] if missing else []


def environment(home):
    """The editor sees the reqlens under test, and nothing of the developer's own setup."""
    home.mkdir(parents=True, exist_ok=True)
    folders = {f"XDG_{kind}_HOME": kind.lower() for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    folders |= {"HOME": ".", "REQLENS_CACHE_DIR": "reqlens-cache"}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return os.environ | {name: str(home / each) for name, each in folders.items()} | {"PATH": path}


def wait_for(condition, describe=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain\n{describe()}"
        time.sleep(0.05)
    return result


@contextmanager
def running(command, log, **options):
    """Ends the program with all that it has started."""
    with log.open("w") as output:
        process = psutil.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options
        )
    try:
        yield process
    finally:
        for each in [*process.children(recursive=True), process] if process.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                each.send_signal(signal.SIGKILL)
        process.wait()


@contextmanager
def paused(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def server_under(process, arguments=("serve",)):
    """The language server that this editor has started, if it runs."""
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            if child.cmdline()[-len(arguments) :] == list(arguments):
                return child
    return None
