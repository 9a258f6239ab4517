"""An ignore rule does not hide a file that git tracks."""

import os
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path, PurePosixPath

from reqlens.base.paths import FileTree
from reqlens.history.git import GitError, Repository


def workspace_tree(root: Path, exclude: Sequence[str]) -> FileTree:
    return FileTree(root, exclude, cache(partial(_tracked_though_ignored, root)))


def _tracked_though_ignored(root: Path) -> frozenset[str]:
    """With the folders around them. Empty without git, and outside a repository."""
    try:
        listed = Repository(root).run(
            "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"
        )
    except GitError:
        return frozenset()
    files = [PurePosixPath(os.fsdecode(each)) for each in listed.split(b"\0") if each]
    return frozenset(str(each) for file in files for each in (file, *file.parents))
