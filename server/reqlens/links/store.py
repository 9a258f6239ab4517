"""Files that users commit: JSON Lines under `.reqlens/`, with a version in the first line."""

import codecs
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from reqlens.base.atomic import write_whole
from reqlens.base.confinement import insist_inside, read_regular
from reqlens.base.problems import Finding, InputError

FOLDER = ".reqlens"

_CONFLICT_MARKS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")
# A later version may have more to say in its header.
_HEADER = re.compile(rb'\s*\{\s*"reqlens-(\w+)"\s*:\s*([1-9]\d{0,8})\s*(?:,|\}\s*$)')

Stored = TypeVar("Stored")


@dataclass(frozen=True)
class Store(Generic[Stored]):
    """One file: a header such as `{"reqlens-baseline": 1}`, then one row a line."""

    path: str
    name: str
    version: int
    decode: Callable[[bytes], Stored]

    @property
    def header(self) -> str:
        return json.dumps({f"reqlens-{self.name}": self.version})

    def read(self, root: Path) -> tuple[list[Stored], list[Finding]]:
        """The rows that can be read, and what is wrong with the others."""
        try:
            return self.parse(read_regular(root / self.path))
        except (FileNotFoundError, NotADirectoryError):
            return [], []
        except OSError as error:
            return [], [self._problem(None, f"cannot be read: {error.strerror}")]

    def parse(self, data: bytes) -> tuple[list[Stored], list[Finding]]:
        # No other encoding is tried: one wrong guess would garble every name.
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return [], [self._problem(None, "is in UTF-16; save it as UTF-8")]
        rows = []
        problems = []
        has_header = False
        for number, line in enumerate(data.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
            if not line.strip():
                continue
            if line.startswith(_CONFLICT_MARKS):
                advice = "has a merge conflict; keep the lines of both sides and delete the marks"
                return [], [self._problem(number, advice)]
            try:
                if (version := self.version_in(line)) is None:
                    rows.append(self.decode(line))
                elif version > self.version:
                    advice = f"has version {version}, from a newer reqlens; upgrade to use it"
                    return [], [self._problem(number, advice)]
                has_header |= version is not None
            except UnicodeDecodeError:
                problems.append(self._problem(number, "damaged line: it is not UTF-8"))
            except msgspec.DecodeError as error:
                is_header = f'"reqlens-{self.name}"'.encode() in line[:30] and not has_header
                cause = f"it must be {self.header}" if is_header else error
                problems.append(self._problem(number, f"damaged line: {cause}"))
        if rows and not has_header and not problems:
            problems.append(self._problem(1, f"the first line is missing: {self.header}"))
        return rows, problems

    def write(self, root: Path, rows: Iterable[object]) -> None:
        lines = (json.dumps(msgspec.to_builtins(row), ensure_ascii=False) for row in rows)
        self.write_lines(root, lines)

    def write_lines(self, root: Path, lines: Iterable[str]) -> None:
        """Wholly or not at all."""
        file = root / self.path
        try:
            insist_inside(root, file)
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file, "\n".join([self.header, *lines, ""]))
        except OSError as error:
            raise InputError(f"{self.path} was not written: {error.strerror}") from error

    def version_in(self, line: bytes) -> int | None:
        """None if it is no header."""
        header = _HEADER.match(line)
        return int(header[2]) if header and header[1].decode() == self.name else None

    def _problem(self, line: int | None, message: str) -> Finding:
        return Finding(self.path, line, f"unreadable-{self.name}", message)
