"""Finds the code for a requirement's id, or for any text."""

from collections.abc import Iterator
from dataclasses import replace

from reqlens.engine.snapshot import Snapshot
from reqlens.features.levels import descendants, likelihood
from reqlens.features.links import Trace, trace_of_suggestion, traces_of_requirement
from reqlens.features.trace import trace_one
from reqlens.links.ends import End, as_code, name_of
from reqlens.ranking.suggestions import Suggestion
from reqlens.requirements.model import Requirement, RequirementSet

DEFAULT_RESULTS = 20
NO_GOOD_MATCH = "Nothing matched well."


def find_code(snapshot: Snapshot, query: str, most: int = DEFAULT_RESULTS) -> list[Trace]:
    """Best first. Where all results are candidates, nothing matched well."""
    requirement = requirement_meant(query, snapshot.sources.requirements)
    if requirement is None:
        return _by_text(snapshot, query, most)
    indirect = [*_indirect(snapshot, requirement, 0)]
    # With enough links below it, no candidates of its many descendants are needed.
    if len({each.end for each in indirect}) < most:
        indirect = [*_indirect(snapshot, requirement, most)]
    found = _merged([*_direct(snapshot, requirement, most), *indirect])
    exists = snapshot.sources.codebase.fingerprint_of
    found = [each for each in found if exists(as_code(each.end)) is not None]
    return sorted(found, key=lambda each: (-each.score, each.verifies))[:most]


def requirement_meant(query: str, requirements: RequirementSet) -> Requirement | None:
    """The requirement whose id the query is, in any letter case."""
    name = query.strip()
    cited = (
        requirements.cited_as(query)
        or requirements.cited_as(name)
        or [each for each in requirements.requirements if each.id.casefold() == name.casefold()]
    )
    return cited[0] if len(cited) == 1 else None


def matched_well(results: list[Trace]) -> bool:
    return any(each.status != "candidate" for each in results)


def _direct(snapshot: Snapshot, requirement: Requirement, most: int) -> list[Trace]:
    if snapshot.ranking and requirement.id in snapshot.ranking:
        return trace_one(snapshot, requirement.id, "method", include_tests=False, top=most)
    found = traces_of_requirement(snapshot, requirement.id)
    evidence, listed = snapshot.sources.evidence, {each.end for each in found}
    return found + [
        each
        for each in _by_text(snapshot, f"{requirement.title}\n{requirement.text}", most)
        if each.end not in listed and not evidence.has_decided(requirement.id, each.end)
    ]


def _indirect(snapshot: Snapshot, requirement: Requirement, most: int) -> Iterator[Trace]:
    """The links of the requirements below it. Each is only as sure as the way down."""
    evidence, cutoff = snapshot.sources.evidence, snapshot.sources.settings.suggestions.cutoff
    for child, way in descendants(snapshot, requirement.id).items():
        through = "through " + " → ".join(name_of(step.end) for step in way)
        statuses = {step.status for step in way}
        for each in trace_one(snapshot, child, "method", include_tests=False, top=most):
            if evidence.has_decided(requirement.id, each.end):
                continue
            score, status = each.score * likelihood(way), each.status
            if "suggested" in statuses:
                is_likely = Suggestion(child, each.end, score).passes(cutoff)
                status = "suggested" if is_likely else "candidate"
            elif "suspect" in statuses and each.is_evidence:
                status = "suspect"
            reasons = (through + " (suggested)" * ("suggested" in statuses), *each.reasons)
            yield replace(each, score=score, status=status, reasons=reasons)


def _merged(traces: list[Trace]) -> list[Trace]:
    """The best for each piece of code."""
    best: dict[End, Trace] = {}
    for each in sorted(traces, key=lambda each: -each.score):
        best.setdefault(each.end, each)
    return [*best.values()]


def _by_text(snapshot: Snapshot, text: str, most: int) -> list[Trace]:
    found = snapshot.search(text, most) if snapshot.search and text.strip() else []
    codebase = snapshot.sources.codebase
    return [
        trace_of_suggestion(snapshot, each) for each in found if codebase.find(as_code(each.end))
    ]
