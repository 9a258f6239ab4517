"""Puts together the links that one change made suspect."""

import shlex
from collections import Counter
from typing import NamedTuple

from reqlens.base.problems import Finding
from reqlens.base.text import count
from reqlens.engine.sources import Sources
from reqlens.features.links import Link, from_confirmed, pair_name
from reqlens.features.places import place_of_change, place_of_requirement
from reqlens.links.changes import Change
from reqlens.links.ends import End, name_of
from reqlens.links.model import ConfirmedLink
from reqlens.requirements.model import Requirement

_MOST_NAMED = 4


class Suspicion(NamedTuple):
    # None for a link that is listed by itself.
    cause: Change | Requirement | None
    links: list[ConfirmedLink[End]]


def suspicions(sources: Sources) -> list[Suspicion]:
    """A link with several causes is listed under the one that most links share."""
    suspect = [link for link in sources.evidence.everything if link.state == "suspect"]
    causes = [_causes_of(link, sources) for link in suspect]
    shares = Counter(key for each in causes for key in each)
    found: dict[object, Suspicion] = {}
    for link, own in zip(suspect, causes, strict=True):
        key = max(own, key=shares.__getitem__, default=None)
        cause = own[key] if key else None
        found.setdefault(key or id(link), Suspicion(cause, [])).links.append(link)
    return list(found.values())


def suspect_with(link: Link, sources: Sources) -> list[Link]:
    """The links of the same finding."""
    found = (each.links for each in suspicions(sources) if link.basis in each.links)
    return [from_confirmed(sources, each) for each in next(found, [])]


def finding_of(suspicion: Suspicion, sources: Sources) -> Finding:
    """For several links. It stands at the change, and says how to confirm them all again."""
    cause, links = suspicion
    assert cause
    if isinstance(cause, Requirement):
        place = place_of_requirement(cause)
        what = f"{cause.id} changed"
        choice = cause.id
    else:
        place = place_of_change(sources, cause)
        what = cause.what
        choice = cause.label
    names = [pair_name(link.requirement, link.end).partition("(")[0] for link in links]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED:] = ["…"]
    message = (
        f"{what}, which makes {count(len(links), 'link')} suspect: {', '.join(names)}. "
        f"If they still hold: reqlens confirm --suspect {shlex.quote(choice)}"
    )
    return place.finding("suspect", message)


def _causes_of(link: ConfirmedLink[End], sources: Sources) -> dict[object, Change | Requirement]:
    # No single command mends these.
    if link.is_outdated or "marker" in link.causes:
        return {}
    found: dict[object, Change | Requirement] = {
        (each.path, each.name): each for each in link.changes
    }
    by_id = sources.requirements.by_id
    if "requirement" in link.causes or "parent" in link.causes:
        found[link.requirement] = by_id[link.requirement]
    if "child" in link.causes:
        found[name_of(link.end)] = by_id[name_of(link.end)]
    return found
