"""Confirmed and suggested links in one shape, best first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from reqlens.base.problems import InputError
from reqlens.engine.snapshot import Snapshot
from reqlens.links.ends import End, RequirementEnd, as_code
from reqlens.links.evidence import explain_unknown
from reqlens.links.model import ConfirmedLink
from reqlens.ranking.suggestions import Suggestion
from reqlens.requirements.model import Requirement, RequirementSet

# A candidate lies below the cut-off. It is listed only where more rows were asked for.
Status = Literal["suspect", "confirmed", "suggested", "candidate"]


@dataclass(frozen=True)
class Trace:
    requirement: str
    end: End
    status: Status
    score: float
    # Whether the code tests the requirement, and does not implement it.
    verifies: bool
    # Why it is suggested or suspect, or who confirmed it.
    reasons: tuple[str, ...]

    @property
    def is_evidence(self) -> bool:
        return self.status in ("confirmed", "suspect")


def traces_of_code(snapshot: Snapshot, end: End) -> list[Trace]:
    links = snapshot.sources.evidence.by_end.get(end, [])
    return _joined(snapshot, links, snapshot.suggestions.by_end.get(end, []))


def traces_of_requirement(snapshot: Snapshot, requirement: str) -> list[Trace]:
    links = snapshot.sources.evidence.by_requirement.get(requirement, [])
    return _joined(snapshot, links, snapshot.suggestions.by_requirement.get(requirement, []))


def trace_of_link(link: ConfirmedLink[End]) -> Trace:
    status: Status = "confirmed" if link.state == "confirmed" else "suspect"
    reasons = tuple(filter(None, (link.trouble, f"confirmed {link.origin}")))
    return Trace(link.requirement, link.end, status, 1.0, link.verifies, reasons)


def trace_of_suggestion(snapshot: Snapshot, suggestion: Suggestion) -> Trace:
    sources, end = snapshot.sources, suggestion.end
    is_suggested = suggestion.passes(sources.settings.suggestions.cutoff)
    return Trace(
        suggestion.requirement,
        end,
        "suggested" if is_suggested else "candidate",
        suggestion.score,
        not isinstance(end, RequirementEnd) and sources.codebase.is_test(end.path),
        suggestion.reasons,
    )


def requirement_named(name: str, requirements: RequirementSet) -> Requirement:
    """For an id that a user typed."""
    cited = requirements.cited_as(name)
    if len(cited) != 1:
        raise InputError(explain_unknown(name, requirements)[0])
    return cited[0]


def _joined(
    snapshot: Snapshot, links: Sequence[ConfirmedLink[End]], suggestions: Iterable[Suggestion]
) -> list[Trace]:
    sources = snapshot.sources
    # Between an edit and the next full pass, a suggestion can be decided or lose one of its sides.
    open_ones = (
        each
        for each in suggestions
        if each.requirement in sources.requirements.by_id
        and sources.codebase.find(as_code(each.end))
        and not sources.evidence.has_decided(each.requirement, each.end)
    )
    suspect_first = sorted(links, key=lambda link: link.state == "confirmed")
    return [
        *map(trace_of_link, suspect_first),
        *(trace_of_suggestion(snapshot, each) for each in open_ones),
    ]
