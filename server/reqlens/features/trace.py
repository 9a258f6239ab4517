"""The traceability matrix: each requirement's links, by method or by file."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from reqlens.code.ends import FieldEnd, MethodEnd, TypeEnd
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.levels import links_to_children
from reqlens.features.links import Link, from_suggestion, links_of_requirement
from reqlens.links.ends import sort_key
from reqlens.ranking.suggestions import cutoff_for
from reqlens.requirements.model import Requirement

ListedBy = Literal["method", "file"]


def trace_all(snapshot: Snapshot, by: ListedBy, include_tests: bool, top: int = 0) -> list[Link]:
    return [
        link
        for requirement in snapshot.sources.requirements.by_id
        for link in trace_one(snapshot, requirement, by, include_tests, top)
    ]


def trace_one(
    snapshot: Snapshot, requirement: str, by: ListedBy, include_tests: bool, top: int = 0
) -> list[Link]:
    """Its links in descending score, filled up to `top` rows with candidates."""
    sources = snapshot.sources
    links = links_of_requirement(snapshot, requirement, with_tests=include_tests)
    if by == "file":
        links = _by_file(sources, links + _types(snapshot, requirement), [])
        links.sort(key=lambda each: -each.score)
    links = [e for e in links if e.status != "suggested" or include_tests or not e.verifies]
    if len(links) >= top:
        return links
    if by == "method":
        candidates = _candidates(snapshot, requirement, "method", include_tests, top, links)
    else:
        # Some candidates may be in files that are listed already.
        candidates = _candidates(snapshot, requirement, "type", include_tests, 2 * top, links)
        candidates = _by_file(sources, candidates, links)
    return links + candidates[: top - len(links)]


def trace_levels(snapshot: Snapshot) -> list[Link]:
    """From each requirement to its children."""
    names = snapshot.sources.requirements.by_id
    return [link for name in names for link in links_to_children(snapshot, name)]


def needing_code(sources: Sources) -> list[str]:
    """The requirements that code should implement directly, and not through their children."""
    return [
        each.id
        for each in sources.requirements.requirements
        if each.expects_code and _takes_code(each, sources)
    ]


def unlinked_among(requirements: Iterable[str], links: Iterable[Link]) -> list[str]:
    """Those that have candidates at most."""
    linked = {link.requirement for link in links if link.status != "candidate"}
    return [name for name in requirements if name not in linked]


def _takes_code(requirement: Requirement, sources: Sources) -> bool:
    if requirement.id in sources.evidence.assessments:
        return False
    if requirement.needs is not None:
        return "impl" in requirement.needs
    return requirement.id not in sources.evidence.children


def _types(snapshot: Snapshot, requirement: str) -> list[Link]:
    if not snapshot.ranking or requirement not in snapshot.ranking:
        return []
    sources = snapshot.sources
    found = snapshot.ranking.types(requirement)
    return [
        from_suggestion(sources, e) for e in found if sources.evidence.is_open(requirement, e.end)
    ]


def _candidates(
    snapshot: Snapshot,
    requirement: str,
    granularity: Literal["method", "type"],
    include_tests: bool,
    most: int,
    links: list[Link],
) -> list[Link]:
    if not snapshot.ranking or requirement not in snapshot.ranking:
        return []
    # It loads numpy, which a snapshot with a ranking has done already.
    from reqlens.ranking.corpus import Pool

    listed, sources = {each.end for each in links}, snapshot.sources
    cutoff = cutoff_for(granularity, sources.settings.suggestions.cutoff)
    found = [
        each
        for is_test in {False, include_tests}
        for each in snapshot.ranking.best(
            requirement, Pool(granularity, is_test), most + len(links)
        )
        if each.end not in listed
    ]
    found.sort(key=lambda each: (-each.score, sort_key(each.end)))
    return [from_suggestion(sources, replace(e, score=_below(cutoff, e.score))) for e in found]


def _below(cutoff: float, score: float) -> float:
    """What was passed over, as a helper for its caller, keeps its order below the cut-off."""
    half = cutoff / 2
    return score if score <= half else cutoff - half * half / score


def _by_file(sources: Sources, links: list[Link], listed: list[Link]) -> list[Link]:
    """A file ranks as its best type does or, if it has none, as its best method."""
    taken = {each.place.path for each in listed}
    by_path: dict[str, Link] = {}
    for each in links:
        path = each.place.path
        if each.status in ("suggested", "candidate") and path in sources.codebase.files:
            whole = sources.codebase.main_end(path)
            is_rejected = (each.requirement, whole) in sources.evidence.rejections
            if is_rejected or (
                isinstance(each.end, MethodEnd | FieldEnd) and isinstance(whole, TypeEnd)
            ):
                continue
        if path not in taken:
            by_path.setdefault(path, each)
    return list(by_path.values())
