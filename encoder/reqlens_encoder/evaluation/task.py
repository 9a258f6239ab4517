"""What is asked, among which code, and the right answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from reqlens.base.problems import InputError
from reqlens.base.text import count
from reqlens.code.model import Declaration
from reqlens.ranking.arrays import Floats
from reqlens_encoder.gold_links import code_links, level_links, read_gold
from reqlens_encoder.progress import note
from reqlens_encoder.project import Project, RequirementRow

CandidateKind = Literal["method", "file", "requirement"]


class Candidate(NamedTuple):
    # Between requirements, the lower one's id.
    path: str
    # That of the method's name, or None for a whole file.
    line: int | None


# By requirement id, best first.
RankedLists = dict[str, list[tuple[Candidate, float]]]
CandidateLink = tuple[str, Candidate]


class Unit(NamedTuple):
    """A declaration, and the place among the task's candidates of itself or of its file."""

    place: int
    declaration: Declaration
    lines: list[str]


@dataclass(frozen=True)
class Task:
    project: Project
    kind: CandidateKind
    include_tests: bool
    gold: frozenset[CandidateLink]
    # For code, only those with a gold link.
    requirements: list[RequirementRow]
    candidates: list[Candidate]
    units: list[Unit]
    # Every ranking is cut here.
    depth: int
    # Where the lower-level requirements are, if those are the candidates.
    lower: Project | None = None

    def ranking(self, rows: Iterable[Floats]) -> RankedLists:
        """From one row of scores over the candidates for each requirement."""
        return {
            requirement.id: [
                (self.candidates[place], float(row[place]))
                for place in np.argsort(-row, kind="stable")[: self.depth]
                if np.isfinite(row[place])
            ]
            for requirement, row in zip(self.requirements, rows, strict=True)
        }

    def best_per_candidate(self, units: list[Unit], rows: Iterable[Floats]) -> Iterator[Floats]:
        """From scores over units: a file is as good as its best."""
        places = np.array([unit.place for unit in units], np.intp)
        for row in rows:
            best = np.full(len(self.candidates), -np.inf, np.float32)
            np.maximum.at(best, places, row)
            yield best


def load_task(
    project: Project, links: Path, kind: CandidateKind, *, include_tests: bool, depth: int
) -> Task:
    gold = _gold_to_code(project, links, kind)
    places: dict[Candidate, int] = {}
    units = []
    for path, file in project.files.items():
        if include_tests or not file.is_test:
            lines = project.lines_of(path)
            for each in file.declarations:
                if each.is_method or (kind == "file" and each.kind != "anonymous"):
                    candidate = Candidate(path, each.name_at.line if kind == "method" else None)
                    units.append(Unit(places.setdefault(candidate, len(places)), each, lines))
    if not units:
        raise InputError(f"{project.root} has no Java code to rank")
    if unreachable := sum(candidate not in places for _, candidate in gold):
        note(f"{count(unreachable, 'link')} to tests, or to no Java code, will count as missed")
    linked = {requirement for requirement, _ in gold}
    requirements = [row for row in project.requirements.values() if row.id in linked]
    return Task(project, kind, include_tests, gold, requirements, list(places), units, depth)


def load_level_task(project: Project, targets: Sequence[Path], links: Path, depth: int) -> Task:
    """Every requirement is asked, since a link for one that has none is a false link."""
    lower = replace(project, requirement_paths=targets)
    pairs = level_links(read_gold(links, project.root), project.requirements, lower.requirements)
    gold = frozenset((parent, Candidate(child, None)) for parent, child in pairs)
    if not gold:
        raise InputError(f"{links} has no link")
    # Without --requirements, the lower ones may have been discovered too.
    known = set(lower.requirements.values())
    upper = [row for row in project.requirements.values() if row not in known]
    asked = upper or list(project.requirements.values())
    candidates = [Candidate(name, None) for name in lower.requirements]
    return Task(project, "requirement", False, gold, asked, candidates, [], depth, lower)


def _gold_to_code(project: Project, links: Path, kind: CandidateKind) -> frozenset[CandidateLink]:
    gold = set()
    rows = read_gold(links, project.root)
    for link in code_links(rows, project.root, project.requirements, project.files):
        if kind == "file":
            gold.add((link.requirement, Candidate(link.path, None)))
        else:
            for method in link.methods:
                gold.add((link.requirement, Candidate(link.path, method.name_at.line)))
    if not gold:
        hint = ": give lines, or use --level file" if kind == "method" else ""
        raise InputError(f"{links} has no link to a {kind}{hint}")
    return frozenset(gold)
