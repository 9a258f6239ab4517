"""Pairs from commit messages."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from reqlens.base.settings import Settings
from reqlens.code.loader import is_java
from reqlens.code.model import Declaration
from reqlens.embedding.text import code_text
from reqlens.history.changes import Commit, FileEdit, file_edits, method_changes
from reqlens.history.git import Repository
from reqlens_encoder.mining.cleaning import Cleaner
from reqlens_encoder.mining.comments import weightiest
from reqlens_encoder.pairs import Pair, code_pair, word_count
from reqlens_encoder.progress import tracked

# Each commit's summary and description, newest first.
Messages = Mapping[Commit, tuple[str, str]]

# The message of a sweeping commit does not describe any one method.
_MOST_FILES_PER_COMMIT = 10
_MOST_METHODS_PER_COMMIT = 40
_METHOD_PAIRS_PER_COMMIT = 6
_FILE_PAIRS_PER_COMMIT = 3
_SHARE_OF_TYPES = 0.3
_CHORE = re.compile(
    r"\b(?:merge[ds]?|revert\w*|bump\w*|upgrad\w+|typos?|javadocs?|(?:re)?format(?:ting|ted)"
    r"|checkstyle|sonar\w*|findbugs|spotbugs|pmd|clean\w* ?up|polish\w*|refactor\w*|renam\w+"
    r"|whitespace|warnings?|unused|deprecat\w+|tests?|final|simplif\w+|imports|minor|wip)\b",
    re.IGNORECASE,
)


def is_telling(summary: str) -> bool:
    """Whether a commit's summary may describe behaviour."""
    return word_count(summary) >= 4 and not _CHORE.search(summary)


def may_be_production(path: str) -> bool:
    """Rules out the obvious tests before the cost of parsing them."""
    return is_java(path) and "src/test/" not in path


def telling_messages(commits: Sequence[Commit], cleaner: Cleaner, most: int) -> Messages:
    messages = [(commit, cleaner.split(commit.message[:2000])) for commit in commits]
    telling = [each for each in messages if is_telling(each[1][0])]
    # The oldest, since features come early in a project's life and upkeep late.
    return dict(telling[max(0, len(telling) - most) :])


def method_pairs(project: str, repository: Repository, messages: Messages) -> Iterator[Pair]:
    """With the methods that each commit added or changed."""
    found = method_changes(repository, list(messages), Settings(), _unless_sweeping)
    for commit, changes in tracked(found, f"{project}: commits", len(messages)):
        lines = {
            method: change.text.split("\n")
            for change in changes
            if not change.file.is_test
            for method in weightiest(list(change.methods), _MOST_METHODS_PER_COMMIT + 1)
        }
        if len(lines) <= _MOST_METHODS_PER_COMMIT:
            for method in weightiest(list(lines), _METHOD_PAIRS_PER_COMMIT):
                yield code_pair(project, "commit", messages[commit], method, lines[method])


def file_pairs(
    project: str,
    repository: Repository,
    messages: Messages,
    today: Mapping[str, Sequence[Declaration]],
) -> Iterator[Pair]:
    """With what its files declare today: a feature is more than the lines that it touched."""
    names = [PurePosixPath(path).name for path in today]
    # A file that has moved is known by its name, unless another has that too.
    uses = Counter(names)
    by_name = {n: file for n, file in zip(names, today.values(), strict=True) if uses[n] == 1}
    for commit, edits in file_edits(repository, list(messages)):
        paths = [
            edit.path for edit in _unless_sweeping(edits) if edit.blob not in ("", edit.old_blob)
        ]
        found = (today.get(path) or by_name.get(PurePosixPath(path).name) for path in paths)
        files = [each for each in found if each]
        if not files:
            continue
        rng = random.Random(commit.hash)
        for file in rng.choices(files, k=min(len(files) + 1, _FILE_PAIRS_PER_COMMIT)):
            yield Pair(project, "file", *messages[commit], code_text(_any_of(file, rng)))


def _any_of(file: Sequence[Declaration], rng: random.Random) -> Declaration:
    """Its first type, or a member: the more logic, the likelier."""
    if rng.random() < _SHARE_OF_TYPES:
        return file[0]
    weights = [min(each.token_count, 300) if each.has_logic else 5 for each in file]
    return rng.choices(file, weights)[0]


def _unless_sweeping(edits: list[FileEdit]) -> list[FileEdit]:
    production = [edit for edit in edits if may_be_production(edit.path)]
    return production if len(production) <= _MOST_FILES_PER_COMMIT else []
