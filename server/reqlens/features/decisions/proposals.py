"""What a coding agent believes. It counts for nothing until a person accepts it."""

from collections.abc import Iterable

from msgspec import Struct

from reqlens.engine.sources import Sources
from reqlens.features.decisions.ledger import deciding
from reqlens.features.decisions.places import find_end
from reqlens.features.requirements import requirement_named
from reqlens.links.records import Proposable, Proposal
from reqlens.links.records import RequirementVerdict as RequirementVerdict


class Wish(Struct, frozen=True):
    requirement: str
    verdict: Proposable
    reason: str
    # As on the command line. "" for a verdict on the requirement.
    place: str = ""


def propose(sources: Sources, agent: str, wishes: Iterable[Wish]) -> list[Proposal]:
    """Writes all or none."""
    with deciding(sources, agent) as decisions:
        return [
            decisions.propose(
                each.verdict,
                requirement_named(each.requirement, sources.requirements).id,
                find_end(sources, each.place) if each.place else None,
                each.reason,
            )
            for each in wishes
        ]
