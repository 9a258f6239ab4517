"""Which files belong to a workspace: not those that git ignores, and not build output."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import cached_property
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


# Given paths whose folders count, those that are ignored. A folder's ends in `/`.
Ignoring = Callable[[Sequence[str]], Set[str]]


class FileTree:
    """The files under a root, as relative paths with `/`. Links to folders are not followed."""

    def __init__(
        self,
        root: Path,
        exclude: Sequence[str] = (),
        ignoring: Ignoring | None = None,
        doubtful: Set[str] = frozenset(),
    ) -> None:
        """Into `doubtful`, `ignoring` puts what git may track though it was ignored here."""
        self.root = root
        # The folders that could not be listed, with the cause.
        self.unreadable: dict[str, str] = {}
        # The links to folders outside the root that would count if they were folders.
        self.linked_out: set[str] = set()
        self._base = root.as_posix().rstrip("/") + "/"
        self._exclude = path_patterns(exclude)
        self._ignoring = ignoring or IgnoreFiles(root)
        self._doubtful = doubtful

    def walk(self, start: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
        """Every file and folder below `start`."""
        return self._walk(
            [start + "/" if start else ""], self._ignoring, self.unreadable, self.linked_out
        )

    def in_doubt(self) -> list[str]:
        """After a walk: the files that it left out, and that would count if git tracks them."""
        folders = [each for each in self._doubtful if each.endswith("/")]
        below = self._walk(folders, ignore_nothing, {}, set())
        files = [path for path, entry in below if not entry.is_dir(follow_symlinks=False)]
        doubtful = (each for each in self._doubtful if not is_folder(self.root / each))
        return sorted({*files, *doubtful}.difference(folders))

    def includes(self, path: str, is_folder: bool = False) -> bool:
        """Whether a walk would come to this path if it existed."""
        steps = sorted(with_folders([path + "/" if is_folder else path]))
        return not any(map(self._skips, steps)) and not any(self._ignoring([e]) for e in steps)

    def _walk(
        self,
        folders: list[str],
        ignoring: Ignoring,
        unreadable: dict[str, str],
        linked_out: set[str],
    ) -> Iterator[tuple[str, os.DirEntry[str]]]:
        # Level by level, since each question may start git.
        while folders:
            level = {}
            links = set()
            for folder in folders:
                try:
                    entries = sorted(os.scandir(self._base + folder), key=lambda entry: entry.name)
                except (FileNotFoundError, NotADirectoryError):
                    continue
                except OSError as error:
                    unreadable[folder.rstrip("/") or "."] = error.strerror or str(error)
                    continue
                for entry in entries:
                    path = folder + entry.name + "/" * entry.is_dir(follow_symlinks=False)
                    if self._skips(path):
                        continue
                    if not self._escapes(entry):
                        level[path] = entry
                    elif not self._skips(path + "/") and is_folder(Path(entry.path)):
                        links.add(path)
            # To git a link is a file, wherever it leads.
            ignored = ignoring([*level, *links])
            linked_out |= links - ignored
            level = {path: entry for path, entry in level.items() if path not in ignored}
            yield from ((path.removesuffix("/"), entry) for path, entry in level.items())
            folders = [path for path in level if path.endswith("/")]

    def _skips(self, path: str) -> bool:
        """Whatever git says."""
        folder = parent_of(path)
        name = path[len(folder) :]
        if self._is_foreign(folder, name[:-1]) if name.endswith("/") else _is_leftover(name):
            return True
        return bool(self._exclude.patterns) and self._exclude.match_file(path)

    def _escapes(self, entry: os.DirEntry[str]) -> bool:
        """Build tools link in Java from elsewhere, and its markers must not go unchecked."""
        if not entry.is_symlink() or entry.name.endswith(".java"):
            return False
        return leads_outside(self.root, Path(entry.path))

    def _is_foreign(self, folder: str, name: str) -> bool:
        if name in _OUTPUT_FOLDERS:
            return any(os.path.lexists(self._base + folder + file) for file in _BUILD_FILES)
        return name in _SKIPPED_FOLDERS or (name[:1] == "." and name not in _READ_HIDDEN_FOLDERS)


class IgnoreFiles:
    """Reads `.gitignore` as git would. It cannot know what git tracks in spite of it."""

    def __init__(self, root: Path, known: Callable[[], Iterable[str]] = tuple) -> None:
        """`known` are files that count in any case."""
        self.left_out: set[str] = set()
        self._root = root
        self._base = root.as_posix().rstrip("/") + "/"
        self._find_known = known
        self._rules: dict[str, _Rules] = {}
        self._matched: set[str] = set()

    def __call__(self, paths: Sequence[str]) -> set[str]:
        matched = {
            each for each in paths if parent_of(each) in self._matched or self._matches(each)
        }
        self._matched |= matched
        ignored = matched - self._known if matched else matched
        self.left_out |= ignored
        return ignored

    @cached_property
    def _known(self) -> set[str]:
        return with_folders(self._find_known())

    def _matches(self, path: str) -> bool:
        # The nearest file that says anything about a path decides.
        for base, patterns in reversed(self._rules_in(parent_of(path))):
            ignored = patterns.check_file((self._base + path).removeprefix(base)).include
            if ignored is not None:
                return ignored
        return False

    def _rules_in(self, folder: str) -> _Rules:
        if folder not in self._rules:
            is_top = not folder or os.path.lexists(f"{self._base}{folder}.git")
            here = self._root / folder
            inherited = _rules_above(here) if is_top else self._rules_in(parent_of(folder))
            self._rules[folder] = inherited + _read_rules(here, _IGNORE_FILE)
        return self._rules[folder]


def ignore_nothing(_: Sequence[str]) -> Set[str]:
    return frozenset()


def parent_of(path: str) -> str:
    """With its `/`, or "" for the root."""
    return path[: path.rfind("/", 0, -1) + 1]


def with_folders(paths: Iterable[str]) -> set[str]:
    """These and the folders around them, but for the root."""
    found: set[str] = set()
    for each in paths:
        path = each
        while path and path not in found:
            found.add(path)
            path = parent_of(path)
    return found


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
