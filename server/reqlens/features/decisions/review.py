"""What waits for a person's decision, and what saying yes or no to it means."""

import dataclasses
import os
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Literal

from msgspec.structs import replace

from reqlens.base.problems import InputError
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.decisions.ledger import current_author, deciding, insist_on_ledger
from reqlens.features.decisions.places import relative_path
from reqlens.features.levels import is_worth_suggesting, links_to_children
from reqlens.features.links import Link, from_confirmed, links_of_requirement
from reqlens.features.requirements import requirement_named
from reqlens.links.citations import UnknownNames
from reqlens.links.decisions import Decisions
from reqlens.links.ends import End, as_code
from reqlens.links.ledger import read_ledger
from reqlens.links.model import ConfirmedLink
from reqlens.links.rewording import follow_requirements

Answer = Literal["confirm", "reject"]


class Review:
    """One sitting. Each decision is written at once, so quitting in any way loses none."""

    def __init__(self, sources: Sources, author: str = "") -> None:
        insist_on_ledger(sources)
        self.sources = sources
        self._author = author or current_author(sources.root)

    def is_open(self, link: Link) -> bool:
        """Rejecting a type answers the suggestions inside it, and a parent answers its rivals."""
        if link.basis:
            return True
        if link.is_refinement:
            return is_worth_suggesting(self.sources, link)
        return not self.sources.evidence.has_decided(link.requirement, link.end)

    def answer(self, link: Link, answer: Answer) -> None:
        with deciding(self.sources, self._author) as decisions:
            judge(link, answer, decisions)
        _, ledger = follow_requirements(self.sources.requirements, read_ledger(self.sources.root))
        self.sources = dataclasses.replace(self.sources, ledger=ledger)


def to_review(snapshot: Snapshot) -> list[Link]:
    """Suspect and broken links first, then the suggestions from the likeliest down."""
    suggested = sorted(all_suggested(snapshot), key=lambda link: -link.score)
    return troubled_links(snapshot.sources) + suggested


def all_suggested(snapshot: Snapshot) -> Iterator[Link]:
    """Code and children, by requirement."""
    for name in snapshot.sources.requirements.by_id:
        links = links_of_requirement(snapshot, name) + links_to_children(snapshot, name)
        yield from (each for each in links if each.status == "suggested")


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


def judge(link: Link, answer: Answer, decisions: Decisions) -> None:
    if answer == "reject":
        if link.rejecting_drops:
            decisions.undo(link.requirement, link.end)
        else:
            decisions.reject(link.requirement, link.end)
        return
    if link.basis:
        refuse_if_outdated(link.basis)
    if link.requirement:
        decisions.confirm(link.requirement, link.subject)
    else:
        decisions.exempt(link.subject, link.note)


def refuse_if_outdated(link: ConfirmedLink[End]) -> None:
    if link.outdated_markers:
        place = f"{as_code(link.end).path}:{link.outdated_markers[0].at.line}"
        raise InputError(f"change the revision in the marker at {place}")
    if link.is_outdated:
        raise InputError(f"change the revision of {link.requirement} in {link.end.short_name}")
