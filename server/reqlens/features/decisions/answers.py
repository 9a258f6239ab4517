"""What a person answers in a review. Each answer is one write, which can be taken back."""

from collections import Counter
from collections.abc import Container, Mapping
from pathlib import Path

from msgspec import Struct

from reqlens.base.problems import InputError
from reqlens.base.text import count
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.audit.rules import some_of
from reqlens.features.coverage import Coverage
from reqlens.features.decisions.ledger import Written, deciding
from reqlens.features.decisions.offers import offers
from reqlens.features.decisions.review import judge, link_of, troubled_links
from reqlens.features.decisions.screen import StaleError, link_by_key, seen_of
from reqlens.features.decisions.subjects import (
    Subject,
    insist_on_saved,
    insist_on_saved_requirement,
    unsaved_files,
)
from reqlens.features.decisions.verbs import VerdictChoice, record_verdict
from reqlens.features.levels import links_to_children
from reqlens.features.links import Link, links_of_requirement
from reqlens.features.trace import needing_code
from reqlens.links.decisions import Decisions
from reqlens.links.ends import End, sort_key
from reqlens.links.proposals import has_same_wording
from reqlens.links.records import VERDICTS, Proposal, Step

# More than were shown, since a confirmation lifts others over the cut-off.
_DISMISSED = 20


class Answer(Struct, frozen=True, kw_only=True):
    requirement: str
    step: Step = "code"
    # As the screen had it.
    seen: str
    # The keys of places.
    ticked: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    note: str = ""
    verdict: VerdictChoice | None = None
    reason: str = ""


def finish(
    snapshot: Snapshot, answer: Answer, buffers: Mapping[Path, str], author: str = ""
) -> Written:
    """Marks a requirement done. A suspect or broken link that is not answered stays so."""
    sources, name, step = snapshot.sources, answer.requirement, answer.step
    if answer.seen != seen_of(sources, name, step):
        raise StaleError(f"{name} has changed or been answered since it was shown.")
    ticked = [link_by_key(sources, name, key) for key in answer.ticked]
    dropped = [link_by_key(sources, name, key) for key in answer.dropped]
    if answer.note.strip() and not ticked:
        raise InputError("A note is kept with the ticked places, and none is ticked.")
    for end in [None, *(link.subject for link in ticked)]:
        _insist_on_saved(snapshot, name, end, buffers)
    parts = [f"{len(e)} {how}" for e, how in ((ticked, "confirmed"), (dropped, "dropped")) if e]
    # To drop one broken link and tick one other place is to move it, with its note.
    is_move = len(ticked) == 1 and [link.status for link in dropped] == ["broken"]
    note = answer.note or (ticked[0].note or dropped[0].note if is_move else "")
    with deciding(sources, author) as decisions:
        for link in ticked:
            judge(link, "confirm", decisions, note)
        for link in dropped:
            judge(link, "reject", decisions)
        if answer.verdict:
            parts.append(record_verdict(decisions, name, answer.verdict, answer.reason))
        if snapshot.ranking and name in sources.requirements.by_id:
            decisions.finish_review(name, step, _passed_over(snapshot, name, step))
        elif name in sources.proposals:
            decisions.finish_review(name, "proposals", _passed_over(snapshot, name, step))
    what = ", ".join(parts) or "nothing ticked"
    if left := _left_open(sources, answer, [*ticked, *dropped]):
        what += f"; it still has {' and '.join(left)}"
    return Written(sources.root, decisions.written, f"{name or 'Exemptions'}: {what}", name, step)


def accept_proposals(
    snapshot: Snapshot, names: Container[str] | None, buffers: Mapping[Path, str], author: str = ""
) -> Written:
    """Of these requirements, or of all. It names those that it must leave."""
    sources = snapshot.sources
    by_name = {e: sources.proposals[e] for e in sources.proposals if names is None or e in names}
    proposals = [each for found in by_name.values() for each in found]
    if not proposals:
        raise InputError("no proposal waits")
    for each in proposals:
        _insist_on_saved(snapshot, each.requirement, each.end, buffers)
    accepted, refusals = [], []
    with deciding(sources, author) as decisions:
        for each in proposals:
            try:
                if names is None:
                    _insist_on_routine(sources, each)
                _accept(sources, each, decisions)
                accepted.append(each)
            except InputError as error:
                refusals.append(f"{each.requirement}: {error}")
    message = f"Accepted {count(len(accepted), 'proposal')}{_other_than_links(accepted)}"
    if refusals:
        message += f", and left {len(refusals):,} ({refusals[0]})"
    return Written(sources.root, decisions.written, message, next(iter(by_name)))


def _left_open(sources: Sources, answer: Answer, answered: list[Link]) -> list[str]:
    """What the gate will still fail, though the review has moved on."""
    name, ends = answer.requirement, {link.end for link in answered}
    statuses = Counter(
        link.status
        for link in troubled_links(sources)
        if link.requirement == name and link.end not in ends
    )
    left = [count(number, f"{status} link") for status, number in statuses.items()]
    if answer.verdict:
        return left
    if (assessment := sources.evidence.assessments.get(name)) and assessment.trouble:
        left.append(f"a {assessment.state} verdict")
    is_unanswered = not (left or answer.ticked) and name in needing_code(sources)
    if is_unanswered and Coverage(sources).cover(name, "implementation") == "missing":
        left.append("no code and no verdict")
    return left


def _insist_on_routine(sources: Sources, proposal: Proposal) -> None:
    """Whoever accepts all at once has seen none of them."""
    name, end, evidence = proposal.requirement, proposal.end, sources.evidence
    if not has_same_wording(proposal, sources.requirements):
        raise InputError("it was reworded since it was drafted; review it, or name its id")
    is_link_dropped = proposal.proposes == "rejected" and end and evidence.link_between(name, end)
    if is_link_dropped or (not end and name in evidence.assessments):
        raise InputError("it would overturn what a person decided; review it, or name its id")


def _other_than_links(accepted: list[Proposal]) -> str:
    """A verdict can pass a requirement that has no code, and so is named."""
    others = [
        f"{wording}: {some_of(names)}"
        for verdict, wording in VERDICTS.items()
        if (names := [each.requirement for each in accepted if each.proposes == verdict])
    ]
    if rejections := sum(each.proposes == "rejected" for each in accepted):
        others.append(count(rejections, "rejection"))
    return f" ({'; '.join(others)})" if others else ""


def _accept(sources: Sources, proposal: Proposal, decisions: Decisions) -> None:
    name, end, verdict = proposal.requirement, proposal.end, proposal.proposes
    reason = f"{proposal.reason} (proposed by {proposal.by})"
    if verdict != "confirmed" and verdict != "rejected":
        decisions.assess(name, verdict, reason)
    elif end:
        link = link_of(sources, name, end)
        if link.status == "suspect":
            verb = "confirm" if verdict == "confirmed" else "reject"
            raise InputError(f"{link.label} is suspect; {verb} it by itself")
        judge(link, "confirm" if verdict == "confirmed" else "reject", decisions, reason)


def _passed_over(snapshot: Snapshot, name: str, step: Step) -> list[End | None]:
    links = links_of_requirement(snapshot, name) + links_to_children(snapshot, name)
    links = [e for e in links if not e.is_evidence and e.verifies == (step == "tests")]
    links += offers(snapshot, name, step, _DISMISSED, set())
    proposed = [each.end for each in snapshot.sources.proposals.get(name, ())]
    return [*(each.end for each in links), *proposed]


def _insist_on_saved(
    snapshot: Snapshot, name: str, end: End | None, buffers: Mapping[Path, str]
) -> None:
    if end is None:
        insist_on_saved_requirement(snapshot.sources, name, buffers)
    elif buffers:
        subject = Subject(snapshot, end, name, sort_key(end)[0] or None)
        insist_on_saved(unsaved_files(subject, buffers))
