"""The one record for a link, whoever believes it, and the links of code and of requirements."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from reqlens.code.ends import CodeEnd
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.places import Place, place_of_link, place_of_pair
from reqlens.features.requirements import label
from reqlens.links.changes import Change
from reqlens.links.ends import End, RequirementEnd, as_code, name_of
from reqlens.links.model import ConfirmedLink
from reqlens.links.records import Proposal
from reqlens.ranking.suggestions import Suggestion

# A candidate lies below the cut-off. It is listed only where more rows were asked for.
Status = Literal["confirmed", "suspect", "broken", "proposed", "suggested", "candidate", "rejected"]
Verb = Literal["confirm", "reject", "undo", "exempt", "link", "watch", "confirmAll"]

# An agent has read the code and gives no probability. Its links rank below evidence only.
_PROPOSED_SCORE = 0.999


class Link(Struct, frozen=True, gc=False):
    """Between two requirements, `requirement` is the parent and `end` the child."""

    # "" for an exemption, and in a search by text.
    requirement: str
    # For a broken link, what is gone.
    end: End
    status: Status
    # Where `subject` is.
    place: Place
    score: float = 1.0
    # Why it is suggested or suspect, or who confirmed it.
    reasons: tuple[str, ...] = ()
    # Of a suggestion.
    certainty: Literal["likely", "possible"] = "possible"
    # Whether the code tests the requirement, and does not implement it.
    verifies: bool = False
    # Whether it is test code, whatever role a marker gives it.
    is_in_tests: bool = False
    # Who decided, and the reason that they gave.
    origin: str = ""
    note: str = ""
    # What a confirmed, suspect or broken link rests on. Only features look into it.
    basis: ConfirmedLink[End] | None = None
    # What an agent says of it: that it is right or, whatever its status, that it is wrong.
    proposal: Proposal | None = None

    @property
    def subject(self) -> End:
        """What a decision on it is about: a broken link's successor, else its end."""
        return (self.basis and self.basis.successor) or self.end

    @property
    def name(self) -> str:
        """The subject's full name, or a child's id."""
        return name_of(self.subject)

    @property
    def label(self) -> str:
        child = self.place.requirement
        return label(child) if child and child.id == self.name else self.subject.short_name

    @property
    def is_refinement(self) -> bool:
        return isinstance(self.end, RequirementEnd)

    @property
    def code(self) -> CodeEnd:
        """The end of a link that is known to lead to code."""
        return as_code(self.end)

    @property
    def kind(self) -> Literal["implements", "verifies", "refines"]:
        if self.is_refinement:
            return "refines"
        return "verifies" if self.verifies else "implements"

    @property
    def is_evidence(self) -> bool:
        return self.status in ("confirmed", "suspect")

    @property
    def is_unwatched(self) -> bool:
        """Whether it counts, though no change to it would be noticed."""
        return self.is_evidence and self.basis is not None and not self.basis.is_watched

    @property
    def trouble(self) -> str:
        """Why it is suspect or broken."""
        return self.basis.trouble if self.basis else ""

    @property
    def detail(self) -> str:
        """Its status and the reasons for that, in one line."""
        reasons = "; ".join(self.reasons)
        if self.status == "rejected":
            return "; ".join(filter(None, (f"rejected {self.origin}", self.note)))
        if self.status in ("confirmed", "proposed", "candidate"):
            return reasons
        state = self.certainty if self.status == "suggested" else self.status
        return ": ".join(filter(None, (state, reasons)))

    @property
    def changes(self) -> tuple[Change, ...]:
        return self.basis.changes if self.basis else ()

    @property
    def verbs(self) -> tuple[Verb, ...]:
        """The decisions that are worth offering, since they will not be refused."""
        basis = self.basis
        if basis is None:
            return ("undo",) if self.status == "rejected" else ("confirm", "reject")
        if basis.state == "confirmed":
            return () if basis.rests_on_text else ("undo",)
        if basis.state == "broken":
            return ("confirm", "reject") if basis.successor else ("reject",)
        verbs: list[Verb] = []
        if not basis.is_outdated:
            verbs.append("confirm")
        if not basis.rests_on_text:
            verbs.append("reject")
        return tuple(verbs)

    @property
    def rejecting_drops(self) -> bool:
        """A broken link or an exemption is withdrawn. Any other link is recorded as wrong."""
        return self.basis is not None and (self.status == "broken" or not self.requirement)

    @property
    def undo_restores(self) -> bool:
        """Undoing a suspect link's new confirmation would drop it, not make it suspect again."""
        return self.basis is None


def links_of_code(snapshot: Snapshot, end: CodeEnd) -> list[Link]:
    """Suspect ones first, then the confirmed, the proposed, and suggestions by score."""
    sources = snapshot.sources
    suggestions = _due(sources, snapshot.suggestions.by_end.get(end, ()))
    links = _joined(sources, sources.evidence.by_end.get(end, ()), suggestions)
    return with_proposals(sources, links, sources.proposals_by_end.get(end, ()))


def links_of_requirement(
    snapshot: Snapshot, requirement: str, with_tests: bool = False
) -> list[Link]:
    """Those to code, in the same order. `with_tests` does not wait for an implementation."""
    sources = snapshot.sources
    confirmed = sources.evidence.by_requirement.get(requirement, ())
    suggestions = snapshot.suggestions.by_requirement.get(requirement, ())
    links = _joined(sources, confirmed, suggestions if with_tests else _due(sources, suggestions))
    proposals = (each for each in sources.proposals.get(requirement, ()) if each.path)
    return with_proposals(sources, links, proposals)


def with_proposals(
    sources: Sources, links: list[Link], proposals: Iterable[Proposal]
) -> list[Link]:
    """Proposed links come after the evidence. Any other proposal is a remark on its link."""
    by_pair = {(each.requirement, each.end): each for each in links}
    for each in proposals:
        if each.end is None:
            continue
        pair = (each.requirement, each.end)
        link = by_pair.get(pair)
        if each.proposes == "confirmed" and not (link and link.is_evidence):
            by_pair[pair] = from_proposal(sources, each, each.end)
        elif link:
            by_pair[pair] = replace(link, proposal=each, reasons=(*link.reasons, each.summary))
    return sorted(by_pair.values(), key=lambda e: (not e.is_evidence, e.status != "proposed"))


def from_proposal(sources: Sources, proposal: Proposal, end: End) -> Link:
    is_link = proposal.proposes == "confirmed"
    score = _PROPOSED_SCORE if is_link else 0
    suggestion = Suggestion(proposal.requirement, end, score, (proposal.summary,))
    status: Status = "proposed" if is_link else "candidate"
    return replace(from_suggestion(sources, suggestion), status=status, proposal=proposal)


def broken_links(sources: Sources, requirement: str) -> list[Link]:
    return [from_confirmed(sources, each) for each in sources.evidence.broken.get(requirement, ())]


def rejected_links(sources: Sources) -> list[Link]:
    return [
        Link(
            requirement,
            end,
            "rejected",
            place_of_pair(sources, requirement, end),
            score=0,
            origin=decision.origin,
            note=decision.reason,
        )
        for (requirement, end), decision in sources.evidence.rejections.items()
    ]


def from_confirmed(sources: Sources, link: ConfirmedLink[End]) -> Link:
    place = place_of_link(sources, link)
    origin = link.origin
    note = link.decision.reason if link.decision else ""
    return Link(
        link.requirement,
        link.end,
        link.state,
        place,
        reasons=tuple(filter(None, (link.trouble, f"confirmed {origin}", note))),
        verifies=link.verifies,
        is_in_tests=not link.is_refinement and sources.codebase.is_test(place.path),
        origin=origin,
        note=note,
        basis=link,
    )


def from_suggestion(sources: Sources, suggestion: Suggestion) -> Link:
    requirement, end = suggestion.requirement, suggestion.end
    is_test = not isinstance(end, RequirementEnd) and sources.codebase.is_test(end.path)
    return Link(
        requirement,
        end,
        "suggested" if suggestion.passes(sources.settings.suggestions.cutoff) else "candidate",
        place_of_pair(sources, requirement, end),
        suggestion.score,
        suggestion.reasons,
        "likely" if suggestion.is_likely else "possible",
        verifies=is_test,
        is_in_tests=is_test,
    )


def pair_name(requirement: str, end: End) -> str:
    """The two sides of a link, for a message."""
    if isinstance(end, RequirementEnd):
        return f"{requirement} as the parent of {end.id}"
    return f"{requirement or 'the exemption'} on {end.short_name}"


def _due(sources: Sources, suggestions: Iterable[Suggestion]) -> Iterator[Suggestion]:
    """A test is suggested once its requirement has confirmed code."""
    for each in suggestions:
        is_test = sources.codebase.is_test(as_code(each.end).path)
        if not is_test or sources.evidence.by_requirement.get(each.requirement):
            yield each


def _joined(
    sources: Sources, confirmed: Iterable[ConfirmedLink[End]], suggestions: Iterable[Suggestion]
) -> list[Link]:
    suspect_first = sorted(confirmed, key=lambda link: link.state == "confirmed")
    links = [from_confirmed(sources, link) for link in suspect_first]
    # Between an edit and the next ranking, a suggestion can be decided or lose one of its sides.
    for each in suggestions:
        is_known = each.requirement in sources.requirements.by_id
        if is_known and sources.evidence.is_open(each.requirement, each.end):
            link = from_suggestion(sources, each)
            if link.place.at:
                links.append(link)
    return links
