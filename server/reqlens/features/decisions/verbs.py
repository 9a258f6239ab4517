"""Decisions on an id and a place as a person types them. Each writes all or nothing."""

from typing import Literal

from msgspec import Struct

from reqlens.base.problems import InputError
from reqlens.engine.sources import Sources
from reqlens.features.audit.causes import unnamed_causes
from reqlens.features.decisions.ledger import Written, deciding
from reqlens.features.decisions.places import find_code_end, find_end
from reqlens.features.decisions.review import judge, refuse_if_outdated, selected, troubled_links
from reqlens.features.links import Link, Status
from reqlens.features.places import place_of_pair
from reqlens.features.requirements import requirement_named
from reqlens.links.decisions import Decisions
from reqlens.links.ends import End
from reqlens.links.records import VERDICTS as VERDICTS
from reqlens.links.records import RequirementVerdict

NO_VERDICT: Literal["none"] = "none"
VerdictChoice = Literal[RequirementVerdict, "none"]


class Confirmation(Struct, frozen=True):
    link: Link
    # The short names of the lost code whose broken links this one replaces.
    replaces: list[str]


class Renewal(Struct, frozen=True):
    link: Link
    # Why it was left as it is. "" if it was confirmed again.
    refusal: str = ""


class Watched(Struct, frozen=True):
    new: int
    # How many links of the first format now watch their reach too.
    widened: int
    # How many fingerprints belonged to no marker.
    leftovers: int


def confirm(
    sources: Sources, name: str, place: str, author: str = "", note: str = ""
) -> Confirmation:
    with deciding(sources, author) as decisions:
        requirement = requirement_named(name, sources.requirements).id
        end = find_end(sources, place)
        if earlier := sources.evidence.link_between(requirement, end):
            refuse_if_outdated(earlier)
        decisions.confirm(requirement, end, note=note)
    replaces = [lost.end.short_name for lost in decisions.mended_by(requirement, end)]
    return Confirmation(_decided(sources, requirement, end, "confirmed"), replaces)


def reject(
    sources: Sources,
    name: str,
    place: str,
    reason: str = "",
    author: str = "",
    members: bool = False,
) -> Link:
    """With `members`, a type is rejected together with all that is in it."""
    with deciding(sources, author) as decisions:
        requirement = requirement_named(name, sources.requirements).id
        end = find_end(sources, place)
        decisions.reject(requirement, end, reason, members)
    return _decided(sources, requirement, end, "rejected")


def assess(
    sources: Sources, name: str, verdict: VerdictChoice, reason: str, author: str = ""
) -> Written:
    with deciding(sources, author) as decisions:
        # A verdict outlives its requirement, and must then be withdrawn.
        if name not in sources.evidence.assessments:
            name = requirement_named(name, sources.requirements).id
        what = record_verdict(decisions, name, verdict, reason)
    return Written(sources.root, decisions.written, f"{name}: {what}", name)


def record_verdict(decisions: Decisions, name: str, verdict: VerdictChoice, reason: str) -> str:
    """Returns what was done, in a few words."""
    if verdict == "none":
        decisions.withdraw_verdict(name)
        return "verdict withdrawn"
    decisions.assess(name, verdict, reason)
    return VERDICTS[verdict]


def exempt(sources: Sources, place: str, reason: str, author: str = "") -> Link:
    with deciding(sources, author) as decisions:
        end = find_code_end(sources, place)
        decisions.exempt(end, reason)
    return _decided(sources, "", end, "confirmed")


def undo(sources: Sources, name: str, place: str, author: str = "") -> Link:
    """With no name, an exemption. Returns the link as it was."""
    with deciding(sources, author) as decisions:
        # Either side of a decision may be gone by now, so the ledger's names count too.
        known = [*sources.ledger.decisions, *sources.ledger.disputed]
        if name and all(each.requirement != name for each in known):
            name = requirement_named(name, sources.requirements).id
        end = find_end(sources, place, [each.end for each in known if each.requirement == name])
        undone = decisions.undo(name, end)
    return _decided(sources, name, end, "rejected" if undone.verdict == "rejected" else "confirmed")


def confirm_suspect(sources: Sources, choices: list[str], author: str = "") -> list[Renewal]:
    """Confirms again the suspect links of these requirements, files or folders."""
    renewals = []
    with deciding(sources, author) as decisions:
        for link in selected(troubled_links(sources), choices, sources):
            try:
                # Where lost code went is a guess, which a person must judge link by link.
                if link.status == "broken":
                    raise InputError(f"it is broken: {link.trouble}")
                if link.basis and "marker" in link.basis.causes:
                    raise InputError(f"{link.trouble}; confirm it by itself")
                if link.basis and (others := unnamed_causes(link.basis, choices, sources)):
                    raise InputError(f"also {', '.join(others)}")
                judge(link, "confirm", decisions)
                renewals.append(Renewal(link))
            except InputError as error:
                renewals.append(Renewal(link, str(error)))
    return renewals


def watch(sources: Sources, author: str = "", prune: bool = False) -> Watched:
    """Records fingerprints for the links that have none."""
    with deciding(sources, author) as decisions:
        # The markers in such a file would seem to be gone.
        if sources.file_problems:
            raise InputError("not every Java file could be read. Nothing was written.")
        if prune:
            decisions.prune()
        return Watched(decisions.watch(), decisions.widen(), len(sources.evidence.leftovers))


def _decided(sources: Sources, requirement: str, end: End, status: Status) -> Link:
    return Link(requirement, end, status, place_of_pair(sources, requirement, end))
