"""Writes a report's file, so that a browser never shows half of one."""

import os
from pathlib import Path

from reqlens.base.atomic import write_whole
from reqlens.base.confinement import insist_inside
from reqlens.base.problems import InputError


def save(file: Path, text: str, root: Path) -> None:
    """Outside the workspace's root, a symbolic link is the user's own and is followed."""
    try:
        folders = Path(os.path.normpath(file.absolute())).parents
        if os.path.realpath(root) in map(os.path.realpath, folders):
            insist_inside(root, file)
        if file.exists() and not file.is_file():
            # A device or a pipe, such as /dev/stdout, must not be replaced.
            file.write_bytes(text.encode(errors="replace"))
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file.resolve(), text)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}") from error
