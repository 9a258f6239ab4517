"""The traceability matrix: each requirement's links, by method or by file."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from reqlens.code.ends import MethodEnd, TypeEnd
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.levels import links_to_children
from reqlens.features.links import Link, from_suggestion, links_of_requirement
from reqlens.links.ends import sort_key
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
    links = [
        each
        for each in links_of_requirement(snapshot, requirement)
        if each.status != "suggested" or include_tests or not each.verifies
    ]
    if by == "file":
        links = _by_file(snapshot.sources, links, [])
    if len(links) >= top:
        return links
    if by == "method":
        candidates = _candidates(snapshot, requirement, "method", include_tests, top + len(links))
    else:
        # Some candidates may be in files that are listed already.
        candidates = _candidates(snapshot, requirement, "type", include_tests, 2 * top + len(links))
        candidates = _by_file(snapshot.sources, candidates, links)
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


def _candidates(
    snapshot: Snapshot,
    requirement: str,
    granularity: Literal["method", "type"],
    include_tests: bool,
    most: int,
) -> list[Link]:
    if not snapshot.ranking or requirement not in snapshot.ranking:
        return []
    # It loads numpy, which a snapshot with a ranking has done already.
    from reqlens.ranking.corpus import Pool

    listed = {each.end for each in links_of_requirement(snapshot, requirement)}
    candidates = (
        replace(from_suggestion(snapshot.sources, each), status="candidate")
        for is_test in {False, include_tests}
        for each in snapshot.ranking.best(requirement, Pool(granularity, is_test), most)
        if each.end not in listed
    )
    return sorted(candidates, key=lambda each: (-each.score, sort_key(each.end)))


def _by_file(sources: Sources, links: list[Link], listed: list[Link]) -> list[Link]:
    """A file ranks as its best type does or, if it has none, as its best method."""
    taken = {each.place.path for each in listed}
    by_path: dict[str, Link] = {}
    for each in links:
        path = each.place.path
        if each.status in ("suggested", "candidate") and path in sources.codebase.files:
            whole = sources.codebase.main_end(path)
            is_rejected = (each.requirement, whole) in sources.evidence.rejections
            if is_rejected or (isinstance(each.end, MethodEnd) and isinstance(whole, TypeEnd)):
                continue
        if path not in taken:
            by_path.setdefault(path, each)
    return list(by_path.values())
