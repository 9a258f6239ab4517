"""Which of the agents' proposals still wait for a person."""

from reqlens.code.codebase import Codebase
from reqlens.links.assessments import wording_state
from reqlens.links.changes import Comparer
from reqlens.links.ends import RequirementEnd
from reqlens.links.ledger import Ledger
from reqlens.links.model import Evidence
from reqlens.links.records import Proposal
from reqlens.requirements.model import RequirementSet


def open_proposals(
    codebase: Codebase, requirements: RequirementSet, ledger: Ledger, evidence: Evidence
) -> dict[str, list[Proposal]]:
    """By requirement. One expires when either side changes, or what its code relies on."""
    comparer = Comparer(codebase)
    found: dict[str, list[Proposal]] = {}
    for each in ledger.proposals:
        if not why_settled(each, evidence) and _is_fresh(each, codebase, requirements, comparer):
            found.setdefault(each.requirement, []).append(each)
    return found


def why_settled(proposal: Proposal, evidence: Evidence) -> str:
    """ "" if accepting it would change something."""
    name, end = proposal.requirement, proposal.end
    if end is None:
        known = evidence.assessments.get(name)
        is_known = known and (known.verdict, known.state) == (proposal.proposes, "confirmed")
        return f"{name} has that verdict already" if is_known else ""
    if link := evidence.link_between(name, end):
        if proposal.proposes == "rejected":
            return (
                "a marker or the requirement itself makes this link" if link.rests_on_text else ""
            )
        return "this link is confirmed already" if link.state == "confirmed" else ""
    rejection = evidence.rejection_of(name, end)
    return f"this link was rejected {rejection.origin}" if rejection else ""


def has_same_wording(proposal: Proposal, requirements: RequirementSet) -> bool:
    return wording_state(proposal.requirement, proposal.text, requirements) == "confirmed"


def _is_fresh(
    proposal: Proposal, codebase: Codebase, requirements: RequirementSet, comparer: Comparer
) -> bool:
    end = proposal.end
    outlives_rewording = proposal.drafted and proposal.requirement in requirements.by_id
    if not (outlives_rewording or has_same_wording(proposal, requirements)):
        return False
    if end is None:
        return True
    if isinstance(end, RequirementEnd):
        return wording_state(end.id, proposal.code, requirements) == "confirmed"
    if codebase.fingerprint_of(end) != proposal.code:
        return False
    return not (proposal.reach and comparer.changes(proposal.reach, end))
