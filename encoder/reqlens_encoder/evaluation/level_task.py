"""Higher requirements, the lower ones to choose from, and the right answers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens_encoder.evaluation.task import Target, Task, bad_row, gold_rows
from reqlens_encoder.project import Project


def load_level_task(project: Project, targets: Sequence[Path], links: Path, depth: int) -> Task:
    """Every requirement is asked, since a link for one that has none is a false link."""
    lower = replace(project, requirement_paths=targets)
    # Without --requirements, the targets may have been discovered too.
    known = {*lower.requirements.values()}
    upper = [row for row in project.requirements.values() if row not in known]
    gold = set()
    for row in gold_rows(links, project):
        if not row.target:
            raise bad_row(row, "with --targets, a link needs the columns requirement and target")
        if row.target not in lower.requirements:
            raise bad_row(row, f"there is no target {row.target!r}")
        gold.add((row.requirement, Target(row.target, None)))
    if not gold:
        raise InputError(f"{links} has no link")
    names = [Target(name, None) for name in lower.requirements]
    asked = upper or [*project.requirements.values()]
    return Task(project, "requirement", False, frozenset(gold), asked, names, [], depth, lower)
