"""The traceability matrix: each requirement's links, by method or by file."""

from collections.abc import Iterator
from typing import Literal

from reqlens.code.ends import MethodEnd
from reqlens.engine.snapshot import Snapshot
from reqlens.features.links import Trace, trace_of_suggestion, traces_of_requirement
from reqlens.links.ends import as_code, sort_key
from reqlens.ranking.corpus import LevelName
from reqlens.ranking.shortlist import Pool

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
    level: LevelName = "method" if by == "method" else "type"
    if by == "file":
        traces = _by_file(snapshot, traces, [])
    # Some candidates may be in files that are listed already.
    most = 2 * top + len(traces) if by == "file" else top + len(traces)
    candidates = _candidates(snapshot, requirement, level, include_tests, most) if top else []
    if by == "file":
        candidates = _by_file(snapshot, candidates, traces)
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
    return sorted(candidates, key=lambda each: (-each.score, sort_key(each.end)))


def _by_file(snapshot: Snapshot, traces: list[Trace], listed: list[Trace]) -> list[Trace]:
    """A file ranks as its best type does or, if it has none, as its best method."""
    sources, taken = snapshot.sources, {as_code(each.end).path for each in listed}
    by_path: dict[str, Trace] = {}
    for each in traces:
        path = as_code(each.end).path
        if not each.is_evidence and path in sources.codebase.files:
            whole = sources.codebase.main_end(path)
            is_rejected = (each.requirement, whole) in sources.evidence.rejections
            if is_rejected or (isinstance(each.end, MethodEnd) and whole.name):
                continue
        if path not in taken:
            by_path.setdefault(path, each)
    return list(by_path.values())
