"""A small inline workspace, and the features API on it. No model is loaded."""

import subprocess
from textwrap import dedent

import pytest

from reqlens.base.problems import InputError
from reqlens.base.settings import CheckSettings
from reqlens.engine.reader import open_reader
from reqlens.features.audit.gate import check
from reqlens.features.audit.rules import as_line
from reqlens.features.decisions import verbs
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


class Workspace:
    """Each call reads the files afresh, as a command does."""

    def __init__(self, root):
        self.root = root

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(dedent(text).encode())

    def edit(self, path, old, new):
        text = (self.root / path).read_bytes().decode()
        assert old in text
        (self.root / path).write_bytes(text.replace(old, new).encode())

    def sources(self):
        return open_reader(self.root, [], Cache(None), Workers()).read()

    def confirm(self, requirement, place):
        return verbs.confirm(self.sources(), requirement, place, "Ada")

    def confirm_suspect(self, *choices):
        """Why it left those that it did."""
        renewals = verbs.confirm_suspect(self.sources(), list(choices), "Ada")
        return [each.refusal for each in renewals if each.refusal]

    def reject(self, requirement, place):
        verbs.reject(self.sources(), requirement, place, author="Ada")

    def exempt(self, place, reason):
        verbs.exempt(self.sources(), place, reason, "Ada")

    def undo(self, requirement, place):
        verbs.undo(self.sources(), requirement, place, "Ada")

    def watch(self, prune=False):
        return verbs.watch(self.sources(), "Ada", prune)

    def check(self, baseline="read", **rules):
        return check(self.sources(), CheckSettings(**rules), baseline)

    def failures(self, baseline="read", **rules):
        """Each by its rule and what it is about."""
        return [
            " ".join(filter(None, [each.code, each.requirement or each.subject_name, each.need]))
            for each in self.check(baseline, **rules).failures
        ]

    def complaints(self):
        return [as_line(each) for each in self.check().failures]

    def links(self):
        evidence = self.sources().evidence
        return [
            " ".join([link.requirement or "exempt", link.end.short_name, link.state, *link.causes])
            for link in (*evidence.links, *evidence.exemptions)
        ]

    def refusal(self, verb, *arguments):
        """The complaint of a call that must leave the ledger alone."""
        before = self.stored()
        with pytest.raises(InputError) as caught:
            getattr(self, verb)(*arguments)
        assert self.stored() == before
        return str(caught.value)

    def stored(self):
        return stored_files(self.root)

    def git(self, *arguments):
        command = ["git", "-C", self.root, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "--initial-branch=main")
            self.git("config", "user.name", "Ada")
            self.git("config", "user.email", "ada@example.org")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Work")
        return self.git("rev-parse", "HEAD").strip()


def stored_files(root):
    """The bytes of each file that reqlens keeps in a workspace, by path."""
    files = sorted(each for each in (root / ".reqlens").rglob("*") if each.is_file())
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in files}
