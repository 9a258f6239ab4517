"""A cloned repository may hold symbolic links to anywhere, and to pipes that never end."""

import errno
import os
import stat
from pathlib import Path


def leads_outside(root: Path, file: Path) -> bool:
    """Whether a path under the root leaves it through a symbolic link."""
    return not Path(os.path.realpath(file)).is_relative_to(os.path.realpath(root))


def insist_inside(root: Path, file: Path) -> None:
    """Before a write. A link in the file's own place could also lead to a user's other file."""
    if file.is_symlink():
        raise OSError(errno.ELOOP, "it is a symbolic link", str(file))
    if leads_outside(root, file):
        raise OSError(errno.ELOOP, "a symbolic link leads out of the workspace", str(file))


def read_regular(file: Path) -> bytes:
    """Raises `OSError` for a pipe or a device, and does not wait for it."""
    if not stat.S_ISREG(file.stat().st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file", str(file))
    return file.read_bytes()
