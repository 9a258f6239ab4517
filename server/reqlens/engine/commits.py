"""The commits that name requirements, and what they changed. Each commit is read once, ever."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import msgspec

from reqlens.base.cancellation import checkpoint
from reqlens.base.settings import Settings
from reqlens.code.codebase import Codebase
from reqlens.engine.memo import Memo
from reqlens.engine.sources import Sources
from reqlens.history.changes import Commit, list_commits
from reqlens.history.git import GitError, Repository
from reqlens.history.mentions import (
    ChangedCode,
    Mentions,
    commits_naming,
    mentions_of,
    read_changes,
)
from reqlens.runtime.cache import Cache, key_for

MOST_COMMITS = 20_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class History:
    # Newest first, each with the ids that it names.
    named: Mapping[Commit, list[str]] = field(default_factory=dict)
    # By a commit's hash.
    changes: Mapping[str, list[ChangedCode]] = field(default_factory=dict)

    def mentions(self, codebase: Codebase) -> Mentions:
        return mentions_of(self.named, self.changes, codebase)


_NONE = History()


def read_history(memo: Memo, sources: Sources) -> History:
    """Empty without git, and outside a repository."""
    settings, requirements = sources.settings, sources.requirements
    if not settings.suggestions.history or not requirements.requirements:
        return _NONE
    try:
        with Repository(sources.root) as repository:
            head = repository.resolve("HEAD")
            commits = memo.get(
                "commits", head, partial(list_commits, repository, most=MOST_COMMITS)
            )
            named = memo.get(
                "named", (head, requirements), partial(commits_naming, commits, requirements)
            )
            read = partial(_read, repository, named, settings, memo.cache)
            return memo.get("history", (named, settings.encoding), read)
    except GitError as error:
        log.debug("No history: %s", error)
        return _NONE


def _read(
    repository: Repository, named: Mapping[Commit, list[str]], settings: Settings, cache: Cache
) -> History:
    keys = {
        each: key_for("commit", repository.prefix, settings.encoding, each.hash) for each in named
    }
    cached = cache.get_decoded(list(keys.values()), list[ChangedCode])
    changes = {commit.hash: cached[key] for commit, key in keys.items() if key in cached}
    if unread := [commit for commit, key in keys.items() if key not in cached]:
        for done, (commit, changed) in enumerate(read_changes(repository, unread, settings)):
            changes[commit.hash] = changed
            # A shallow clone may yet be deepened, so an empty result is not kept for good.
            if changed:
                cache.put({keys[commit]: msgspec.msgpack.encode(changed)})
            checkpoint("Reading commits", done, len(unread))
    return History(named, changes)
