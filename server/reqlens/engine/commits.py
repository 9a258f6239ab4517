"""Keeps up with the commits that name requirements. Each commit is read once, ever."""

import logging
from pathlib import Path

import msgspec

from reqlens.base.settings import Settings
from reqlens.code.ends import CodeEnd
from reqlens.engine.sources import Sources
from reqlens.history.changes import Commit, list_commits
from reqlens.history.git import GitError, Repository
from reqlens.history.mentions import (
    ChangedCode,
    CommitHint,
    commits_naming,
    mentions_of,
    read_changes,
)
from reqlens.requirements.model import RequirementSet
from reqlens.runtime.cache import Cache, key_for
from reqlens.runtime.workers import Progress

MOST_COMMITS = 20_000

log = logging.getLogger(__name__)


class CommitReader:
    def __init__(self, root: Path, cache: Cache) -> None:
        self._root, self._cache = root, cache
        self._head: str | None = None
        self._commits: list[Commit] = []
        self._named: tuple[RequirementSet | None, dict[Commit, list[str]]] = (None, {})
        self._changes: dict[str, list[ChangedCode]] = {}

    def mentions(
        self, sources: Sources, progress: Progress
    ) -> dict[str, dict[CodeEnd, CommitHint]]:
        """Empty without git, and outside a repository."""
        if not sources.settings.suggestions.history or not sources.requirements.requirements:
            return {}
        try:
            with Repository(self._root) as repository:
                if (head := repository.resolve("HEAD")) != self._head:
                    self._commits = list_commits(repository, most=MOST_COMMITS)
                    self._head, self._named = head, (None, {})
                if self._named[0] is not sources.requirements:
                    named = commits_naming(self._commits, sources.requirements)
                    self._named = (sources.requirements, named)
                self._read(repository, list(self._named[1]), sources.settings, progress)
        except GitError as error:
            log.debug("No history: %s", error)
            return {}
        return mentions_of(self._named[1], self._changes, sources.codebase)

    def _read(
        self, repository: Repository, commits: list[Commit], settings: Settings, progress: Progress
    ) -> None:
        keys = {
            commit: key_for("commit", repository.prefix, settings.encoding, commit.hash)
            for commit in commits
            if commit.hash not in self._changes
        }
        cached = self._cache.get_decoded(list(keys.values()), list[ChangedCode])
        self._changes |= {commit.hash: cached[key] for commit, key in keys.items() if key in cached}
        unread = [commit for commit, key in keys.items() if key not in cached]
        for done, (commit, changes) in enumerate(
            read_changes(repository, unread, settings) if unread else ()
        ):
            self._changes[commit.hash] = changes
            # A shallow clone may yet be deepened, so an empty result is not kept for good.
            if changes:
                self._cache.put({keys[commit]: msgspec.msgpack.encode(changes)})
            progress("Reading commits", done, len(unread))
