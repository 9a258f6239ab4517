"""What git's index says of the files in the work tree."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from reqlens.history.git import Repository

# Only `--debug` gives the times. Should its layout change, no file counts as untouched.
_ENTRY = re.compile(
    rb"(?P<tag>\S) \d+ (?P<blob>[0-9a-f]+) 0\t(?P<path>[^\0]+)\0"
    rb"(?:  ctime.*\n  mtime: (?P<seconds>\d+):(?P<nanos>\d+)\n.*\n.*\n  size: (?P<size>\d+).*\n)?"
)


class IndexEntry(NamedTuple):
    blob: str
    # Whether a sparse checkout leaves it out.
    is_skipped: bool
    # When the file was last written, in nanoseconds, and its size, as git last saw it.
    signature: tuple[int, int] | None

    def describes(self, file: Path) -> bool:
        with suppress(OSError):
            status = file.stat()
            return self.signature == (status.st_mtime_ns, status.st_size)
        return False


# A search through earlier versions asks again for each commit.
@lru_cache(maxsize=8)
def read_index(repository: Repository) -> dict[str, IndexEntry]:
    entries = {}
    for each in _ENTRY.finditer(repository.run("ls-files", "-z", "-t", "--stage", "--debug")):
        signature = None
        if each["size"]:
            signature = int(each["seconds"]) * 10**9 + int(each["nanos"]), int(each["size"])
        entry = IndexEntry(each["blob"].decode(), each["tag"] == b"S", signature)
        entries[os.fsdecode(each["path"])] = entry
    return entries


def filtered_among(repository: Repository, paths: list[str]) -> list[str]:
    """Those that git stores as a filter turns them out, as with Git LFS."""
    listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
    fields = repository.run("check-attr", "-z", "--stdin", "filter", stdin=listed).split(b"\0")
    pairs = zip(fields[::3], fields[2::3], strict=False)
    return [os.fsdecode(path) for path, name in pairs if name not in (b"unspecified", b"unset")]
