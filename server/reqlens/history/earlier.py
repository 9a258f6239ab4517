"""Files as they were at a commit, and which of today's differ from that."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from reqlens.base.confinement import read_regular
from reqlens.history.git import GitError, Repository
from reqlens.history.index import filtered_among, read_index


class Earlier:
    """The files under the root at one commit, with those of the submodules that are checked out.

    What a sparse checkout leaves out today is left out here too.
    """

    def __init__(self, repository: Repository, commit: str) -> None:
        self._repository = repository
        self.commit = commit
        self._stored, submodules = repository.tree(commit)
        self._inner: dict[str, Earlier] = {}
        # The submodules that have not fetched the commit which they were at.
        self.unfetched: list[str] = []
        for path, at in submodules.items():
            if not (submodule := repository.submodule(path)):
                continue
            if submodule.resolve(at):
                inner = self._inner[f"{path}/"] = Earlier(submodule, at)
                self.unfetched += [f"{path}/{each}" for each in inner.unfetched]
            else:
                self.unfetched.append(path)

    @cached_property
    def blobs(self) -> dict[str, str]:
        blobs = {path: blob for path, blob in self._stored.items() if path not in self.left_out}
        for folder, inner in self._inner.items():
            blobs |= {folder + path: blob for path, blob in inner.blobs.items()}
        return blobs

    @cached_property
    def left_out(self) -> dict[str, bool]:
        """The files outside a sparse checkout, each with whether it has changed since."""
        return {
            path: entry.blob != self._stored.get(path)
            for path, entry in read_index(self._repository).items()
            if entry.is_skipped and not os.path.lexists(self._repository.root / path)
        }

    def read(self, path: str) -> bytes | None:
        """None if there was no such file."""
        home, inside = self._home_of(path)
        if inside not in home._stored:
            return None
        # Through a filter, the blob is not the file's text.
        if home._is_untouched(inside):
            return read_regular(self._repository.root / path)
        data = home._repository.read(home._stored[inside])
        if data is None:
            raise GitError(f"this clone lacks {path} as it was in {self.commit[:10]}")
        return data

    def differing(self, paths: Iterable[str]) -> set[str]:
        """Those that were added, changed or deleted since. `git status` would run filters."""

        def differs(path: str) -> bool:
            home, inside = self._home_of(path)
            if _is_blob(self._repository.root / path, self.blobs.get(path)):
                return False
            return not home._is_untouched(inside)

        return {path for path in paths if not Path(path).is_absolute() and differs(path)}

    def misread(self, paths: Iterable[str]) -> list[str]:
        """Those whose earlier text only a filter could give, which is never run."""
        changed = sorted(self.differing(paths) & self._stored.keys())
        return filtered_among(self._repository, changed) if changed else []

    def _is_untouched(self, path: str) -> bool:
        """Whether git checked out or stored this very file as the commit's blob."""
        entry = read_index(self._repository).get(path)
        if not entry or entry.blob != self._stored.get(path):
            return False
        return entry.describes(self._repository.root / path)

    def _home_of(self, path: str) -> tuple["Earlier", str]:
        for folder, inner in self._inner.items():
            if path.startswith(folder):
                return inner._home_of(path.removeprefix(folder))
        return self, path


def fork_point(repository: Repository, revision: str) -> str:
    """The last commit that HEAD shares with a revision, so that others' later work is left out."""
    commit = repository.resolve(revision)
    cut_off = repository.shallow_commits()
    advice = "; this clone is shallow, so run `git fetch --unshallow`" if cut_off else ""
    if commit is None:
        raise GitError(f"git knows no commit named {revision}{advice}")
    with suppress(GitError):
        return repository.run("merge-base", commit, "HEAD").decode().strip()
    # A commit still names the parents that were cut off, as in a pull request's merge commit.
    header = repository.run("cat-file", "commit", "HEAD").partition(b"\n\n")[0]
    if f"parent {commit}".encode() in header.split(b"\n"):
        return commit
    raise GitError(f"git cannot tell where HEAD forked from {revision}{advice}")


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
