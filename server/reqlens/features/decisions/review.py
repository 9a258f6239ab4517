"""What waits for a person's decision, and what saying yes or no to it means."""

import os
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Literal

from msgspec.structs import replace

from reqlens.base.problems import InputError
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.decisions.places import relative_path
from reqlens.features.levels import links_to_children
from reqlens.features.links import Link, from_confirmed, from_suggestion, links_of_requirement
from reqlens.features.requirements import requirement_named
from reqlens.links.citations import UnknownNames
from reqlens.links.decisions import Decisions
from reqlens.links.ends import End, RequirementEnd, as_code
from reqlens.links.model import ConfirmedLink
from reqlens.ranking.suggestions import Suggestion


def to_review(snapshot: Snapshot) -> list[Link]:
    """Suspect and broken links first, then the suggestions from the likeliest down."""
    suggested = sorted(all_suggested(snapshot), key=lambda link: -link.score)
    return troubled_links(snapshot.sources) + suggested


def all_suggested(snapshot: Snapshot) -> Iterator[Link]:
    """Code and children, by requirement, and also what agents have proposed."""
    for name in snapshot.sources.requirements.by_id:
        links = links_of_requirement(snapshot, name) + links_to_children(snapshot, name)
        yield from (each for each in links if each.status in ("proposed", "suggested"))


def troubled_links(sources: Sources) -> list[Link]:
    """The suspect and broken links and exemptions. Their trouble is their only reason."""
    return [
        replace(from_confirmed(sources, link), reasons=(link.trouble,))
        for link in sources.evidence.everything
        if link.state != "confirmed"
    ]


def selected(links: list[Link], choices: list[str], sources: Sources) -> list[Link]:
    """Those of the given requirements in the given places. No choice means any.

    A place is a file, a folder or a member. A link is also in the places that made it suspect.
    """
    by_id = sources.requirements.by_id
    changed = {each.label for link in links for each in link.changes}
    ids = set()
    folders = []
    members = set()
    for choice in choices:
        path = relative_path(sources, choice)
        if sources.requirements.cited_as(choice):
            ids.add(requirement_named(choice, sources.requirements).id)
        elif os.path.lexists(sources.root / path):
            folders.append(PurePosixPath(path))
        elif choice in changed:
            members.add(choice)
        else:
            raise InputError(UnknownNames(sources.requirements).explain(choice))

    def is_chosen(link: Link) -> bool:
        names = [link.requirement]
        paths = [link.place.path, *(each.path for each in link.changes)]
        if link.is_refinement:
            names.append(link.name)
            paths += [by_id[name].path for name in names if name in by_id]
        is_inside = (PurePosixPath(path).is_relative_to(each) for path in paths for each in folders)
        is_there = any(is_inside) or not members.isdisjoint(each.label for each in link.changes)
        return (not ids or not ids.isdisjoint(names)) and (is_there or not (folders or members))

    return [link for link in links if is_chosen(link)]


def link_of(sources: Sources, name: str, end: End) -> Link:
    """The link that a decision on this pair is about, also if there is none yet."""
    evidence = sources.evidence
    known = [*evidence.broken.get(name, ()), evidence.link_between(name, end)]
    if not name and not isinstance(end, RequirementEnd):
        known.append(evidence.exempt.get(end))
    for link in filter(None, known):
        if end in (link.end, link.successor):
            return from_confirmed(sources, link)
    name = requirement_named(name, sources.requirements).id
    link = from_suggestion(sources, Suggestion(name, end, 0))
    if rejection := evidence.rejection_of(name, end):
        return replace(link, status="rejected", origin=rejection.origin, note=rejection.reason)
    return replace(link, status="candidate")


def judge(
    link: Link, answer: Literal["confirm", "reject"], decisions: Decisions, note: str = ""
) -> None:
    if answer == "reject":
        if link.rejecting_drops:
            decisions.undo(link.requirement, link.end)
        else:
            decisions.reject(link.requirement, link.end, note)
        return
    if link.basis:
        refuse_if_outdated(link.basis)
    if link.requirement:
        decisions.confirm(link.requirement, link.subject, note=note)
    else:
        decisions.exempt(link.subject, note or link.note)


def refuse_if_outdated(link: ConfirmedLink[End]) -> None:
    if link.outdated_markers:
        place = f"{as_code(link.end).path}:{link.outdated_markers[0].at.line}"
        raise InputError(f"change the revision in the marker at {place}")
    if link.is_outdated:
        raise InputError(f"change the revision of {link.requirement} in {link.end.short_name}")
