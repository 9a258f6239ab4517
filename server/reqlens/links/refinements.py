"""Links from a requirement to one that refines it: declared parents, and the ledger's decisions."""

from collections.abc import Iterator

from msgspec.structs import replace

from reqlens.links.ends import RequirementEnd
from reqlens.links.ledger import Ledger, has_fingerprint
from reqlens.links.model import Cause, ConfirmedLink, Evidence, Pair, Refinement
from reqlens.links.records import Decision
from reqlens.requirements.model import Requirement, RequirementSet


def gather_refinements(upper: RequirementSet, lower: RequirementSet, ledger: Ledger) -> Evidence:
    """Parents are sought in `upper` and children in `lower`. In a workspace they are one set."""
    links = {(link.requirement, link.end): link for link in _declared(upper, lower)}
    rejections: dict[Pair, Decision] = {}
    leftovers = []
    for decision in ledger.decisions:
        parent, child = decision.requirement, decision.child
        if not child or parent in upper.filtered_out or child in lower.filtered_out:
            continue
        if _is_ambiguous(child, upper, lower) and not has_fingerprint(
            lower.by_id[child], decision.code
        ):
            continue
        pair = (parent, RequirementEnd(child))
        if decision.verdict == "rejected":
            # A parent that is declared later is the newer word.
            if pair not in links:
                rejections[pair] = decision
        elif pair in links or decision.verdict == "confirmed":
            links[pair] = _judge(links.get(pair) or ConfirmedLink(*pair), decision, upper, lower)
        elif parent in upper.by_id and child in lower.by_id:
            leftovers.append(decision)
    return Evidence(
        refinements=list(links.values()), leftovers=leftovers, find_rejections=lambda: rejections
    )


def _declared(upper: RequirementSet, lower: RequirementSet) -> Iterator[Refinement]:
    for child in lower.requirements:
        revisions = dict(child.parent_revisions)
        for name in child.parents:
            # Where two files share an id, each means its own.
            if name in upper.by_id and not _is_ambiguous(name, upper, lower):
                link = ConfirmedLink(name, RequirementEnd(child.id), is_referenced=True)
                if upper.by_id[name].is_other_than(revisions.get(name)):
                    link = replace(link, state="suspect", causes=("parent-revision",))
                yield link


def _is_ambiguous(name: str, upper: RequirementSet, lower: RequirementSet) -> bool:
    one, other = upper.by_id.get(name), lower.by_id.get(name)
    return bool(one and other and (one.path, one.text) != (other.path, other.text))


def _judge(
    link: Refinement, decision: Decision, upper: RequirementSet, lower: RequirementSet
) -> Refinement:
    sides: dict[Cause, tuple[Requirement | None, str]] = {
        "parent": (upper.by_id.get(decision.requirement), decision.text),
        "child": (lower.by_id.get(decision.child), decision.code),
    }
    if gone := tuple(side for side, (now, _) in sides.items() if now is None):
        return replace(link, state="broken", causes=gone, decision=decision)
    changed = (
        side for side, (now, then) in sides.items() if now and not has_fingerprint(now, then)
    )
    causes = (*changed, *link.causes)
    state = "suspect" if causes else link.state
    return replace(link, state=state, causes=causes, decision=decision)
