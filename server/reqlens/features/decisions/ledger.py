"""Opens the ledger for one person's decisions."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from reqlens.base.confinement import insist_inside
from reqlens.base.problems import InputError
from reqlens.code.ends import CodeEnd, FileEnd
from reqlens.code.loader import load_code
from reqlens.engine.sources import Sources
from reqlens.features.decisions.copies import keep_copies
from reqlens.features.decisions.places import is_other_file
from reqlens.history.git import GitError, Repository
from reqlens.links.decisions import Decisions
from reqlens.links.records import Step
from reqlens.links.store import FOLDER

LEDGER_FOLDER = FOLDER


class Written(Struct, frozen=True):
    """One write to the ledger."""

    root: Path
    # Of the file that it added. "" if there was nothing to write.
    path: str
    message: str
    # Where a review goes back to, if this is taken back.
    requirement: str = ""
    step: Step = "code"


@contextmanager
def deciding(sources: Sources, author: str = "") -> Iterator[Decisions]:
    """Writes the decisions when the block ends, unless it raises."""
    insist_on_ledger(sources)
    author = author or current_author(sources.root)

    def fingerprint_of_file(end: CodeEnd) -> str:
        if not isinstance(end, FileEnd) or not is_other_file(sources, end.path):
            return ""
        content = (sources.root / end.path).read_bytes()
        return load_code(end.path, content, sources.settings).fingerprint

    decisions = Decisions(
        sources.codebase,
        sources.requirements,
        sources.evidence,
        sources.ledger.proposals,
        author,
        fingerprint_of_file,
    )
    yield decisions
    decisions.write(sources.root, sources.ledger.followed)
    keep_copies(sources, decisions.made)


def take_back(written: Written) -> str:
    """Deletes its file, as a revert would. So all is as before, and a suspect link suspect."""
    file = written.root / written.path
    insist_inside(written.root, file)
    if not file.is_file():
        raise InputError(f"“{written.message}” is no longer in the ledger.")
    file.unlink()
    return f"Took back “{written.message}”"


def insist_on_ledger(sources: Sources) -> None:
    if sources.ledger.problems:
        raise InputError(f"{sources.ledger.problems[0]}. Nothing was written.")


def current_author(root: Path) -> str:
    """Git's `user.name`, else the login name."""
    with suppress(GitError):
        if name := Repository(root).run("config", "user.name").decode(errors="replace").strip():
            return name
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "unknown"
