"""Reads the links that people made, for evaluating and for fitting alike."""

from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from reqlens.base.problems import InputError
from reqlens.base.settings import load_settings
from reqlens.code.model import CodeFile, Declaration
from reqlens.requirements.matrices import MatrixRow, read_matrix


class GoldCodeLink(NamedTuple):
    requirement: str
    path: str
    # The one around the row's line, or all of the row's name. Empty for a file or a type.
    methods: list[Declaration]


def read_gold(links: Path, root: Path) -> list[MatrixRow]:
    # The public sets call the requirement `source`.
    return read_matrix(links, load_settings(root), ("requirement", "source"))


def code_links(
    rows: list[MatrixRow], root: Path, requirements: Container[str], files: Mapping[str, CodeFile]
) -> Iterator[GoldCodeLink]:
    """The columns are `requirement`, `path` and, if wanted, `line` or `method`."""
    for row in rows:
        _check(row, requirements)
        # The public sets call the path `target`.
        path = row.path or row.target
        if not (root / path).is_file():
            hint = "" if row.path else "; links between requirements need --targets"
            raise _bad_row(row, f"there is no file {path!r} under {root}{hint}")
        if row.line and not row.line.isdecimal():
            raise _bad_row(row, f"{row.line!r} is not a line number")
        methods = _methods(row, files[path]) if path in files else []
        yield GoldCodeLink(row.requirement, path, methods)


def level_links(
    rows: list[MatrixRow], upper: Container[str], lower: Container[str]
) -> Iterator[tuple[str, str]]:
    """The ids of a requirement and of a lower one that refines it."""
    for row in rows:
        _check(row, upper)
        if not row.target:
            raise _bad_row(row, "with --targets, a link needs the columns requirement and target")
        if row.target not in lower:
            raise _bad_row(row, f"there is no target {row.target!r}")
        yield row.requirement, row.target


def _check(row: MatrixRow, requirements: Container[str]) -> None:
    if row.flaw:
        raise _bad_row(row, row.flaw)
    if row.requirement not in requirements:
        raise _bad_row(row, f"there is no requirement {row.requirement!r}")


def _methods(row: MatrixRow, file: CodeFile) -> list[Declaration]:
    if row.line:
        found = file.around(int(row.line))
        return [found] if found and found.is_method else []
    return [each for each in file.declarations if each.is_method and each.name == row.method]


def _bad_row(row: MatrixRow, message: str) -> InputError:
    return InputError(str(row.problem(message)))
