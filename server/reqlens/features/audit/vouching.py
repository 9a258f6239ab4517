"""Who vouched for what in a change: all that it did to keep the gate from seeing something."""

import dataclasses
from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct

from reqlens.base.settings import SETTINGS_FILE
from reqlens.engine.sources import Sources
from reqlens.features.audit.baseline import BASELINE, read_baseline
from reqlens.history.earlier import Earlier
from reqlens.links.ends import End
from reqlens.links.model import ConfirmedLink, Evidence, Pair
from reqlens.links.records import Decision
from reqlens.links.rewording import follow_requirements

# Those that most need a second look come first.
Act = Literal[
    "confirmed-again", "settings", "dropped", "assessed", "exempted", "baseline", "confirmed"
]


class Vouched(Struct, frozen=True):
    kind: Act
    requirement: str = ""
    end: End | None = None
    # As the ledger has it. "" where nothing records who it was.
    by: str = ""
    # The change that it vouches for, and the reason that was given.
    note: str = ""


def vouched_since(earlier: Earlier, before: Sources, after: Sources) -> list[Vouched]:
    """It judges today's text by the earlier ledger, so it sees a ledger edited by hand too."""
    requirements, ledger = follow_requirements(after.requirements, before.ledger)
    unvouched = dataclasses.replace(after, requirements=requirements, ledger=ledger).evidence
    acts = [
        *_on_links(unvouched, after.evidence),
        *_dropped(before.evidence, unvouched, after),
        *_on_requirements(before, after),
        *_on_the_gate(earlier, after),
    ]
    order = {name: number for number, name in enumerate(after.requirements.by_id)}
    return sorted(acts, key=lambda e: (get_args(Act).index(e.kind), order.get(e.requirement, -1)))


def _on_links(unvouched: Evidence, today: Evidence) -> Iterator[Vouched]:
    earlier = _by_pair(unvouched)
    for pair, link in _by_pair(today).items():
        if not (decision := link.decision):
            continue
        old = earlier.get(pair)
        if not old or not old.decision:
            kind: Act = "confirmed" if link.requirement else "exempted"
            marker = link.origin if decision.verdict == "watched" else ""
            yield Vouched(kind, *pair, decision.by, decision.reason or marker)
        elif old.state != "confirmed" and old.trouble != link.trouble:
            # Without a new decision, the earlier one's author has vouched for nothing.
            by = decision.by if decision.id != old.decision.id else ""
            reason = decision.reason if decision.reason != old.decision.reason else ""
            yield Vouched("confirmed-again", *pair, by, _joined(old.trouble, reason))


def _dropped(before: Evidence, unvouched: Evidence, after: Sources) -> Iterator[Vouched]:
    today = _by_pair(after.evidence)
    endings = _endings(after)
    for pair, old in _by_pair(unvouched).items():
        new = today.get(pair)
        if old.decision and not (new and new.decision):
            ending = endings.get(old.decision.id)
            moved = f"now on {ending.end.short_name}" if ending and ending.end != old.end else ""
            unwatched = "no longer watched" if new else ""
            note = _joined(old.trouble, moved, unwatched, ending.reason if ending else "")
            yield Vouched("dropped", *pair, ending.by if ending else "", note)
    known = {each.id for each in before.leftovers}
    for each in unvouched.leftovers:
        if each.id not in known:
            yield Vouched(
                "dropped", each.requirement, each.end, note="the text that made it is gone"
            )


def _on_requirements(before: Sources, after: Sources) -> Iterator[Vouched]:
    old_verdicts, verdicts = before.evidence.assessments, after.evidence.assessments
    for name, each in verdicts.items():
        if name not in old_verdicts or old_verdicts[name].decision != each.decision:
            yield Vouched("assessed", name, by=each.decision.by, note=each.summary)
    for name, each in old_verdicts.items():
        if name not in verdicts:
            ending = _endings(after).get(each.decision.id)
            yield Vouched("dropped", name, by=ending.by if ending else "", note=each.summary)
    for new in after.requirements.requirements:
        old = before.requirements.by_id.get(new.id)
        if old and old.expects_code and not new.expects_code:
            status = f"its status is now {new.status}" if new.status else ""
            yield Vouched("exempted", new.id, note=_joined("it no longer asks for code", status))


def _on_the_gate(earlier: Earlier, after: Sources) -> Iterator[Vouched]:
    if earlier.differing([SETTINGS_FILE]):
        yield Vouched("settings", note=f"{SETTINGS_FILE} changed, which says what the gate checks")
    accepted, _ = BASELINE.parse(earlier.read(BASELINE.path) or b"")
    for entry in sorted(read_baseline(after.root).difference(accepted)):
        yield Vouched("baseline", entry.requirement, note=f"accepts {entry}")


def _endings(sources: Sources) -> dict[str, Decision]:
    """By the id of a decision: the one that stands in its place."""
    standing = (*sources.ledger.decisions, *sources.ledger.withdrawals)
    return {name: each for each in standing for name in each.replaces}


def _by_pair(evidence: Evidence) -> dict[Pair, ConfirmedLink[End]]:
    return {(link.requirement, link.end): link for link in evidence.everything}


def _joined(*notes: str) -> str:
    return "; ".join(filter(None, notes))
