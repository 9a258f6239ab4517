"""Turns what a person decides into lines of the ledger."""

from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from reqlens.java.codebase import Codebase, Target
from reqlens.links.ledger import Decision, Verdict, record, text_fingerprint
from reqlens.links.model import Evidence, Link
from reqlens.problems import InputError
from reqlens.requirements.model import RequirementSet


class Decisions:
    """Collects one person's decisions, and writes all of them or none."""

    def __init__(
        self, codebase: Codebase, requirements: RequirementSet, evidence: Evidence, author: str
    ) -> None:
        self._codebase, self._requirements, self._evidence = codebase, requirements, evidence
        self._author = author
        self._now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._links: dict[str, list[Link]] = {}
        for link in (*evidence.links, *evidence.exemptions):
            self._links.setdefault(link.requirement, []).append(link)
        self._new: list[Decision] = []
        self._outdated: list[Decision] = []

    def confirm(self, requirement: str, target: Target, source: str = "") -> None:
        """Also confirms a suspect link again, and mends a broken one that proposes this target."""
        link = self._evidence.link_between(requirement, target)
        # A link that a marker makes must end when the marker goes.
        rests_on_text = link and (link.markers or link.is_referenced)
        was_confirmed = link and link.decision and link.decision.verdict == "confirmed"
        verdict: Verdict = "watched" if rests_on_text and not was_confirmed else "confirmed"
        self._decide(verdict, requirement, target, source=source)

    def reject(self, requirement: str, target: Target, reason: str = "") -> None:
        self._refuse_if_marked(requirement, target)
        self._decide("rejected", requirement, target, reason=reason)

    def exempt(self, target: Target, reason: str) -> None:
        if not reason.strip():
            raise InputError("an exemption needs a reason")
        self._decide("exempt", "", target, reason=reason.strip())

    def undo(self, requirement: str, target: Target) -> Decision:
        """Withdraw a confirmation or a rejection or, with no requirement, an exemption."""
        self._refuse_if_marked(requirement, target)
        earlier = self._earlier(requirement, target)
        if not earlier:
            about = f"{requirement} and {target.short_name}" if requirement else target.short_name
            raise InputError(f"the ledger has no decision on {about}")
        withdrawal = Decision(verdict="withdrawn", by=self._author, at=self._now)
        self._new += [
            replace(withdrawal, requirement=requirement, name=each.name, path=each.path)
            for each in earlier
        ]
        return earlier[0]

    def watch(self) -> int:
        """Record fingerprints for the links that have none, and return how many those are."""
        links = self._evidence.links
        unwatched = [link for link in links if not link.is_watched and link.state != "broken"]
        for link in unwatched:
            self._decide("watched", link.requirement, link.target)
        self._outdated += self._evidence.leftovers
        return len(unwatched)

    def write(self, root: Path) -> None:
        if self._new or self._outdated:
            record(root, [*self._moved(), *self._new], self._outdated)

    def _decide(
        self, verdict: Verdict, requirement: str, target: Target, source: str = "", reason: str = ""
    ) -> None:
        code = self._codebase.fingerprint_of(target)
        if code is None:
            raise InputError(f"{target.path} has no {target.short_name}")
        if requirement and requirement not in self._requirements.by_id:
            raise InputError(f"no requirement has the id {requirement}")
        self._outdated += self._earlier(requirement, target)
        if verdict != "rejected":
            mended = (each for each in self._links.get(requirement, ()) if each.proposal == target)
            self._outdated += [link.decision for link in mended if link.decision]
        self._new.append(
            Decision(
                requirement=requirement,
                verdict=verdict,
                name=target.name,
                path=target.path,
                reason=reason,
                by=self._author,
                at=self._now,
                source=source,
                text=text_fingerprint(self._requirements.by_id[requirement]) if requirement else "",
                code=code,
                ambiguous=len(self._codebase.with_fingerprint(code)) > 1,
            )
        )

    def _earlier(self, requirement: str, target: Target) -> list[Decision]:
        links = [link for link in self._links.get(requirement, ()) if link.target == target]
        rejection = self._evidence.rejections.get((requirement, target))
        return [each for each in (*(link.decision for link in links), rejection) if each]

    def _moved(self) -> list[Decision]:
        """Note where followed code is now, so that a later change to it does not lose it."""
        evidence, settled = self._evidence, {*self._outdated}
        decided = {decision.key for decision in self._new}
        places = [(link.decision, link.target) for link in (*evidence.links, *evidence.exemptions)]
        places += [(decision, target) for (_, target), decision in evidence.rejections.items()]
        moved = {
            decision: replace(decision, name=target.name, path=target.path)
            for decision, target in places
            if decision and decision.target != target
            if decision not in settled and decision.key not in decided
        }
        self._outdated += moved
        return list(moved.values())

    def _refuse_if_marked(self, requirement: str, target: Target) -> None:
        link = self._evidence.link_between(requirement, target)
        if link and link.markers:
            place = f"{target.path}:{link.markers[0].at.line}"
            raise InputError(f"the marker at {place} makes this link; remove the marker instead")
        if link and link.is_referenced:
            raise InputError(f"{requirement} itself refers to this code; remove the reference")
