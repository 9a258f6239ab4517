"""Finds the code for a requirement's id, or for any text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.levels import descendants, likelihood
from reqlens.features.links import Link, from_suggestion, links_of_requirement
from reqlens.features.requirements import is_like_an_id, requirement_meant
from reqlens.features.trace import trace_one
from reqlens.links.ends import End, RequirementEnd
from reqlens.ranking.suggestions import Suggestion
from reqlens.requirements.model import Requirement

DEFAULT_RESULTS = 20
NO_GOOD_MATCH = "Nothing matched well."


def find_code(snapshot: Snapshot, query: str, most: int = DEFAULT_RESULTS) -> list[Link]:
    """Best first. Where all results are candidates, nothing matched well."""
    requirement = requirement_meant(query, snapshot.sources.requirements)
    if requirement is None:
        is_id = is_like_an_id(query, snapshot.sources.requirements)
        return [] if is_id else _by_text(snapshot, query, most)
    indirect = [*_indirect(snapshot, requirement, 0)]
    # With enough links below it, no candidates of its many descendants are needed.
    if len({each.end for each in indirect}) < most:
        indirect = [*_indirect(snapshot, requirement, most)]
    best: dict[End, Link] = {}
    for each in sorted([*_direct(snapshot, requirement, most), *indirect], key=lambda e: -e.score):
        if each.place.at:
            best.setdefault(each.end, each)
    return sorted(best.values(), key=lambda each: (-each.score, each.verifies))[:most]


def find_in_folders(
    snapshots: Sequence[Snapshot], query: str, most: int = DEFAULT_RESULTS
) -> list[tuple[Sources, Link]]:
    # An id is meant for the folders that have it. To the others it would be just words.
    if len(snapshots) > 1:
        owners = [each for each in snapshots if requirement_meant(query, each.sources.requirements)]
        alike = [each for each in snapshots if is_like_an_id(query, each.sources.requirements)]
        snapshots = owners or alike or snapshots
    found = [(each.sources, link) for each in snapshots for link in find_code(each, query, most)]
    if len(snapshots) == 1:
        return found
    # Folders may lie inside each other, and then both find the same code.
    distinct: dict[tuple[Path, str], tuple[Sources, Link]] = {}
    for sources, link in sorted(found, key=lambda each: -each[1].score):
        distinct.setdefault((sources.root / link.place.path, link.name), (sources, link))
    return list(distinct.values())[:most]


def matched_well(results: Iterable[Link]) -> bool:
    return any(each.status != "candidate" for each in results)


def nearest_requirements(snapshot: Snapshot, end: End) -> list[Requirement]:
    """All that are not yet linked to some code or a child, the likeliest first."""
    sources = snapshot.sources
    scores: Mapping[str, float] = {}
    if isinstance(end, RequirementEnd):
        return _possible_parents(snapshot, end)
    if snapshot.ranking:
        scores = snapshot.ranking.scores_of(end)
    linked = {link.requirement for link in sources.evidence.by_end.get(end, ())}
    unlinked = (each for each in sources.requirements.requirements if each.id not in linked)
    return sorted(unlinked, key=lambda each: -scores.get(each.id, 0))


def _possible_parents(snapshot: Snapshot, child: RequirementEnd) -> list[Requirement]:
    evidence, requirements = snapshot.sources.evidence, snapshot.sources.requirements
    scores = {each.requirement: each.score for each in snapshot.children.by_end.get(child, ())}
    parents = (each.requirement for each in evidence.parents(child.id))
    related = {child.id, *parents, *evidence.below(child.id)}
    above = requirements.levels.above(child.id)
    return sorted(
        (each for each in requirements.requirements if each.id not in related),
        key=lambda each: (
            -scores.get(each.id, 0),
            requirements.levels.of.get(each.id) not in above,
        ),
    )


def _direct(snapshot: Snapshot, requirement: Requirement, most: int) -> list[Link]:
    if snapshot.ranking and requirement.id in snapshot.ranking:
        return trace_one(snapshot, requirement.id, "method", include_tests=False, top=most)
    evidence = snapshot.sources.evidence
    found = links_of_requirement(snapshot, requirement.id)
    listed = {each.end for each in found}
    return found + [
        each
        for each in _by_text(snapshot, f"{requirement.title}\n{requirement.text}", most)
        if each.end not in listed and not evidence.has_decided(requirement.id, each.end)
    ]


def _indirect(snapshot: Snapshot, requirement: Requirement, most: int) -> Iterator[Link]:
    """The links of the requirements below it. Each is only as sure as the way down."""
    sources = snapshot.sources
    for child, way in descendants(snapshot, requirement.id).items():
        statuses = {step.status for step in way}
        through = "through " + " → ".join(step.name for step in way)
        if guesses := statuses & {"suggested", "proposed"}:
            through += f" ({max(guesses)})"
        for each in trace_one(snapshot, child, "method", include_tests=False, top=most):
            if sources.evidence.has_decided(requirement.id, each.end):
                continue
            score = each.score * likelihood(way)
            status = each.status
            if guesses:
                status = from_suggestion(sources, Suggestion(child, each.end, score)).status
            elif "suspect" in statuses and each.is_evidence:
                status = "suspect"
            yield replace(each, score=score, status=status, reasons=(through, *each.reasons))


def _by_text(snapshot: Snapshot, text: str, most: int) -> list[Link]:
    if not snapshot.search or not text.strip():
        return []
    links = (from_suggestion(snapshot.sources, each) for each in snapshot.search(text, most))
    return [link for link in links if link.place.at]
