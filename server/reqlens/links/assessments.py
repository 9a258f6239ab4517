"""What people have said of a requirement as a whole: a verdict, or that they have reviewed it."""

from reqlens.links.ledger import Ledger, has_fingerprint
from reqlens.links.model import Assessment, LinkState
from reqlens.links.records import Decision
from reqlens.requirements.model import RequirementSet


def gather_assessments(requirements: RequirementSet, ledger: Ledger) -> dict[str, Assessment]:
    return {
        each.requirement: Assessment(each, _state(each, requirements))
        for each in sorted(ledger.assessments, key=lambda each: each.at)
        if each.requirement not in requirements.filtered_out
    }


def current_reviews(
    requirements: RequirementSet, ledger: Ledger
) -> dict[tuple[str, str], Decision]:
    """By requirement and step. A review ends when its requirement changes."""
    return {
        (each.requirement, each.step): each
        for each in ledger.reviews
        if _state(each, requirements) == "confirmed"
    }


def _state(decision: Decision, requirements: RequirementSet) -> LinkState:
    if not (requirement := requirements.by_id.get(decision.requirement)):
        return "broken"
    return "confirmed" if has_fingerprint(requirement, decision.text) else "suspect"
