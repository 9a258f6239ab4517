"""What each part of one file became, and why."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.base.settings import Settings
from reqlens.requirements.file import Part, Reading
from reqlens.requirements.loading import read_all
from reqlens.requirements.model import Requirement, RequirementSet

_NOT_FOUND = "it is neither named nor discovered, so it is not read; named, it would give this"


def explain(
    root: Path,
    named: Sequence[Path],
    workspace_files: Iterable[str],
    settings: Settings,
    disk_path: Path,
) -> list[Part]:
    """The file is read with all others, which decide whether an id in it is only a mention."""
    reading = Reading(root, settings, {})
    path = reading.explained = reading.path_of(disk_path)
    if not disk_path.is_file():
        raise InputError(f"{path}: no such file")
    found = read_all(reading, named, workspace_files)
    if path in found.files:
        return _account(path, reading.parts, found)
    reading = Reading(root, settings, {}, explained=path)
    found = read_all(reading, [disk_path], [])
    return [Part(None, "file", path, (), _NOT_FOUND), *_account(path, reading.parts, found)]


def _account(path: str, parts: Sequence[Part], found: RequirementSet) -> list[Part]:
    own = [each for each in found.requirements if each.path == path]
    rows = list(_with_final_ids(parts, own, found))
    named = {name for row in rows for name in row.became}
    rows += [
        Part(each.line, each.place, each.title or each.text, (each.id,), "it is a row or an entry")
        for each in own
        if each.id not in named
    ]
    rows += [
        Part(problem.line, "", "", (problem.code,), problem.message)
        for problem in found.problems
        if problem.path == path
    ]
    has_lines = any(row.line for row in rows)
    return sorted(rows, key=lambda row: row.line or 0) if has_lines else rows


def _with_final_ids(
    parts: Sequence[Part], own: Sequence[Requirement], found: RequirementSet
) -> Iterator[Part]:
    """Once all files are read, an id may be qualified, left out or found to be a mention."""
    by_name: dict[str, list[Requirement]] = {}
    for each in own:
        for name in dict.fromkeys((each.id, *each.aliases)):
            by_name.setdefault(name, []).append(each)
    for part in parts:
        ids, reason = [], part.reason
        for name in part.became:
            if rivals := by_name.get(name):
                above = [each for each in rivals if (each.line or 0) <= (part.line or 0)]
                ids.append((above or rivals)[-1].id)
            elif others := found.cited_as(name):
                reason = f"it repeats {name}, which {others[0].path} defines"
            elif name in found.filtered_out:
                reason = f"the filters under [reading] leave {name} out"
        yield part._replace(became=tuple(ids), reason=reason)
