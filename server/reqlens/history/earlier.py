"""Files as they were at a commit, and which of today's differ from that."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from reqlens.history.git import GitError, Repository


class Earlier:
    """The files under the root at one commit."""

    def __init__(self, repository: Repository, commit: str) -> None:
        self._repository = repository
        self.commit = commit
        self.blobs = repository.files(commit)

    def read(self, path: str) -> bytes | None:
        """None if there was no such file."""
        if path not in self.blobs:
            return None
        data = self._repository.read(self.blobs[path])
        if data is None:
            raise GitError(f"this clone lacks {path} as it was in {self.commit[:10]}")
        return data

    def differing(self, paths: Iterable[str]) -> set[str]:
        """Those that were added, changed or deleted since. `git status` would run filters."""
        root = self._repository.root
        inside = (path for path in paths if not Path(path).is_absolute())
        return {path for path in inside if not _is_blob(root / path, self.blobs.get(path))}


def fork_point(repository: Repository, revision: str) -> str:
    """The last commit that HEAD shares with a revision, so that others' later work is left out."""
    commit = repository.resolve(revision)
    if commit is None:
        raise GitError(f"git knows no commit named {revision}")
    try:
        return repository.run("merge-base", commit, "HEAD").decode().strip()
    except GitError:
        # A shallow clone may hold nothing that the two share.
        return commit


def commits_touching(repository: Repository, path: str, most: int) -> list[str]:
    """Newest first."""
    return repository.run("rev-list", f"--max-count={most}", "HEAD", "--", path).decode().split()


def _is_blob(file: Path, blob: str | None) -> bool:
    if file.is_symlink():
        return blob is None
    if not os.path.isfile(file) or blob is None:  # noqa: PTH113 - unlike Path's, it raises nothing
        return blob is None and not os.path.lexists(file)
    data = file.read_bytes()
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    # On Windows git checks text out with other line ends than it stores.
    return any(
        hashlib.new(
            algorithm, b"blob %d\0%b" % (len(each), each), usedforsecurity=False
        ).hexdigest()
        == blob
        for each in (data, data.replace(b"\r\n", b"\n"))
    )
