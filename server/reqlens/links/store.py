"""Files that users commit: versioned JSON Lines under `.reqlens/`, written atomically."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
from filelock import FileLock, Timeout

from reqlens.problems import InputError, Problem

FOLDER = ".reqlens"

_LOCK_SECONDS = 30
_CONFLICT_MARKS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")
_COMPANIONS = {
    # Lines stand alone, so git may keep both sides where two branches add to the same spot.
    ".gitattributes": "ledger.jsonl merge=union\n",
    ".gitignore": "*.lock\n*.tmp\n",
}

Row = TypeVar("Row")


@dataclass(frozen=True)
class Store(Generic[Row]):
    """A header line such as `{"reqlens-ledger": 1}`, then one row a line."""

    name: str
    version: int
    row_type: type[Row]

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.name}.jsonl"

    def read(self, root: Path) -> tuple[list[Row], list[Problem]]:
        """The rows that can be read, and what is wrong with the others."""
        try:
            data = (root / self.path).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return [], []
        except OSError as error:
            return [], [self._problem(None, f"cannot be read: {error.strerror}")]
        return self.parse(data)

    def parse(self, data: bytes) -> tuple[list[Row], list[Problem]]:
        lines = enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1)
        rows, problems, has_header = [], [], False
        decoder = msgspec.json.Decoder(self.row_type)
        for number, line in ((number, line) for number, line in lines if line.strip()):
            if line.startswith(_CONFLICT_MARKS):
                advice = "has a merge conflict; keep the lines of both sides and delete the marks"
                return [], [self._problem(number, advice)]
            try:
                if (version := self._version_in(line)) is None:
                    rows.append(decoder.decode(line))
                elif version > self.version:
                    advice = f"has version {version}, from a newer reqlens; upgrade to use it"
                    return [], [self._problem(number, advice)]
                has_header |= version is not None
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                problems.append(self._problem(number, f"damaged line: {error}"))
        if rows and not has_header:
            problems.append(self._problem(1, f"the first line is missing: {self._header}"))
        return rows, problems

    def update(self, root: Path, change: Callable[[list[Row]], Iterable[Row]]) -> None:
        """Replace the rows by `change(rows)`, under a lock, wholly or not at all."""
        file = root / self.path
        try:
            file.parent.mkdir(exist_ok=True)
            with FileLock(file.with_suffix(".lock"), timeout=_LOCK_SECONDS):
                rows, problems = self.read(root)
                if problems:
                    raise InputError(f"{problems[0]}. Nothing was written.")
                lines = [self._header, *map(_line_of, change(rows)), ""]
                for name, text in _COMPANIONS.items() if not file.exists() else ():
                    if not os.path.lexists(file.with_name(name)):
                        _replace(file.with_name(name), text)
                _replace(file, "\n".join(lines))
        except Timeout as error:
            raise InputError(f"{self.path} is locked by another reqlens; try again") from error
        except OSError as error:
            raise InputError(f"{self.path} was left as it was: {error.strerror}") from error

    @property
    def _header(self) -> str:
        return json.dumps({f"reqlens-{self.name}": self.version})

    def _version_in(self, line: bytes) -> int | None:
        key = f"reqlens-{self.name}"
        if not line.lstrip(b"{ \t").startswith(f'"{key}"'.encode()):
            return None
        return msgspec.convert(msgspec.json.decode(line)[key], int)

    def _problem(self, line: int | None, message: str) -> Problem:
        return Problem(self.path, line, f"unreadable-{self.name}", message)


def _line_of(row: object) -> str:
    return json.dumps(msgspec.to_builtins(row), ensure_ascii=False)


def _replace(file: Path, text: str) -> None:
    temporary = file.with_name(file.name + ".tmp")
    try:
        temporary.unlink(missing_ok=True)
        with temporary.open("xb") as stream:
            stream.write(text.encode(errors="replace"))
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            temporary.chmod(file.stat().st_mode)
        temporary.replace(file)
    finally:
        temporary.unlink(missing_ok=True)
