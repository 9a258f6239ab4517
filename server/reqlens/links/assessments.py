"""What people have said of a requirement as a whole: a verdict, or that they have reviewed it."""

from reqlens.links.ledger import Ledger, has_fingerprint
from reqlens.links.model import Assessment, LinkState
from reqlens.links.records import Decision
from reqlens.requirements.model import RequirementSet


def gather_assessments(requirements: RequirementSet, ledger: Ledger) -> dict[str, Assessment]:
    return {
        each.requirement: Assessment(each, wording_state(each.requirement, each.text, requirements))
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
        if wording_state(each.requirement, each.text, requirements) == "confirmed"
    }


def wording_state(name: str, fingerprint: str, requirements: RequirementSet) -> LinkState:
    """Of something that was said when the requirement had this fingerprint."""
    if not (requirement := requirements.by_id.get(name)):
        return "broken"
    return "confirmed" if has_fingerprint(requirement, fingerprint) else "suspect"
