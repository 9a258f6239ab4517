"""Converts between the protocol's URIs and columns and our own paths and positions."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lsprotocol import types
from pygls import uris

from reqlens.base.text import Position
from reqlens.code.ends import CodeEnd
from reqlens.engine.sources import Sources
from reqlens.requirements.model import Requirement


def path_of(uri: str) -> Path | None:
    """None for anything but a file of this machine: a drive letter means nothing on Linux."""
    try:
        file = Path(os.path.normpath(uris.to_fs_path(uri) or ""))
    except ValueError:
        return None
    return file if file.is_absolute() and "\0" not in str(file) else None


def spelt(file: Path, root: Path) -> str:
    """As snapshots spell it: relative inside the root, where "" is the root, else absolute."""
    if file == root:
        return ""
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()


# A listing asks for the same few thousand again and again.
@lru_cache(maxsize=16_384)
def uri_of(root: Path, path: str = "") -> str:
    return (root / path).as_uri()


@dataclass(frozen=True)
class Columns:
    """The unit in which the client counts columns."""

    encoding: str

    def point(self, position: Position) -> types.Position:
        extra = self._length(position.wide) - len(position.wide)
        return types.Position(line=position.line - 1, character=position.column + extra)

    def span(self, start: Position, text: str | None = "") -> types.Range:
        """Over the text that stands there. None is the rest of the line."""
        first = self.point(start)
        # The protocol cuts a column short at the end of its line.
        length = 10_000 if text is None else self._length(text)
        last = types.Position(line=first.line, character=first.character + length)
        return types.Range(start=first, end=last)

    def before(self, point: types.Position, text: str) -> str:
        """The start of a line of the text, up to the client's position."""
        lines = text.split("\n", point.line + 1)
        line = lines[point.line] if point.line < len(lines) else ""
        size = {"utf-8": 1, "utf-16": 2}.get(self.encoding, 4)
        return self._encoded(line)[: point.character * size].decode(self._codec, errors="ignore")

    def of_code(self, sources: Sources, end: CodeEnd) -> types.Location:
        """The name of a method or a type, or else the start of the file."""
        declaration = sources.codebase.find(end)
        at = (declaration.name_at, declaration.name) if declaration else (Position(1, 0), "")
        return types.Location(uri=uri_of(sources.root, end.path), range=self.span(*at))

    def of_requirement(self, root: Path, requirement: Requirement) -> types.Location:
        at = Position(requirement.line or 1, 0)
        return types.Location(uri=uri_of(root, requirement.path), range=self.span(at))

    @property
    def _codec(self) -> str:
        return "utf-8" if self.encoding == "utf-8" else f"{self.encoding}-le"

    def _encoded(self, text: str) -> bytes:
        return text.encode(self._codec, errors="replace")

    def _length(self, text: str) -> int:
        if text.isascii() or self.encoding == "utf-32":
            return len(text)
        return len(self._encoded(text)) // (1 if self.encoding == "utf-8" else 2)
