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
from reqlens.base.text import decode
from reqlens.code.java.parser import parse_java
from reqlens.code.model import CodeFile

Row = TypeVar("Row")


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
class SourceFile:
    lines: list[str]
    java: CodeFile


@dataclass(frozen=True)
class Project:
    root: Path
    requirement_paths: Sequence[Path] = ()

    @cached_property
    def requirements(self) -> dict[str, RequirementRow]:
        return {row.id: row for row in self._ask(RequirementRow, "requirements")}

    @cached_property
    def files(self) -> dict[str, SourceFile]:
        texts = {
            path: decode(Path(entry.path).read_bytes())
            for path, entry in FileTree(self.root).walk()
            if path.endswith(".java") and entry.is_file()
        }
        return {
            path: SourceFile(texts[path].split("\n"), parse_java(texts[path]))
            for path in sorted(texts)
        }

    def trace(self, *options: str) -> list[TraceRow]:
        return self._ask(TraceRow, "trace", *options)

    def _ask(self, row_type: type[Row], verb: str, *options: str) -> list[Row]:
        # With -P, nothing in the current folder can stand in for a module.
        command = [sys.executable, "-P", "-m", "reqlens", verb, f"--root={self.root}"]
        command += [f"--requirements={path}" for path in self.requirement_paths]
        done = subprocess.run([*command, "--format=jsonl", *options], capture_output=True)
        if done.returncode:
            complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise InputError(complaint.removeprefix("reqlens: "))
        return msgspec.json.Decoder(row_type).decode_lines(done.stdout)
