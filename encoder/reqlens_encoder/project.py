"""A user's project. Its requirements and links are asked of the `reqlens` command."""

import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from reqlens.base.paths import FileTree
from reqlens.base.problems import InputError
from reqlens.base.settings import Settings, load_settings
from reqlens.base.text import decode
from reqlens.code.loader import is_java, load_code
from reqlens.code.model import CodeFile
from reqlens_encoder.progress import note

_Row = TypeVar("_Row")


class RequirementRow(msgspec.Struct, frozen=True):
    id: str
    title: str
    text: str

    @property
    def whole(self) -> str:
        return f"{self.title} {self.text}"


class TraceRow(msgspec.Struct, frozen=True):
    requirement: str
    score: float
    status: str
    path: str = ""
    # A lower-level requirement, in place of code.
    target: str = ""
    line: int | None = None
    method: str | None = None


@dataclass(frozen=True)
class Project:
    root: Path
    requirement_paths: Sequence[Path] = ()

    @cached_property
    def requirements(self) -> dict[str, RequirementRow]:
        return {row.id: row for row in self._ask(RequirementRow, "requirements")}

    @cached_property
    def files(self) -> dict[str, CodeFile]:
        """The Java files that can be read."""
        entries = FileTree(self.root).walk()
        files = {}
        for path in sorted(path for path, entry in entries if is_java(path) and entry.is_file()):
            file = load_code(path, (self.root / path).read_bytes(), self._settings)
            if file.flaw:
                note(f"{path}: {file.flaw}")
            else:
                files[path] = file
        return files

    def lines_of(self, path: str) -> list[str]:
        return decode((self.root / path).read_bytes(), self._settings.encoding).split("\n")

    def trace(self, *options: str) -> list[TraceRow]:
        return self._ask(TraceRow, "trace", *options)

    @cached_property
    def _settings(self) -> Settings:
        return load_settings(self.root)

    def _ask(self, row_type: type[_Row], verb: str, *options: str) -> list[_Row]:
        # With -P, nothing in the current folder can stand in for a module.
        command = [sys.executable, "-P", "-m", "reqlens", verb, f"--root={self.root}"]
        command += [f"--requirements={path}" for path in self.requirement_paths]
        done = subprocess.run([*command, "--format=jsonl", *options], capture_output=True)
        if done.returncode:
            complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(complaint.removeprefix("reqlens: "))
        return msgspec.json.Decoder(row_type).decode_lines(done.stdout)
