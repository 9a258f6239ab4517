"""Tells that files are as they were, without reading them."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from reqlens.code.loader import is_java
from reqlens.requirements.discovery import may_hold_requirements

# A file that is written again within one tick of the file system's clock keeps its times.
_LONGEST_TICK_NS = 2 * 10**9

# A file's two times and its size.
Signature = tuple[int, int, int]


def signature_of(file: str) -> Signature | None:
    """None if it would not tell of every change."""
    try:
        status = os.stat(file)  # noqa: PTH116 - Path takes twice as long
    except OSError:
        return None
    if max(status.st_mtime_ns, status.st_ctime_ns) > time.time_ns() - _LONGEST_TICK_NS:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def requirement_signatures(
    root: Path, named: Sequence[Path], listed: Iterable[str], last_read: Iterable[str]
) -> object:
    """While this stays equal, reading the requirements again would give the same."""
    others = {path for path in listed if not is_java(path)}
    files = {*named, *(root / path for path in last_read)}
    if not named:
        files.update(root / path for path in others if may_hold_requirements(path))
    # A folder tells of a new file that is ignored or lies outside the root.
    folders = {each.parent for each in files}.union(*map(_folders_in, named))
    signatures = {str(each): signature_of(str(each)) for each in files | folders}
    if any(found is None and os.path.lexists(file) for file, found in signatures.items()):
        return object()
    return others, signatures


def _folders_in(top: Path) -> Iterator[Path]:
    for folder, below, _ in os.walk(top):
        below[:] = [name for name in below if name[0] != "." and name != "node_modules"]
        yield Path(folder)
