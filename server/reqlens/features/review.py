"""What waits for a person's decision."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from reqlens.base.problems import InputError
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.levels import traces_to_children
from reqlens.features.links import Trace, requirement_named, traces_of_requirement
from reqlens.features.locating import relative_path
from reqlens.links.decisions import Decisions
from reqlens.links.ends import End, RequirementEnd, name_of, sort_key
from reqlens.links.model import ConfirmedLink


@dataclass(frozen=True)
class ReviewItem:
    # "" for an exemption.
    requirement: str
    # For a broken link the code that is proposed in its place, if there is any.
    end: End
    status: Literal["suspect", "broken", "suggested"]
    score: float
    reasons: tuple[str, ...]
    # None for a suggestion.
    link: ConfirmedLink[End] | None = None


def to_review(snapshot: Snapshot) -> list[ReviewItem]:
    """Suspect and broken links first, then the suggestions from the likeliest down."""
    suggested = [
        ReviewItem(each.requirement, each.end, "suggested", each.score, each.reasons)
        for each in all_suggested(snapshot)
    ]
    return troubled(snapshot.sources) + sorted(suggested, key=lambda item: -item.score)


def all_suggested(snapshot: Snapshot) -> Iterator[Trace]:
    """Code and children, by requirement."""
    for name in snapshot.sources.requirements.by_id:
        traces = (*traces_of_requirement(snapshot, name), *traces_to_children(snapshot, name))
        yield from (each for each in traces if each.status == "suggested")


def troubled(sources: Sources) -> list[ReviewItem]:
    """The suspect and broken links and exemptions."""
    return [
        ReviewItem(
            link.requirement, link.proposal or link.end, link.state, 1.0, (link.trouble,), link
        )
        for link in sources.evidence.everything
        if link.state != "confirmed"
    ]


def selected(items: list[ReviewItem], choices: list[str], sources: Sources) -> list[ReviewItem]:
    """Those of the given requirements in the given files or folders. No choice means any."""
    ids, folders = set(), []
    for choice in choices:
        path = relative_path(sources, choice)
        if not sources.requirements.cited_as(choice) and os.path.lexists(sources.root / path):
            folders.append(PurePosixPath(path))
        else:
            ids.add(requirement_named(choice, sources.requirements).id)

    def is_chosen(item: ReviewItem) -> bool:
        names, paths = [item.requirement], [sort_key(item.end)[0]]
        if isinstance(item.end, RequirementEnd):
            names.append(item.end.id)
            by_id = sources.requirements.by_id
            paths = [by_id[name].path for name in names if name in by_id] or [""]
        is_inside = (PurePosixPath(path).is_relative_to(each) for path in paths for each in folders)
        return (not ids or not ids.isdisjoint(names)) and (not folders or any(is_inside))

    return [*filter(is_chosen, items)]


def refuse_if_outdated(link: ConfirmedLink[End]) -> None:
    """No line in the ledger can make such a link sound."""
    if link.outdated_markers:
        place = f"{sort_key(link.end)[0]}:{link.outdated_markers[0].at.line}"
        raise InputError(f"change the revision in the marker at {place}")
    if "parent-revision" in link.changes:
        raise InputError(f"change the revision of {link.requirement} in {name_of(link.end)}")


def accept(item: ReviewItem, decisions: Decisions) -> None:
    if item.link:
        refuse_if_outdated(item.link)
    if item.requirement:
        decisions.confirm(item.requirement, item.end)
    elif item.link and item.link.decision:
        decisions.exempt(item.end, item.link.decision.reason)


def dismiss(item: ReviewItem, decisions: Decisions) -> None:
    """A broken link or an exemption is withdrawn. Any other link is rejected."""
    if item.link and (item.status == "broken" or not item.requirement):
        decisions.undo(item.requirement, item.link.end)
    else:
        decisions.reject(item.requirement, item.end)
