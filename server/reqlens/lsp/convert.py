"""Converts between the protocol's URIs and columns and our own paths and positions."""

import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lsprotocol import types
from pygls import uris

from reqlens.base.problems import Finding
from reqlens.base.text import Position


def path_of(uri: str) -> Path | None:
    """None for anything but a file of this machine: a drive letter means nothing on Linux."""
    uri = re.sub("(?i)^file://localhost/", "file:///", uri)
    try:
        file = Path(os.path.normpath(uris.to_fs_path(uri) or ""))
    except ValueError:
        return None
    return file if file.is_absolute() and "\0" not in str(file) else None


def relative_path(file: Path, root: Path) -> str:
    """As snapshots spell it: relative inside the root, where "" is the root, else absolute."""
    if file == root:
        return ""
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()


# A listing asks for the same few thousand again and again.
@lru_cache(maxsize=16_384)
def uri_of(root: Path, path: str = "") -> str:
    return (root / path).as_uri()


def underlined(finding: Finding) -> tuple[Position, str | None]:
    """The arguments for `Columns.span`."""
    line = finding.line or 1
    if underline := finding.underline:
        return Position(line, underline.column, underline.wide), underline.text
    return Position(line, 0), None


@dataclass(frozen=True)
class Columns:
    """The unit in which the client counts columns."""

    encoding: str

    def span(self, start: Position, text: str | None = "") -> types.Range:
        """Over the text that stands there. None is the rest of the line."""
        first, last = self.bounds(start, text)
        return types.Range(
            start=types.Position(line=start.line - 1, character=first),
            end=types.Position(line=start.line - 1, character=last),
        )

    def bounds(self, start: Position, text: str | None) -> tuple[int, int]:
        """The columns of that span."""
        first = start.column
        if start.wide:
            first += self._length(start.wide) - len(start.wide)
        # The protocol cuts a column short at the end of its line.
        return first, first + (10_000 if text is None else self._length(text))

    def before(self, point: types.Position, text: str) -> str:
        """The start of a line of the text, up to the client's position."""
        lines = text.split("\n", point.line + 1)
        line = lines[point.line] if point.line < len(lines) else ""
        size = {"utf-8": 1, "utf-16": 2}.get(self.encoding, 4)
        return self._encoded(line)[: point.character * size].decode(self._codec, errors="ignore")

    @property
    def _codec(self) -> str:
        return "utf-8" if self.encoding == "utf-8" else f"{self.encoding}-le"

    def _encoded(self, text: str) -> bytes:
        return text.encode(self._codec, errors="replace")

    def _length(self, text: str) -> int:
        if text.isascii() or self.encoding == "utf-32":
            return len(text)
        return len(self._encoded(text)) // (1 if self.encoding == "utf-8" else 2)
