"""Which files belong to a workspace: not those that git ignores, and not build output."""

import os
import re
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from reqlens.base.confinement import leads_outside, read_regular
from reqlens.base.problems import InputError
from reqlens.base.text import decode

_IGNORE_FILE = ".gitignore"
_SKIPPED_FOLDERS = frozenset({"node_modules", "__pycache__"})
# Requirements live in these, unlike in other hidden folders.
_READ_HIDDEN_FOLDERS = frozenset({".kiro"})
# Only beside a build file are these build output: elsewhere `build` may well be a package.
_OUTPUT_FOLDERS = frozenset({"target", "build", "out", "bin"})
_BUILD_FILES = (
    "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts",
    "build.xml", ".project", ".idea",
)  # fmt: skip

# Patterns, with the absolute folder that they are relative to, ending in `/`.
_Rules = tuple[tuple[str, GitIgnoreSpec], ...]


class FileTree:
    """The files under a root, as relative paths with `/`. Links to folders are not followed."""

    def __init__(
        self, root: Path, exclude: Sequence[str] = (), tracked: Callable[[], Set[str]] = frozenset
    ) -> None:
        """`tracked` gives the files and folders that belong to it whatever git ignores."""
        self._tracked = tracked
        self.root = root
        # The folders that could not be listed, with the cause.
        self.unreadable: dict[str, str] = {}
        self._base = root.as_posix().rstrip("/") + "/"
        self._exclude = path_patterns(exclude)
        self._rules: dict[str, _Rules] = {}

    def walk(self, start: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
        """Every file and folder below `start`."""
        pending = [start + "/" if start else ""]
        while pending:
            folder = pending.pop()
            try:
                entries = sorted(os.scandir(self._base + folder), key=lambda entry: entry.name)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                self.unreadable[folder.rstrip("/") or "."] = error.strerror or str(error)
                continue
            for entry in entries:
                is_folder = entry.is_dir(follow_symlinks=False)
                if not self._skips(folder, entry.name, is_folder) and not self._escapes(entry):
                    yield folder + entry.name, entry
                    if is_folder:
                        pending.append(f"{folder}{entry.name}/")

    def includes(self, path: str, is_folder: bool = False) -> bool:
        """Whether a walk would come to this path if it existed."""
        *folders, name = path.split("/")
        parent = ""
        for folder in folders:
            if self._skips(parent, folder, is_folder=True):
                return False
            parent += folder + "/"
        return not self._skips(parent, name, is_folder)

    def _skips(self, folder: str, name: str, is_folder: bool) -> bool:
        if self._is_foreign(folder, name) if is_folder else _is_leftover(name):
            return True
        path = folder + name + ("/" if is_folder else "")
        if self._exclude.patterns and self._exclude.match_file(path):
            return True
        # As in git, the nearest file that says anything about a path decides.
        for base, patterns in reversed(self._rules_in(folder)):
            ignored = patterns.check_file((self._base + path).removeprefix(base)).include
            if ignored is not None:
                return ignored and folder + name not in self._tracked()
        return False

    def _escapes(self, entry: os.DirEntry[str]) -> bool:
        """Build tools link in Java from elsewhere, and its markers must not go unchecked."""
        if not entry.is_symlink() or entry.name.endswith(".java"):
            return False
        return leads_outside(self.root, Path(entry.path))

    def _is_foreign(self, folder: str, name: str) -> bool:
        if name in _OUTPUT_FOLDERS:
            return any(os.path.lexists(self._base + folder + file) for file in _BUILD_FILES)
        return name in _SKIPPED_FOLDERS or (name[0] == "." and name not in _READ_HIDDEN_FOLDERS)

    def _rules_in(self, folder: str) -> _Rules:
        if folder not in self._rules:
            parent = folder[: folder.rfind("/", 0, -1) + 1]
            inherited = self._rules_in(parent) if folder else _rules_above(self.root)
            self._rules[folder] = inherited + _read_rules(self.root / folder, _IGNORE_FILE)
        return self._rules[folder]


def shapes_the_tree(path: str) -> bool:
    """Whether this file has a say in which others belong to the workspace."""
    return path.rpartition("/")[2] in (_IGNORE_FILE, *_BUILD_FILES)


def named_in_settings(root: Path, path: str) -> Path:
    """Relative to the root or, after `~`, to a home folder."""
    return root / os.path.expanduser(path)  # noqa: PTH111 - Path's raises for an unknown user


def is_folder(path: Path) -> bool:
    """False also where that cannot be found out."""
    return os.path.isdir(path)  # noqa: PTH112 - unlike Path's, it raises nothing


def path_patterns(lines: Sequence[str]) -> GitIgnoreSpec:
    """Patterns in git's syntax. As in git, a malformed one matches nothing."""
    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError, re.error):
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    return GitIgnoreSpec(patterns)


def _is_leftover(name: str) -> bool:
    """Such as Emacs's lock `.#Loan.java`, and what macOS writes beside a file on foreign disks."""
    return name.startswith(".") and name.endswith(".java")


def _rules_above(root: Path) -> _Rules:
    """What the repository around the root ignores, for a root that is one of its modules."""
    folders = [root, *root.parents]
    top = next((n for n, folder in enumerate(folders) if os.path.lexists(folder / ".git")), None)
    if top is None:
        return ()
    rules = _read_rules(folders[top], ".git/info/exclude")
    for folder in reversed(folders[1 : top + 1]):
        rules += _read_rules(folder, _IGNORE_FILE)
    # Whoever opens an ignored folder wants to see it.
    inside = root.as_posix() + "/"
    is_ignored = any(patterns.match_file(inside.removeprefix(base)) for base, patterns in rules)
    return () if is_ignored else rules


def _read_rules(folder: Path, name: str) -> _Rules:
    try:
        lines = decode(read_regular(folder / name)).split("\n")
    except (OSError, InputError):
        return ()
    return ((folder.as_posix().rstrip("/") + "/", path_patterns(lines)),)
