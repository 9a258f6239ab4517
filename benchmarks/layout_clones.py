"""Reads files from clones at pinned commits, and writes a set of gold links."""

import csv
import shutil
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from reqlens.base.text import decode
from reqlens.history.git import Repository
from reqlens_encoder.pairs import write_rows
from reqlens_encoder.project import RequirementRow


class Pin(NamedTuple):
    # owner/name on GitHub.
    repository: str
    commit: str


class GoldLink(NamedTuple):
    requirement: str
    path: str
    # 0 where the link is to the file.
    line: int = 0


@dataclass(frozen=True)
class GoldSet:
    requirements: list[RequirementRow]
    code: dict[str, bytes]
    links: set[GoldLink]

    def write(self, folder: Path) -> None:
        shutil.rmtree(folder / "code", ignore_errors=True)
        for path, content in self.code.items():
            (folder / "code" / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / "code" / path).write_bytes(content)
        write_rows(folder / "requirements.jsonl", self.requirements)
        with (folder / "links.csv").open("w", encoding="utf-8", newline="") as stream:
            rows = [(id_, path, line or "") for id_, path, line in sorted(self.links)]
            csv.writer(stream).writerows([GoldLink._fields, *rows])


@dataclass(frozen=True)
class Clones:
    folder: Path

    def open(self, pin: Pin) -> Repository:
        clone = self.folder / pin.repository.replace("/", "+")
        if not clone.is_dir():
            raise SystemExit(f"run: git clone --bare https://github.com/{pin.repository} {clone}")
        return Repository(clone / "repo" if (clone / "repo").is_dir() else clone)

    def files(self, pin: Pin, *patterns: str, under: str = "") -> dict[str, bytes]:
        """The files that match a pattern. Patterns and paths are relative to `under`."""
        with self.open(pin) as repository:
            found = {
                path.removeprefix(under): repository.read(blob)
                for path, blob in repository.files(pin.commit).items()
                if any(fnmatchcase(path, under + pattern) for pattern in patterns)
            }
        if not found or None in found.values():
            raise SystemExit(f"the clone of {pin.repository} lacks {under}{patterns[0]}")
        return {path: content or b"" for path, content in found.items()}

    def texts(self, pin: Pin, *patterns: str, under: str = "") -> dict[str, str]:
        files = self.files(pin, *patterns, under=under)
        return {path: decode(content) for path, content in files.items()}
