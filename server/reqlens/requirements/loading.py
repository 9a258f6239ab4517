"""Finds and reads all requirements of a workspace."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from reqlens.base.problems import Finding, InputError
from reqlens.base.settings import Settings
from reqlens.base.text import count
from reqlens.requirements.assembly import assemble
from reqlens.requirements.discovery import (
    WHERE_WE_LOOK,
    discover,
    is_acceptance_test,
    is_companion,
    is_foreign_file,
    is_named_like_specification,
    is_proposal,
    may_hold_requirements,
)
from reqlens.requirements.file import Expectation, Reading, RequirementFile, unread_statement
from reqlens.requirements.formats import (
    DOCUMENTS,
    DOORSTOP_SETTINGS,
    READ_SUFFIXES,
    READERS,
    natural_order,
    read_any,
)
from reqlens.requirements.model import Requirement, RequirementSet
from reqlens.requirements.sampling import is_openfasttrace_xml
from reqlens.requirements.sentences import is_binding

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
    return read_all(Reading(root, settings, buffers), named, workspace_files)


def read_all(
    reading: Reading, named: Sequence[Path], workspace_files: Iterable[str]
) -> RequirementSet:
    requirements: list[Requirement] = []
    for path in named:
        if os.path.isdir(path):  # noqa: PTH112 - unlike Path's, it raises nothing
            requirements += _read_folder(reading, path)
        elif os.path.lexists(path) or reading.path_of(path) in reading.buffers:
            requirements += _read_files(reading, [(path, Expectation.NAMED)])
        else:
            raise InputError(f"{reading.path_of(path)}: no such file or folder of requirements")
    if not named:
        requirements = _read_discovered(reading, list(workspace_files))
    return assemble(reading, requirements)


def _read_discovered(reading: Reading, paths: Sequence[str]) -> list[Requirement]:
    found = [
        (reading.root / path, expectation) for path, expectation in discover(reading.root, paths)
    ]
    requirements = _without_chapters(reading, _read_files(reading, found))
    features = sorted(filter(is_acceptance_test, paths))
    if not requirements:
        # Cucumber's features are the requirements of a project that has no others.
        usual = (reading.root / path for path in features if "/resources/features/" in path)
        requirements = _read_files(reading, [(each, Expectation.POSSIBLE) for each in usual])
    if skipped := [path for path in features if path not in reading.files]:
        message = (
            f"{count(len(skipped), 'Gherkin file')} under test resources, taken for tests and not "
            "read; name where the requirements are with `requirements` in reqlens.toml"
        )
        reading.problems.append(Finding(skipped[0], None, "skipped-features", message, "warning"))
    return requirements


def _without_chapters(reading: Reading, found: list[Requirement]) -> list[Requirement]:
    """OpenFastTrace says what an item is. The other files of its specification are prose."""
    folders = tuple(
        {each.path.rpartition("/")[0] + "/" for each in found if each.needs is not None}
    )
    chapters = {
        path
        for path in reading.files
        if path.startswith(folders)
        and path.endswith((".md", ".rst"))
        and Path(path).stem.lower() != "requirements"
    }
    guesses = "no-requirements", "guessed-requirements", "unread-section"
    without_items = chapters - {each.path for each in found if not each.is_unstable}
    reading.problems = [
        p
        for p in reading.problems
        if not (p.code in guesses and p.path in chapters)
        and not (p.code == "unread-statement" and p.path in without_items)
    ]
    prose = [each for each in found if each.is_unstable and each.path in chapters]
    reading.set_aside += prose
    reading.problems += [
        unread_statement(r.path, r.line or 1, r.text, r.id) for r in prose if is_binding(r.text)
    ]
    return [each for each in found if not (each.is_unstable and each.path in chapters)]


def _read_folder(reading: Reading, folder: Path) -> list[Requirement]:
    files = list(_files_in(reading, folder))
    if not files:
        message = f"no requirements: the name of no file in it ends in {READ_SUFFIXES}"
        reading.problems.append(Finding(reading.path_of(folder), None, "no-requirements", message))
    files_before = dict(reading.files)
    problems_before = list(reading.problems)
    amendments_before = list(reading.amendments)
    set_aside, parts = len(reading.set_aside), len(reading.parts)
    requirements = _read_files(
        reading, ((each, _expectation_in_folder(each)) for each in files), is_in_named_folder=True
    )
    has_ids = any(not requirement.is_unstable for requirement in requirements)
    if has_ids or any(reading.path_of(disk_path) in files_before for disk_path in files):
        reading.problems += _barren(
            reading,
            [each for each in files if reading.path_of(each) not in files_before],
            requirements,
        )
        return _without_chapters(reading, requirements)
    # With no ids anywhere, each file has its headings read, or says why not.
    reading.files = files_before
    reading.problems = problems_before
    reading.amendments = amendments_before
    del reading.set_aside[set_aside:], reading.parts[parts:]
    least = Expectation.LIKELY if requirements else Expectation.NAMED
    again = ((each, Expectation.SAMPLED if _is_readme(each) else least) for each in files)
    return _read_files(reading, again, is_in_named_folder=True)


def _barren(reading: Reading, files: Sequence[Path], found: Sequence[Requirement]) -> list[Finding]:
    """The documents that give nothing, right beside some that do."""
    # The outline's words are needed only here, and not by every command.
    from reqlens.requirements.extraction.outline import purpose_of

    settled = {each.path for each in found} | {each.path for each in reading.problems}
    folders = {each.path.rpartition("/")[0] for each in found if each.needs is None}
    message = "no requirements: it has no ids and no demands, unlike the files beside it"
    return [
        Finding(path, None, "no-requirements", message, "warning")
        for each in files
        if each.suffix.lower() in DOCUMENTS
        and (path := reading.path_of(each)) not in settled
        and path in reading.files
        and path.rpartition("/")[0] in folders
        and not (is_companion(each.name) or purpose_of(each.stem).is_aside)
    ]


def _expectation_in_folder(disk_path: Path) -> Expectation:
    if _is_readme(disk_path):
        return Expectation.SAMPLED
    # Chapters of prose and tools' settings lie among requirements; a table hardly does.
    may_be_other = (".md", ".markdown", ".rst", ".adoc", ".html", ".sdoc", ".json", ".yml", ".yaml")
    is_likely = disk_path.suffix.lower() not in may_be_other or (
        is_named_like_specification(disk_path.name) and not is_companion(disk_path.name)
    )
    return Expectation.LIKELY if is_likely else Expectation.POSSIBLE


def _is_readme(disk_path: Path) -> bool:
    return disk_path.name.lower().startswith("readme")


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
                (disk_path.suffix.lower() in READERS or is_openfasttrace_xml(disk_path))
                and not is_hidden
                and not is_foreign_file(disk_path.as_posix())
            ):
                yield disk_path


def _read_files(
    reading: Reading, files: Iterable[tuple[Path, Expectation]], is_in_named_folder: bool = False
) -> list[Requirement]:
    requirements: list[Requirement] = []
    # The stems of the files that gave requirements.
    sources: set[str] = set()
    for disk_path, expectation in sorted(files, key=lambda entry: _reading_order(entry[0])):
        # A file can be named twice, or have been read as part of another.
        if reading.path_of(disk_path) in reading.files:
            continue
        if _is_export(disk_path) and disk_path.stem.lower() in sources:
            continue
        file = RequirementFile(reading, disk_path, expectation)
        file.is_in_named_folder = is_in_named_folder
        file.may_only_cite |= expectation is not Expectation.NAMED and is_companion(disk_path.name)
        file.may_only_cite |= is_proposal(disk_path.as_posix())
        if found := file.read_with(read_any):
            sources.add(disk_path.stem.lower())
            requirements += found
    return requirements


def _is_export(disk_path: Path) -> bool:
    """Beside a source of the same name, a file of these formats is a copy of it."""
    return disk_path.suffix.lower() in (".pdf", ".html", ".htm", ".doc", ".odt", ".rtf")


def _reading_order(disk_path: Path) -> tuple[bool, bool, list[str]]:
    """A Doorstop document comes before its items, and a source before its exports."""
    return disk_path.name != DOORSTOP_SETTINGS, _is_export(disk_path), natural_order(disk_path)
