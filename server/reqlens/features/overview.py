"""Each requirement with its links, and how far it has got."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reqlens.base.cancellation import checkpoint
from reqlens.base.text import count
from reqlens.engine.snapshot import Snapshot
from reqlens.features.coverage import Coverage, LevelGap, level_gaps
from reqlens.features.levels import traces_to_children
from reqlens.features.links import Trace, traces_of_requirement
from reqlens.links.model import is_test_role
from reqlens.requirements.model import Requirement

# `refined`: it waits for its children's code. `not-needed`: it is a draft, or asks for no code.
State = Literal["suspect", "confirmed", "suggested", "missing", "refined", "not-needed"]


@dataclass(frozen=True)
class Standing:
    requirement: Requirement
    state: State
    traces: list[Trace]
    # What its `Needs` lacks apart from code and tests, such as `dsn`.
    lacks: list[str]
    # Its links to lower-level requirements. `traces` has those to code.
    children: list[Trace]
    gaps: list[LevelGap]


def overview(snapshot: Snapshot) -> list[Standing]:
    """The gate's verdicts, with suggestions added. It may read files, as the gate does."""
    coverage, standings = Coverage(snapshot.sources), []
    for requirement in snapshot.sources.requirements.requirements:
        checkpoint()
        standings.append(_standing(requirement, snapshot, coverage))
    return standings


def summary(traces: Sequence[Trace]) -> str:
    """Such as "2 implementations, 1 test, 3 suggested"."""
    evidence = [each for each in traces if each.is_evidence]
    tests = sum(each.verifies for each in evidence)
    suspect = sum(each.status == "suspect" for each in evidence)
    parts = [
        (len(evidence) - tests, count(len(evidence) - tests, "implementation")),
        (tests, count(tests, "test")),
        (suspect, f"{suspect} suspect"),
        (len(traces) - len(evidence), f"{len(traces) - len(evidence)} suggested"),
    ]
    return ", ".join(text for number, text in parts if number)


def _standing(requirement: Requirement, snapshot: Snapshot, coverage: Coverage) -> Standing:
    name = requirement.id
    traces, cover = traces_of_requirement(snapshot, name), coverage.cover(name, "implementation")
    unmet = [need for need in coverage.unmet_needs(name) if not is_test_role(need)]
    lacks = [need for need in unmet if need != "impl"]
    children = traces_to_children(snapshot, name)
    state: State
    if cover == "suspect" or any(each.status == "suspect" for each in (*traces, *children)):
        state = "suspect"
    elif cover != "missing":
        state = "confirmed" if cover == "covered" else "not-needed"
    elif not unmet and coverage.lacking_children(name, "implementation"):
        state = "refined"
    else:
        state = "missing" if lacks or all(each.verifies for each in traces) else "suggested"
    return Standing(
        requirement, state, traces, lacks, children, level_gaps(requirement, snapshot.sources)
    )
