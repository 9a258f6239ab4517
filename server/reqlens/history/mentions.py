"""Commits that name a requirement, and what is left today of the code that they changed."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from reqlens.base.settings import Settings
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, FileEnd, MethodEnd, code_end, without_parameters
from reqlens.history.changes import Commit, FileEdit, method_changes
from reqlens.history.git import Repository
from reqlens.requirements.model import RequirementSet

# A commit that touches more Java files than this is a sweep, and is not even read.
_MOST_FILES = 60
_NAME = re.compile(r"#?\w[\w~.-]*\w|#\d")


class ChangedCode(Struct, frozen=True, array_like=True):
    """A method that a commit changed, as it was just after, or the file around it."""

    end: CodeEnd
    fingerprint: str = ""


class CommitHint(NamedTuple):
    # The newest commit that names the requirement and changed the code.
    commit: str
    # The probability of the link, on the word of such commits alone.
    belief: float


# By requirement.
Mentions = Mapping[str, Mapping[CodeEnd, CommitHint]]


def commits_naming(
    commits: Iterable[Commit], requirements: RequirementSet
) -> dict[Commit, list[str]]:
    """The ids in each commit's message, in any letter case. A bare number must be written `#12`."""
    ids = {
        ("#" + name if name.isdecimal() else name).casefold(): requirement.id
        for requirement in requirements.requirements
        # An alias that is a number is a position in a list, or a tracker's inner key.
        for name in (requirement.id, *(each for each in requirement.aliases if each[:1].isalpha()))
        # An id that is a plain word would turn up by chance.
        if not name.isalpha() and not requirements.is_ambiguous(name)
    }
    if not ids:
        return {}
    named = {}
    for commit in commits:
        names = (part for name in _NAME.findall(commit.message.casefold()) for part in _parts(name))
        if found := list(dict.fromkeys(ids[name] for name in names if name in ids)):
            named[commit] = found
    return named


def read_changes(
    repository: Repository, commits: Sequence[Commit], settings: Settings
) -> Iterator[tuple[Commit, list[ChangedCode]]]:
    def unless_sweeping(edits: list[FileEdit]) -> list[FileEdit]:
        return edits if len(edits) <= _MOST_FILES else []

    for commit, files in method_changes(repository, commits, settings, unless_sweeping):
        changes = [ChangedCode(FileEnd(file.path)) for file in files]
        for file in files:
            changes += [
                ChangedCode(code_end(file.path, m.full_name), m.fingerprint) for m in file.methods
            ]
        yield commit, changes


def mentions_of(
    named: Mapping[Commit, Sequence[str]],
    changes: Mapping[str, Sequence[ChangedCode]],
    codebase: Codebase,
) -> Mentions:
    """`named` is newest first, and `changes` is by commit hash."""
    if not named:
        return {}
    paths_by_name: dict[str, list[str]] = {}
    for path in codebase.java_paths:
        paths_by_name.setdefault(path.rpartition("/")[2], []).append(path)
    mentions: dict[str, dict[CodeEnd, CommitHint]] = {}
    for commit, ids in named.items():
        changed = changes.get(commit.hash, ())
        methods = sum(isinstance(change.end, MethodEnd) for change in changed)
        for change in changed:
            if end := _today(change, codebase, paths_by_name):
                size = methods / 4 if isinstance(end, MethodEnd) else len(changed) - methods
                belief = _belief(size) / len(ids) ** 0.5
                for requirement in ids:
                    known = mentions.setdefault(requirement, {})
                    newer = known.get(end, CommitHint(commit.hash, 0))
                    known[end] = CommitHint(newer.commit, 1 - (1 - newer.belief) * (1 - belief))
    return mentions


def _parts(name: str) -> list[str]:
    """`req-7-lock-accounts`, a branch's name, begins with an id; `dsn~a~2` has a revision."""
    name = name if name.removeprefix("#")[:1].isdecimal() else name.removeprefix("#")
    ends = [match.start() for match in re.finditer(r"(?<=\d)[-_.](?=[^\W\d])|~\d+$", name)]
    return [name, *(name[:end] for end in ends)]


def _belief(size: float) -> float:
    """The more a commit changes, the less it says about any one place."""
    return 0.8 / (1 + math.pow(size / 6, 1.5))


def _today(
    change: ChangedCode, codebase: Codebase, paths: Mapping[str, list[str]]
) -> CodeEnd | None:
    old = change.end
    moved_to = paths.get(old.path.rpartition("/")[2], [])
    path = moved_to[0] if len(moved_to) == 1 else None
    if old.path in codebase.files:
        path = old.path
    if isinstance(old, FileEnd):
        return codebase.main_end(path) if path else None
    if path:
        here = [code_end(path, each.full_name) for each in codebase.files[path].declarations]
        same = [each for each in here if each.short_name == old.short_name]
        bare_name = without_parameters(old) + "("
        with_other_parameters = [each for each in here if each.short_name.startswith(bare_name)]
        if len(found := same or with_other_parameters) == 1:
            return found[0]
    twins = codebase.with_fingerprint(change.fingerprint)
    return twins[0] if len(twins) == 1 else None
