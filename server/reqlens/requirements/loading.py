"""Finds and reads all requirements of a workspace."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from reqlens.base.problems import Finding, InputError
from reqlens.base.settings import Settings
from reqlens.requirements.assembly import assemble
from reqlens.requirements.discovery import (
    WHERE_WE_LOOK,
    discover,
    is_acceptance_test,
    is_foreign_file,
    may_hold_requirements,
)
from reqlens.requirements.file import Expectation, Reading, RequirementFile
from reqlens.requirements.formats import DOORSTOP_SETTINGS, READERS, natural_order, read_any
from reqlens.requirements.model import Requirement, RequirementSet

__all__ = ["WHERE_WE_LOOK", "may_hold_requirements", "read_requirements"]


def read_requirements(
    root: Path,
    named: Sequence[Path],
    workspace_files: Iterable[str],
    settings: Settings,
    buffers: Mapping[str, str] = {},
) -> RequirementSet:
    """Read the named files and folders, or else those discovered among the workspace's files.

    `buffers` holds unsaved text by path. Only a named path that does not exist is an error;
    every other flaw is one of the result's problems.
    """
    reading = Reading(root, settings, buffers)
    requirements: list[Requirement] = []
    for path in named:
        if os.path.isdir(path):  # noqa: PTH112 - unlike Path's, it raises nothing
            requirements += _read_folder(reading, path)
        elif os.path.lexists(path) or reading.path_of(path) in buffers:
            requirements += _read_files(reading, [(path, Expectation.NAMED)])
        else:
            raise InputError(f"{reading.path_of(path)}: no such file or folder of requirements")
    if not named:
        requirements = _read_discovered(reading, list(workspace_files))
    return assemble(reading, requirements)


def _read_discovered(reading: Reading, paths: Sequence[str]) -> list[Requirement]:
    found = [(reading.root / path, expectation) for path, expectation in discover(paths)]
    if requirements := _read_files(reading, found):
        return requirements
    features = [reading.root / path for path in paths if is_acceptance_test(path)]
    return _read_files(reading, [(disk_path, Expectation.POSSIBLE) for disk_path in features])


def _read_folder(reading: Reading, folder: Path) -> list[Requirement]:
    files = list(_files_in(reading, folder))
    if not files:
        message = f"no requirements: the name of no file in it ends in {', '.join(READERS)}"
        reading.problems.append(Finding(reading.path_of(folder), None, "no-requirements", message))
    files_before = dict(reading.files)
    problems_before = list(reading.problems)
    amendments_before = list(reading.amendments)
    requirements = _read_files(reading, ((each, _expectation_in_folder(each)) for each in files))
    if requirements or any(reading.path_of(disk_path) in files_before for disk_path in files):
        return requirements
    # With no ids anywhere, each file counts as named: its headings are read, or it says why not.
    reading.files = files_before
    reading.problems = problems_before
    reading.amendments = amendments_before
    return _read_files(reading, ((disk_path, Expectation.NAMED) for disk_path in files))


def _expectation_in_folder(disk_path: Path) -> Expectation:
    # Chapters of prose and tools' settings lie among requirements; a table hardly does.
    may_be_other = (".md", ".markdown", ".rst", ".sdoc", ".json", ".yml", ".yaml")
    return Expectation.POSSIBLE if disk_path.suffix.lower() in may_be_other else Expectation.LIKELY


def _files_in(reading: Reading, folder: Path) -> Iterator[Path]:
    def report(error: OSError) -> None:
        file = RequirementFile(reading, Path(error.filename), Expectation.NAMED)
        file.report(None, "unreadable-file", f"cannot be read: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=report):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        for name in names:
            disk_path = Path(parent, name)
            is_hidden = name[0] == "." and name != DOORSTOP_SETTINGS
            if (
                disk_path.suffix.lower() in READERS
                and not is_hidden
                and not is_foreign_file(disk_path.as_posix())
            ):
                yield disk_path


def _read_files(reading: Reading, files: Iterable[tuple[Path, Expectation]]) -> list[Requirement]:
    requirements: list[Requirement] = []
    for disk_path, expectation in sorted(files, key=lambda entry: _reading_order(entry[0])):
        # A file can be named twice, or have been read as part of another.
        if reading.path_of(disk_path) not in reading.files:
            requirements += RequirementFile(reading, disk_path, expectation).read_with(read_any)
    return requirements


def _reading_order(disk_path: Path) -> tuple[bool, list[str]]:
    """A Doorstop document comes before its items."""
    return disk_path.name != DOORSTOP_SETTINGS, natural_order(disk_path)
