"""Everything that one git repository gives."""

import re
from collections.abc import Iterator
from pathlib import Path

from reqlens.history.changes import Commit, FileEdit, list_commits, method_changes
from reqlens.history.git import Repository
from reqlens.java.model import Declaration
from reqlens.java.parser import parse_java
from reqlens.java.purpose import is_test_code
from reqlens.text import decode
from reqlens_encoder.mining.cleaning import Cleaner
from reqlens_encoder.mining.documents import is_manual, manual_pairs
from reqlens_encoder.mining.sources import comment_pairs, weightiest
from reqlens_encoder.pairs import Pair, code_pair, word_count
from reqlens_encoder.progress import tracked

# The message of a sweeping commit does not describe any one method.
_MOST_FILES_PER_COMMIT = 10
_MOST_METHODS_PER_COMMIT = 40
_PAIRS_PER_COMMIT = 6
_CHORE = re.compile(
    r"\b(?:merge[ds]?|revert\w*|bump\w*|upgrad\w+|typos?|javadocs?|(?:re)?format(?:ting|ted)"
    r"|checkstyle|sonar\w*|findbugs|spotbugs|pmd|clean\w* ?up|polish\w*|refactor\w*|renam\w+"
    r"|whitespace|warnings?|unused|deprecat\w+|tests?|final|simplif\w+|imports|minor|wip)\b",
    re.IGNORECASE,
)


def project_name(root: Path) -> str:
    """The folder's name, or its parent's where the folder is only the git directory."""
    folder = root.resolve()
    return (folder.parent if folder.name in (".git", "repo") else folder).name.removesuffix(".git")


def repository_pairs(root: Path, most_commits: int) -> Iterator[Pair]:
    project = project_name(root)
    with Repository(root) as repository:
        commits = list_commits(repository)
        cleaner = Cleaner(commit.author for commit in commits)
        yield from _snapshot_pairs(project, repository, cleaner)
        yield from _commit_pairs(project, repository, commits, cleaner, most_commits)


def is_telling(summary: str) -> bool:
    """Whether a commit's summary may describe behaviour."""
    return word_count(summary) >= 4 and not _CHORE.search(summary)


def _snapshot_pairs(project: str, repository: Repository, cleaner: Cleaner) -> Iterator[Pair]:
    files = repository.files()
    types: dict[str, Declaration] = {}
    for path in tracked([path for path in files if may_be_production(path)], f"{project}: source"):
        text = decode(repository.read(files[path]) or b"")
        file = parse_java(text)
        if not is_test_code(path, file):
            yield from comment_pairs(project, text, file, cleaner)
            types |= {each.name: each for each in file.declarations if not each.owner}
    for path in filter(is_manual, files):
        text = decode(repository.read(files[path]) or b"")
        yield from manual_pairs(project, text, types, cleaner)


def _commit_pairs(
    project: str, repository: Repository, commits: list[Commit], cleaner: Cleaner, most: int
) -> Iterator[Pair]:
    messages = {commit: cleaner.split(commit.message[:2000]) for commit in commits}
    telling = [commit for commit, (summary, _) in messages.items() if is_telling(summary)]
    # The oldest, since features come early in a project's life and upkeep late.
    telling = telling[max(0, len(telling) - most) :]
    found = method_changes(repository, telling, _unless_sweeping)
    for commit, changes in tracked(found, f"{project}: commits", len(telling)):
        lines = {
            method: change.text.split("\n")
            for change in changes
            if not is_test_code(change.path, change.file)
            for method in weightiest(list(change.methods), _MOST_METHODS_PER_COMMIT + 1)
        }
        if len(lines) <= _MOST_METHODS_PER_COMMIT:
            for method in weightiest(list(lines), _PAIRS_PER_COMMIT):
                yield code_pair(project, "commit", messages[commit], method, lines[method])


def _unless_sweeping(edits: list[FileEdit]) -> list[FileEdit]:
    production = [edit for edit in edits if may_be_production(edit.path)]
    return production if len(production) <= _MOST_FILES_PER_COMMIT else []


def may_be_production(path: str) -> bool:
    """Rules out the obvious tests before the cost of parsing them."""
    return path.endswith(".java") and "src/test/" not in path
