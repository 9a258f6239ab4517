"""Turns what a person decides into lines of the ledger."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reqlens.base.problems import InputError
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, FieldEnd, FileEnd, MethodEnd, TypeEnd
from reqlens.links.changes import Comparer
from reqlens.links.ends import End, RequirementEnd, name_of
from reqlens.links.ledger import new_id, record, text_fingerprint
from reqlens.links.model import Evidence, Pair
from reqlens.links.proposals import why_settled
from reqlens.links.reach import Reach, Tracer
from reqlens.links.records import (
    VERDICTS,
    Decision,
    Proposable,
    Proposal,
    Renaming,
    RequirementVerdict,
    Reviewed,
    Update,
    Verdict,
)
from reqlens.links.renames import twin_fields
from reqlens.links.sketches import Sketches
from reqlens.requirements.model import RequirementSet


class Decisions:
    """Collects one person's decisions, and writes all of them or none."""

    def __init__(
        self,
        codebase: Codebase,
        requirements: RequirementSet,
        evidence: Evidence,
        proposals: Sequence[Proposal],
        author: str,
        fingerprint_of_file: Callable[[CodeEnd], str],
    ) -> None:
        """The last is for a file that is not in the codebase, since it has no link yet."""
        self._fingerprint_of_file = fingerprint_of_file
        self._codebase = codebase
        self._requirements = requirements
        self._evidence = evidence
        self._author = author
        self._now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._proposals = {(each.requirement, each.end): each for each in proposals}
        self._succeeded: dict[Pair, list[Decision]] = {}
        for link in (*evidence.links, *evidence.exemptions):
            if link.successor and link.decision:
                pair = (link.requirement, link.successor)
                self._succeeded.setdefault(pair, []).append(link.decision)
        # By requirement, and by end, step or, for a verdict, None.
        self._new: dict[tuple[str, End | Reviewed | None], Decision] = {}
        self._updates: list[Update | Proposal] = []
        # The path of the ledger's new file, once there is one.
        self.written = ""
        self._tracer = Tracer(codebase)
        self._sketches = Sketches(codebase)

    def confirm(self, requirement: str, end: End, source: str = "", note: str = "") -> None:
        """Also confirms a suspect link again, and mends a broken one whose successor this is.

        Without a new note, the link keeps the one that it has.
        """
        link = self._evidence.link_between(requirement, end)
        if not link and isinstance(end, RequirementEnd):
            self._refuse_if_upside_down(requirement, end.id)
        # A link that a marker or a declared parent makes must end when that goes.
        rests_on_text = link and link.rests_on_text
        was_confirmed = link and link.decision and link.decision.verdict == "confirmed"
        verdict: Verdict = "watched" if rests_on_text and not was_confirmed else "confirmed"
        earlier = [link.decision] if link and link.decision else self.mended_by(requirement, end)
        note = note.strip() or next((each.reason for each in earlier), "")
        self._decide(verdict, requirement, end, source=source, reason=note, vouched=not source)
        if not source:
            self._withdraw(self.mended_by(requirement, end))

    def reject(self, requirement: str, end: End, reason: str = "", members: bool = False) -> None:
        self._refuse_if_marked(requirement, end)
        alone = isinstance(end, TypeEnd | FileEnd) and not members
        self._decide("rejected", requirement, end, reason=reason, alone=alone)

    def assess(self, requirement: str, verdict: RequirementVerdict, reason: str) -> None:
        if not reason.strip():
            raise InputError("a verdict needs a reason")
        earlier = self._evidence.assessments.get(requirement)
        self._new[requirement, None] = self._line(
            verdict,
            requirement,
            reason=reason.strip(),
            replaces=(earlier.decision.id,) if earlier else (),
            answers=self._answered(requirement, [None]),
            text=self._fingerprint(requirement),
        )

    def withdraw_verdict(self, requirement: str) -> None:
        earlier = [
            each
            for each in self._evidence.disputed
            if each.requirement == requirement and not each.is_on_link
        ]
        if assessment := self._evidence.assessments.get(requirement):
            earlier.append(assessment.decision)
        if not earlier:
            raise InputError(f"the ledger has no verdict on {requirement}")
        replaces = tuple(each.id for each in earlier)
        self._new[requirement, None] = self._line("withdrawn", requirement, replaces=replaces)

    def finish_review(
        self, requirement: str, step: Reviewed, passed_over: Sequence[End | None]
    ) -> None:
        """What is proposed on those ends is declined, and with None a proposed verdict."""
        names = {name_of(end) for end in passed_over if end and (requirement, end) not in self._new}
        earlier = self._evidence.reviews.get((requirement, step))
        self._new[requirement, step] = self._line(
            "reviewed",
            requirement,
            step=step,
            dismissed=tuple(sorted(names.union(earlier.dismissed if earlier else ()))),
            answers=self._answered(requirement, passed_over),
            text=self._fingerprint(requirement),
        )

    def propose(
        self,
        verdict: Proposable,
        requirement: str,
        end: End | None,
        reason: str,
        drafted: bool = False,
    ) -> Proposal:
        if not reason.strip():
            raise InputError("a proposal needs a reason")
        if (end is None) != (verdict in VERDICTS):
            raise InputError("a link or a rejection needs a place, and a verdict takes none")
        code = ""
        reach: Reach = ()
        if isinstance(end, RequirementEnd):
            self._refuse_if_upside_down(requirement, end.id)
            code = self._fingerprint(end.id)
        elif end:
            code = self._code_fingerprint(end)
            # A draft rests on this text alone, and a reach for each item would weigh megabytes.
            reach = () if drafted else self._reach_of(requirement, end)
        proposal = Proposal(
            id=new_id(),
            requirement=requirement,
            proposes=verdict,
            **(_other_side(end) if end else {}),
            reason=reason.strip(),
            by=self._author,
            at=self._now,
            text=self._fingerprint(requirement),
            code=code,
            reach=reach,
            drafted=drafted,
            advisory=True,
        )
        if settled := why_settled(proposal, self._evidence):
            raise InputError(settled)
        self._updates.append(proposal)
        return proposal

    def exempt(self, end: End, reason: str) -> None:
        if not reason.strip():
            raise InputError("an exemption needs a reason")
        self._decide("exempt", "", end, reason=reason.strip())
        self._withdraw(self.mended_by("", end))

    def mended_by(self, requirement: str, end: End) -> list[Decision]:
        """The broken links whose successor this one is."""
        return self._succeeded.get((requirement, end), [])

    def undo(self, requirement: str, end: End) -> Decision:
        """Withdraw a confirmation or a rejection or, with no requirement, an exemption."""
        earlier = self._earlier(requirement, end)
        if all(each.verdict == "watched" for each in earlier):
            self._refuse_if_marked(requirement, end)
        if not earlier:
            about = f"{requirement} and {end.short_name}" if requirement else end.short_name
            raise InputError(f"the ledger has no decision on {about}")
        self._withdraw(earlier)
        return earlier[0]

    def watch(self) -> int:
        """Record fingerprints for the links that have none, and return how many those are."""
        unwatched = self._evidence.unwatched
        for link in unwatched:
            self._decide("watched", link.requirement, link.end)
        return len(unwatched)

    def widen(self) -> int:
        """Record the reach of confirmed links that watch only their own text, and count them.

        It also records anew those whose text has changed in a harmless way, since that text is
        what follows them through a rename.
        """
        widened = 0
        comparer = Comparer(self._codebase)
        # Also where another link answers for the change: a new record must not take it in unseen.
        with_changes = {
            link.requirement
            for link in self._evidence.links
            if link.state != "broken" and link.decision and link.decision.reach
            if comparer.changes(link.decision.reach, link.end)
        }
        links = (*self._evidence.links, *self._evidence.exemptions)
        for link in sorted(links, key=lambda each: each.end.path):
            if link.state != "confirmed" or not (decision := link.decision):
                continue
            code = self._codebase.fingerprint_of(link.end)
            if link.is_narrow or code != decision.code:
                is_kept = decision.reach and link.requirement in with_changes
                reach = decision.reach if is_kept else self._reach_of(link.requirement, link.end)
                looks = {**self._looks(link.end), "reach": reach}
                self._updates.append(Update(updates=decision.id, **_other_side(link.end), **looks))
                widened += link.is_narrow and bool(link.requirement)
        return widened

    def prune(self) -> None:
        """Drop the fingerprints whose markers are gone."""
        self._withdraw(self._evidence.leftovers)

    @property
    def made(self) -> list[Decision]:
        return list(self._new.values())

    def write(self, root: Path, renamed: Iterable[Decision] = ()) -> None:
        """Also notes where followed code is now, so that a later change does not lose it."""
        # By path, since neighbours reach the same files, and only some hundred trees are kept.
        for key, each in sorted(self._new.items(), key=lambda item: item[1].path):
            if each.path and each.verdict in ("confirmed", "watched", "exempt"):
                self._new[key] = replace(
                    each, reach=self._reach_of(each.requirement, each.code_end)
                )
        updates = [
            Update(updates=decision.id, name=end.name, path=end.path)
            for decision, end in self._evidence.followed.items()
        ]
        renamings = [
            Renaming(renames=each.id, requirement=each.requirement, child=each.child)
            for each in renamed
        ]
        others = [*updates, *self._updates, *renamings]
        if self._new or others:
            self.written = record(root, self.made, others)

    def _line(self, verdict: Verdict, requirement: str, **fields: Any) -> Decision:  # noqa: ANN401
        return Decision(
            id=new_id(),
            requirement=requirement,
            verdict=verdict,
            by=self._author,
            at=self._now,
            **fields,
        )

    def _answered(self, requirement: str, ends: Iterable[End | None]) -> tuple[str, ...]:
        proposals = (self._proposals.get((requirement, end)) for end in ends)
        return tuple(each.id for each in proposals if each)

    def _decide(self, verdict: Verdict, requirement: str, end: End, **fields: str | bool) -> None:
        if not isinstance(end, RequirementEnd):
            looks = self._looks(end)
        elif requirement:
            looks = {"code": self._fingerprint(end.id)}
        else:
            raise InputError("only code can be exempt")
        link = self._evidence.link_between(requirement, end)
        self._new[requirement, end] = self._line(
            verdict,
            requirement,
            **_other_side(end),
            **fields,
            answers=self._answered(requirement, [end]),
            replaces=(link.decision.id,) if link and link.decision else (),
            text=self._fingerprint(requirement) if requirement else "",
            **looks,
        )

    def _looks(self, end: CodeEnd) -> dict[str, Any]:
        """How the code is today, as a line of the ledger spells it."""
        code = self._code_fingerprint(end)
        sketch = self._sketches.sketch_of(end)
        return {"code": code, "ambiguous": self._has_twin(end, code), "sketch": sketch}

    def _reach_of(self, requirement: str, end: CodeEnd) -> Reach:
        # An exemption vouches for no behaviour, and so for nothing that its code calls.
        return self._tracer.reach_of(end) if requirement else self._tracer.text_of(end)

    def _has_twin(self, end: End, fingerprint: str) -> bool:
        if isinstance(end, FieldEnd):
            return len(twin_fields(self._codebase, end.path, fingerprint)) > 1
        is_declared = isinstance(end, MethodEnd | TypeEnd)
        return is_declared and len(self._codebase.with_fingerprint(fingerprint)) > 1

    def _code_fingerprint(self, end: CodeEnd) -> str:
        if not (code := self._codebase.fingerprint_of(end) or self._fingerprint_of_file(end)):
            raise InputError(f"{end.path} has no {end.short_name}")
        if end.path.encode(errors="replace").decode() != end.path:
            raise InputError(f"the name of {end.path} is not valid Unicode; rename the file")
        return code

    def _fingerprint(self, requirement: str) -> str:
        if requirement not in self._requirements.by_id:
            raise InputError(f"no requirement has the id {requirement}")
        return text_fingerprint(self._requirements.by_id[requirement])

    def _withdraw(self, decisions: Iterable[Decision]) -> None:
        for each in decisions:
            end = self._evidence.followed.get(each, each.end)
            withdrawal = self._line(
                "withdrawn", each.requirement, **_other_side(end), replaces=(each.id,)
            )
            # A new decision on the same link ends the old one by itself.
            self._new.setdefault((each.requirement, end), withdrawal)

    def _earlier(self, requirement: str, end: End) -> list[Decision]:
        evidence = self._evidence
        pair = (requirement, end)
        links = evidence.everything
        found = [link.decision for link in links if (link.requirement, link.end) == pair]
        found += [each for each in evidence.disputed if (each.requirement, each.end) == pair]
        return [each for each in (*found, evidence.rejections.get(pair)) if each]

    def _refuse_if_marked(self, requirement: str, end: End) -> None:
        link = self._evidence.link_between(requirement, end)
        if link and link.markers and not isinstance(end, RequirementEnd):
            place = f"{end.path}:{link.markers[0].at.line}"
            raise InputError(f"the marker at {place} makes this link; remove the marker instead")
        if link and link.is_referenced and link.is_refinement:
            raise InputError(
                f"{end.short_name} itself names {requirement} as its parent; edit that"
            )
        if link and link.is_referenced:
            raise InputError(f"{requirement} itself refers to this code; remove the reference")

    def _refuse_if_upside_down(self, parent: str, child: str) -> None:
        levels = self._requirements.levels
        if parent == child:
            raise InputError(f"{parent} cannot refine itself")
        if child in self._evidence.above(parent) or levels.of.get(child) in levels.above(parent):
            raise InputError(f"{child} stands above {parent}; name the parent first")


def _other_side(end: End) -> dict[str, Any]:
    """As a line of the ledger spells it."""
    if isinstance(end, RequirementEnd):
        return {"child": end.id}
    return {"name": end.name, "path": end.path}
