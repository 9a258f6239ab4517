"""The traceability matrix: each requirement's links, by method or by file."""

from collections.abc import Iterator
from typing import Literal

from reqlens.features.links import Trace, trace_of_suggestion, traces_of_requirement
from reqlens.ranking.corpus import LevelName
from reqlens.ranking.shortlist import Pool
from reqlens.workspace.snapshot import Snapshot

Granularity = Literal["method", "file"]


def trace_all(
    snapshot: Snapshot, by: Granularity, include_tests: bool, top: int = 0
) -> Iterator[Trace]:
    for requirement in snapshot.sources.requirements.requirements:
        yield from trace_one(snapshot, requirement.id, by, include_tests, top)


def trace_one(
    snapshot: Snapshot, requirement: str, by: Granularity, include_tests: bool, top: int = 0
) -> list[Trace]:
    """Its links in descending score, filled up to `top` rows with candidates."""
    traces = [
        each
        for each in traces_of_requirement(snapshot, requirement)
        if each.is_evidence or include_tests or not each.verifies
    ]
    if by == "file":
        # A file's rank is its best type's.
        traces = [each for each in traces if each.is_evidence or not each.target.is_method]
    level: LevelName = "method" if by == "method" else "type"
    candidates = (
        _candidates(snapshot, requirement, level, include_tests, top + len(traces)) if top else []
    )
    if by == "file":
        traces, candidates = _one_per_file(traces, []), _one_per_file(candidates, traces)
    return traces + candidates[: max(top - len(traces), 0)]


def _candidates(
    snapshot: Snapshot, requirement: str, level: LevelName, include_tests: bool, most: int
) -> list[Trace]:
    if not snapshot.ranking or requirement not in snapshot.ranking:
        return []
    pools = [Pool(level, is_test) for is_test in {False, include_tests}]
    traces = (
        trace_of_suggestion(snapshot, each)
        for pool in pools
        for each in snapshot.ranking.best(requirement, pool, most)
    )
    candidates = (each for each in traces if each.status == "candidate")
    return sorted(candidates, key=lambda each: (-each.score, each.target))


def _one_per_file(traces: list[Trace], listed: list[Trace]) -> list[Trace]:
    taken = {each.target.path for each in listed}
    by_path: dict[str, Trace] = {}
    for each in traces:
        if each.target.path not in taken:
            by_path.setdefault(each.target.path, each)
    return list(by_path.values())
