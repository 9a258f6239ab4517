"""Reads a git repository, and runs nothing that the repository configures.

Only plumbing commands that read objects or list the index are used. They never compare the work
tree, so no filter starts, and they ignore the settings for diff drivers and signatures.
"""

import os
import subprocess
from pathlib import Path
from typing import Self

from reqlens.base.confinement import leads_outside
from reqlens.base.problems import InputError
from reqlens.base.text import shorten

_GIT = (
    "git", "--no-pager", "--no-replace-objects", "--literal-pathspecs",
    "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}",
)  # fmt: skip
_ENVIRONMENT = {
    # A partial clone would fetch what it lacks, through a command that its settings can name.
    # Older versions of git lack the first switch, and obey the empty list of protocols.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# Inside a hook these are set, and would lead to the hook's repository whatever the root.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


class GitError(InputError):
    """Git is not installed, the folder is in no repository, or git refused."""


class UntrustedRepositoryError(GitError):
    """There is a repository, but it belongs to another user, as is common in a container."""


class Repository:
    """The repository around a root, which may be bare, shallow, or a folder above the root.

    Paths are relative to the root. Use it in a `with` block, from one thread at a time.
    """

    def __init__(self, root: Path, index: Path | None = None) -> None:
        self.root = root
        self._index = {"GIT_INDEX_FILE": str(index)} if index else {}
        self._submodules: dict[str, Repository] = {}
        self._blob_reader: subprocess.Popen[bytes] | None = None
        # The root as a path in the repository: "" or ending in `/`.
        self.prefix = os.fsdecode(self.run("rev-parse", "--show-prefix")).removesuffix("\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for submodule in self._submodules.values():
            submodule.close()
        if self._blob_reader:
            self._blob_reader.communicate()
            self._blob_reader = None

    def submodule(self, path: str) -> "Repository | None":
        """None unless it is checked out. It is closed with this one."""
        folder = self.root / path
        if path not in self._submodules:
            if leads_outside(self.root, folder) or not os.path.lexists(folder / ".git"):
                return None
            self._submodules[path] = Repository(folder)
        return self._submodules[path]

    def resolve(self, revision: str) -> str | None:
        """The hash of the commit that a revision names, if it names one."""
        try:
            found = self.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except GitError:
            return None
        return found.decode().strip()

    def files(self, revision: str = "HEAD") -> dict[str, str]:
        """The blob of each plain file under the root at a revision."""
        return self.tree(revision)[0]

    def tree(self, revision: str) -> tuple[dict[str, str], dict[str, str]]:
        """The same, and the commit of each submodule."""
        commit = self.resolve(revision)
        if commit is None:
            raise GitError(f"{self.root}: git knows no commit named {revision}")
        blobs, submodules = {}, {}
        for row in filter(None, self.run("ls-tree", "-rz", commit).split(b"\0")):
            head, path = row.split(b"\t", 1)
            mode, _, name = head.decode().split()
            if mode.startswith("100"):
                blobs[os.fsdecode(path)] = name
            elif mode == "160000":
                submodules[os.fsdecode(path)] = name
        return blobs, submodules

    def read(self, blob: str) -> bytes | None:
        """A blob's content, or None if this clone lacks it. One process serves all reads."""
        reader = self._blob_reader = self._blob_reader or self._start("cat-file", "--batch")
        assert reader.stdin and reader.stdout
        reader.stdin.write(blob.encode() + b"\n")
        reader.stdin.flush()
        header = reader.stdout.readline().split()
        if len(header) == 3:
            return reader.stdout.read(int(header[2]) + 1)[:-1]
        # In a partial clone git may exit over a missing blob. The next read starts it again.
        if not header:
            self.close()
        return None

    def shallow_commits(self) -> set[str]:
        """The commits whose parents were cut off, and which so seem to add every file."""
        path = os.fsdecode(self.run("rev-parse", "--git-path", "shallow")).removesuffix("\n")
        try:
            return set((self.root / path).read_text("ascii").split())
        except OSError:
            return set()

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """The output of a plumbing command."""
        process = self._start(*arguments, stderr=subprocess.PIPE)
        output, complaint = process.communicate(stdin)
        if process.returncode:
            reason = complaint.decode(errors="replace").strip().partition("\n")[0]
            if b"safe.directory" in complaint:
                raise UntrustedRepositoryError(
                    "git refuses to read this repository, since another user owns it; "
                    "if you trust it, add its folder to git's `safe.directory`"
                )
            raise GitError(f"{self.root}: {shorten(reason.removeprefix('fatal: '), 200)}")
        return output

    def _start(self, *arguments: str, stderr: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        inherited = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS}
        try:
            return subprocess.Popen(
                [*_GIT, "-C", self.root, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env=inherited | _ENVIRONMENT | self._index,
            )
        except OSError as error:
            raise GitError(f"git is needed and cannot be run: {error.strerror}") from error
