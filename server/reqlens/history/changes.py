"""Commits, and the methods that each one changed or added."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from reqlens.base.cancellation import checkpoint
from reqlens.base.settings import Settings
from reqlens.base.text import decode
from reqlens.code.loader import is_java, load_code
from reqlens.code.model import CodeFile, Declaration
from reqlens.history.git import GitError, Repository

_COMMITS_PER_RUN = 200


class Commit(Struct, frozen=True):
    hash: str
    message: str
    author: str
    # When it was committed, in seconds since 1970.
    time: int


class FileEdit(Struct, frozen=True):
    """A Java file that a commit added, changed, renamed or deleted."""

    path: str
    # Differs from `path` after a rename.
    old_path: str
    # "" for a deleted file.
    blob: str
    # "" for a new file.
    old_blob: str


class FileChange(Struct, frozen=True):
    path: str
    # The path after the renames among the newer commits that were given.
    latest_path: str
    # The file after the commit, and those of its methods that are new or do something else.
    text: str
    file: CodeFile
    methods: tuple[Declaration, ...]


def list_commits(
    repository: Repository, revisions: Sequence[str] = ("HEAD",), most: int | None = None
) -> list[Commit]:
    """Commits under the root, newest first and without merges. A revision may be a range."""
    if tuple(revisions) == ("HEAD",) and repository.resolve("HEAD") is None:
        return []
    output = repository.run(
        "rev-list", "--no-merges", "--date-order", "--encoding=UTF-8",
        f"--max-count={-1 if most is None else most}", "--format=%x00%H%x00%an%x00%ct%x00%B%x00",
        "--end-of-options", *revisions, "--", *(["."] if repository.prefix else []),
    )  # fmt: skip
    fields = output.decode(errors="replace").split("\0")
    rows = (fields[start : start + 4] for start in range(1, len(fields), 5))
    return [Commit(id_, text.strip(), author, int(time or 0)) for id_, author, time, text in rows]


def file_edits(
    repository: Repository, commits: Sequence[Commit]
) -> Iterator[tuple[Commit, list[FileEdit]]]:
    """The Java files that each commit touched. Nothing is parsed, so this is the cheap step."""
    cut_off = repository.shallow_commits()
    for start in range(0, len(commits), _COMMITS_PER_RUN):
        block = commits[start : start + _COMMITS_PER_RUN]
        hashes = "".join(f"{commit.hash}\n" for commit in block if commit.hash not in cut_off)
        edits = _parse_edits(_diff_trees(repository, hashes))
        yield from ((commit, edits.get(commit.hash, [])) for commit in block)


def method_changes(
    repository: Repository,
    commits: Sequence[Commit],
    settings: Settings,
    select: Callable[[list[FileEdit]], list[FileEdit]] = list,
) -> Iterator[tuple[Commit, list[FileChange]]]:
    """What each commit, given newest first, did to methods.

    Parsing is what takes time, so `select` can drop some or all of a commit's files before it.
    """

    # One commit's old version of a file is the new version of an earlier commit.
    @lru_cache(maxsize=1024)
    def loaded(path: str, blob: str) -> tuple[str, CodeFile] | None:
        """None if this clone lacks it, or it cannot be read."""
        data = repository.read(blob) if blob else b""
        if data is None:
            return None
        file = load_code(path, data, settings)
        return None if file.flaw else (decode(data, settings.encoding), file)

    latest_paths: dict[str, str] = {}
    for commit, edits in file_edits(repository, commits):
        changes = []
        for edit in select(edits):
            if edit.blob in ("", edit.old_blob):
                continue
            checkpoint()
            old = loaded(edit.old_path, edit.old_blob)
            new = loaded(edit.path, edit.blob)
            if old and new:
                latest_path = latest_paths.get(edit.path, edit.path)
                methods = changed_methods(old[1], new[1])
                changes.append(FileChange(edit.path, latest_path, *new, methods))
        latest_paths |= {
            edit.old_path: latest_paths.get(edit.path, edit.path)
            for edit in edits
            if edit.old_path != edit.path
        }
        yield commit, changes


def changed_methods(old: CodeFile, new: CodeFile) -> tuple[Declaration, ...]:
    """The methods of `new` that `old` lacks. A new name for the package or type changes none."""
    known = {_identity(each) for each in old.declarations if each.is_method}
    return tuple(
        each for each in new.declarations if each.is_method and _identity(each) not in known
    )


def _identity(method: Declaration) -> tuple[str, str]:
    return "" if method.kind == "constructor" else method.name, method.fingerprint


def _diff_trees(repository: Repository, hashes: str) -> bytes:
    command = ["diff-tree", "--stdin", "--root", "-r", "-z", "--no-ext-diff", "--no-textconv"]
    if repository.prefix:
        command.append(f"--relative={repository.prefix}")
    try:
        return repository.run(*command, "--find-renames", "-l200", stdin=hashes.encode())
    except GitError:
        # Finding renames reads blobs, which a partial clone may lack.
        return repository.run(*command, "--no-renames", stdin=hashes.encode())


def _parse_edits(output: bytes) -> dict[str, list[FileEdit]]:
    edits: dict[str, list[FileEdit]] = {}
    current: list[FileEdit] = []
    fields = map(os.fsdecode, output.split(b"\0"))
    for field in fields:
        if not field.startswith(":"):
            current = edits.setdefault(field, [])
            continue
        old_mode, mode, old_blob, blob, status = field[1:].split()
        old_path = next(fields)
        path = next(fields) if status.startswith("R") else old_path
        # Any other mode is that of a link, a submodule, or no file at all.
        if not mode.startswith("100"):
            blob = ""
        if not old_mode.startswith("100"):
            old_blob = ""
        if is_java(path) and (blob or old_blob):
            current.append(FileEdit(path, old_path, blob, old_blob))
    return edits
