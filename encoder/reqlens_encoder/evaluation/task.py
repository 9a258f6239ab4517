"""What is asked, among which code, and the right answers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reqlens.base.problems import InputError
from reqlens.base.settings import load_settings
from reqlens.base.text import count
from reqlens.code.java.test_code import is_test_code
from reqlens.code.model import Declaration
from reqlens.requirements.matrices import MatrixRow, read_matrix
from reqlens_encoder.progress import note
from reqlens_encoder.project import Project, RequirementRow

Level = Literal["method", "file", "requirement"]
Scores = NDArray[np.float32]


class Target(NamedTuple):
    # Between requirements, the lower one's id.
    path: str
    # That of the method's name, or None for a whole file.
    line: int | None


# By requirement id, best first.
Ranking = dict[str, list[tuple[Target, float]]]
Link = tuple[str, Target]


class Unit(NamedTuple):
    """A declaration, and the place among the task's targets of itself or of its file."""

    target: int
    declaration: Declaration
    lines: list[str]


@dataclass(frozen=True)
class Task:
    project: Project
    level: Level
    include_tests: bool
    gold: frozenset[Link]
    # For code, only those with a gold link.
    requirements: list[RequirementRow]
    targets: list[Target]
    units: list[Unit]
    # Every ranking is cut here.
    depth: int
    # Where the lower-level requirements are, if those are the targets.
    lower: Project | None = None

    def ranking(self, rows: Iterable[Scores]) -> Ranking:
        """From one row of scores over the targets for each requirement."""
        return {
            requirement.id: [
                (self.targets[place], float(row[place]))
                for place in np.argsort(-row, kind="stable")[: self.depth]
                if np.isfinite(row[place])
            ]
            for requirement, row in zip(self.requirements, rows, strict=True)
        }

    def best_per_target(self, units: list[Unit], rows: Iterable[Scores]) -> Iterator[Scores]:
        """From scores over units: a file is as good as its best."""
        places = np.array([unit.target for unit in units], np.intp)
        for row in rows:
            best = np.full(len(self.targets), -np.inf, np.float32)
            np.maximum.at(best, places, row)
            yield best


def load_task(
    project: Project, links: Path, level: Level, *, include_tests: bool, depth: int
) -> Task:
    gold = _read_gold(project, links, level)
    places: dict[Target, int] = {}
    units = []
    for path, source in project.files.items():
        if include_tests or not is_test_code(path, source.java):
            for each in source.java.declarations:
                if each.is_method or (level == "file" and each.kind != "anonymous"):
                    target = Target(path, each.name_at.line if level == "method" else None)
                    units.append(Unit(places.setdefault(target, len(places)), each, source.lines))
    if not units:
        raise InputError(f"{project.root} has no Java code to rank")
    if unreachable := sum(target not in places for _, target in gold):
        note(f"{count(unreachable, 'link')} to tests, or to no Java code, will count as missed")
    linked = {requirement for requirement, _ in gold}
    requirements = [row for row in project.requirements.values() if row.id in linked]
    return Task(project, level, include_tests, gold, requirements, list(places), units, depth)


def gold_rows(links: Path, project: Project) -> Iterator[MatrixRow]:
    # The public sets call the requirement `source`.
    for row in read_matrix(links, load_settings(project.root), ("requirement", "source")):
        if row.flaw:
            raise bad_row(row, row.flaw)
        if row.requirement not in project.requirements:
            raise bad_row(row, f"there is no requirement {row.requirement!r}")
        yield row


def bad_row(row: MatrixRow, message: str) -> InputError:
    return InputError(str(row.problem(message)))


def _read_gold(project: Project, links: Path, level: Level) -> frozenset[Link]:
    gold = set()
    for row in gold_rows(links, project):
        requirement, path, line = row.requirement, row.path, row.line
        if not path:
            raise bad_row(row, "the path is missing; links between requirements need --targets")
        if not (project.root / path).is_file():
            raise bad_row(row, f"there is no file {path!r} under {project.root}")
        if line and not line.isdecimal():
            raise bad_row(row, f"{line!r} is not a line number")
        if level == "file":
            gold.add((requirement, Target(path, None)))
        elif line and path in project.files:
            method = project.files[path].java.around(int(line))
            if method and method.is_method:
                gold.add((requirement, Target(path, method.name_at.line)))
    if not gold:
        hint = ": give lines, or use --level file" if level == "method" else ""
        raise InputError(f"{links} has no link to a {level}{hint}")
    return frozenset(gold)
