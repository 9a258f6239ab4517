"""Files that users commit: versioned JSON Lines under `.reqlens/`, written atomically."""

import codecs
import json
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from reqlens.base.atomic import write_whole
from reqlens.base.problems import Finding, InputError

FOLDER = ".reqlens"

_LOCK_SECONDS = 30
_CONFLICT_MARKS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")
# A later version may have more to say in its header.
_HEADER = re.compile(rb'\s*\{\s*"reqlens-(\w+)"\s*:\s*([1-9]\d{0,8})\s*(?:,|\}\s*$)')
_COMPANIONS = {
    # Lines stand alone, so git may keep both sides where two branches add to the same spot.
    ".gitattributes": "ledger.jsonl merge=union\n",
    ".gitignore": "*.lock\n*.tmp\n",
}

Stored = TypeVar("Stored")


@dataclass(frozen=True)
class Store(Generic[Stored]):
    """A header line such as `{"reqlens-ledger": 1}`, then one row a line."""

    name: str
    version: int
    row_type: type[Stored]

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.name}.jsonl"

    def read(self, root: Path) -> tuple[list[Stored], list[Finding]]:
        """The rows that can be read, and what is wrong with the others."""
        try:
            data = (root / self.path).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return [], []
        except OSError as error:
            return [], [self._problem(None, f"cannot be read: {error.strerror}")]
        return self.parse(data)

    def parse(self, data: bytes) -> tuple[list[Stored], list[Finding]]:
        # No other encoding is tried: one wrong guess, written back, would garble every name.
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return [], [self._problem(None, "is in UTF-16; save it as UTF-8")]
        lines = enumerate(data.removeprefix(codecs.BOM_UTF8).splitlines(), 1)
        rows = []
        problems = []
        has_header = False
        decoder = msgspec.json.Decoder(self.row_type)
        for number, line in lines:
            if not line.strip():
                continue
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
            except UnicodeDecodeError:
                problems.append(self._problem(number, "damaged line: it is not UTF-8"))
            except msgspec.DecodeError as error:
                problems.append(self._problem(number, f"damaged line: {error}"))
        if rows and not has_header and not problems:
            problems.append(self._problem(1, f"the first line is missing: {self._header}"))
        return rows, problems

    def update(self, root: Path, change: Callable[[list[Stored]], Iterable[Stored]]) -> None:
        """Replace the rows by `change(rows)`, under a lock, wholly or not at all."""
        # It loads asyncio, which `check` should not have to wait for.
        from filelock import FileLock, Timeout

        file = root / self.path
        try:
            file.parent.mkdir(exist_ok=True)
            with FileLock(file.with_suffix(".lock"), timeout=_LOCK_SECONDS):
                rows, problems = self.read(root)
                if problems:
                    raise InputError(f"{problems[0]}. Nothing was written.")
                lines = [self._header, *map(_line_of, change(rows)), ""]
                if not file.exists():
                    _write_companions(file.parent)
                write_whole(file, "\n".join(lines))
        except Timeout as error:
            raise InputError(f"{self.path} is locked by another reqlens; try again") from error
        except OSError as error:
            raise InputError(f"{self.path} was left as it was: {error.strerror}") from error

    @property
    def _header(self) -> str:
        return json.dumps({f"reqlens-{self.name}": self.version})

    def _version_in(self, line: bytes) -> int | None:
        header = _HEADER.match(line)
        return int(header[2]) if header and header[1].decode() == self.name else None

    def _problem(self, line: int | None, message: str) -> Finding:
        return Finding(self.path, line, f"unreadable-{self.name}", message)


def _write_companions(folder: Path) -> None:
    for name, text in _COMPANIONS.items():
        if not os.path.lexists(folder / name):
            write_whole(folder / name, text)


def _line_of(row: object) -> str:
    return json.dumps(msgspec.to_builtins(row), ensure_ascii=False)
