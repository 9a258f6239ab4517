"""Which files count is git's decision, wherever git can be asked."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from reqlens.base.paths import FileTree, IgnoreFiles, parent_of, with_folders
from reqlens.history.git import GitError, Repository


def workspace_tree(
    root: Path, exclude: Sequence[str], known: Callable[[], Iterable[str]] = tuple
) -> FileTree:
    """`known` are files that counted before. Without git, they stand in for the tracked ones."""
    files = IgnoreFiles(root, known)
    return FileTree(root, exclude, _Ignored(root, files), files.left_out)


class _Checkout:
    """One repository's say. A submodule has its own, and the rules around it do not reach in."""

    def __init__(self, folder: Path, prefix: str) -> None:
        self._repository = Repository(folder)
        self._prefix = prefix
        listed = os.fsdecode(self._repository.run("ls-files", "-z"))
        self._tracked = with_folders(prefix + each for each in listed.split("\0"))

    @cached_property
    def store(self) -> str:
        """All worktrees of a repository have the same."""
        folder = os.fsdecode(self._repository.run("rev-parse", "--git-common-dir"))
        return os.path.realpath(self._repository.root / folder.removesuffix("\n"))

    def ignored(self, paths: Sequence[str]) -> set[str]:
        # With `./` no name is magic. With its `/`, a folder would match a pattern for its contents.
        asked = {
            "./" + each.removeprefix(self._prefix).removesuffix("/"): each
            for each in paths
            if each not in self._tracked
        }
        return {asked[each] for each in self.matching(asked)} if asked else set()

    def matching(self, names: Iterable[str]) -> list[str]:
        command = ("--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z")
        # It also fails if none matches. After any other failure too many files count, not too few.
        with suppress(GitError):
            found = self._repository.run(*command, stdin=os.fsencode("\0".join(names)))
            return os.fsdecode(found).split("\0")[:-1]
        return []


class _Ignored:
    def __init__(self, root: Path, without_git: IgnoreFiles) -> None:
        self._root = root
        self._without_git = without_git
        top = self._opened("")
        # Whoever opens an ignored folder wants to see it.
        is_ignored = top and not self._is_top("") and top.matching([f"../{root.resolve().name}"])
        self._checkouts = {"": None if is_ignored else top}
        self._answers: dict[str, bool] = {}

    def __call__(self, paths: Sequence[str]) -> set[str]:
        questions = defaultdict(list)
        for path in paths:
            if path not in self._answers:
                questions[self._checkout_in(parent_of(path))].append(path)
        for checkout, asked in questions.items():
            ignored = checkout.ignored(asked) if checkout else self._without_git(asked)
            self._answers |= {
                path: path in ignored or self._is_second_worktree(path, checkout) for path in asked
            }
        return {path for path in paths if self._answers[path]}

    def _is_second_worktree(self, path: str, around: _Checkout | None) -> bool:
        inner = around and path.endswith("/") and self._checkout_in(path)
        return bool(around and inner and inner is not around and inner.store == around.store)

    def _checkout_in(self, folder: str) -> _Checkout | None:
        if folder not in self._checkouts:
            self._checkouts[folder] = (
                self._opened(folder)
                if self._is_top(folder)
                else self._checkout_in(parent_of(folder))
            )
        return self._checkouts[folder]

    def _is_top(self, folder: str) -> bool:
        return os.path.lexists(f"{self._root}/{folder}.git")

    def _opened(self, folder: str) -> _Checkout | None:
        try:
            return _Checkout(self._root / folder, folder)
        except GitError:
            return None
