"""Starts a set of decisions in the name of the person at the keyboard."""

import getpass
from contextlib import suppress
from pathlib import Path

from reqlens.history.git import GitError, Repository
from reqlens.links.deciding import Decisions
from reqlens.workspace.sources import Sources


def start_deciding(sources: Sources, author: str = "") -> Decisions:
    author = author or current_author(sources.root)
    return Decisions(sources.codebase, sources.requirements, sources.evidence, author)


def current_author(root: Path) -> str:
    """Git's `user.name`, else the login name."""
    with suppress(GitError):
        if name := Repository(root).run("config", "user.name").decode(errors="replace").strip():
            return name
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "unknown"
