"""Puts together the links that one change made suspect."""

import re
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
_MOST_CAUSES = 5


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
    """The links of the same finding that have no other cause than this one has."""
    if not link.basis:
        return []
    own = _causes_of(link.basis, sources).keys()
    found = next((each.links for each in suspicions(sources) if link.basis in each.links), [])
    return [from_confirmed(sources, e) for e in found if _causes_of(e, sources).keys() <= own]


def finding_of(suspicion: Suspicion, sources: Sources) -> Finding:
    """For several links. It stands at the change, and its command approves only what it names."""
    cause, links = suspicion
    assert cause
    if isinstance(cause, Requirement):
        place = place_of_requirement(cause)
    else:
        place = place_of_change(sources, cause)
    every = (each for link in links for each in _causes_of(link, sources).values())
    causes = {_choice(each): each for each in (cause, *every)}
    first, *others = map(_what, causes.values())
    names = [pair_name(link.requirement, link.end).partition("(")[0] for link in links]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED:] = ["…"]
    sentences = [f"{first}, which makes {count(len(links), 'link')} suspect: {', '.join(names)}"]
    if others:
        more = len(others) - _MOST_CAUSES
        rest = f", and {more} more" if more > 0 else ""
        sentences.append(f"For some of them also {', '.join(others[:_MOST_CAUSES])}{rest}")
    is_of_code = all(isinstance(each, Change) for each in causes.values())
    if not others or (is_of_code and len(others) <= _MOST_CAUSES):
        sentences.append(f"If they still hold: reqlens confirm --suspect {shlex.join(causes)}")
    else:
        sentences.append("`reqlens review` shows each")
    return place.finding("suspect", ". ".join(sentences))


def unnamed_causes(link: ConfirmedLink[End], choices: list[str], sources: Sources) -> list[str]:
    """What else made a link suspect, if all that was chosen are changes to code."""
    causes = _causes_of(link, sources).values()
    if not all(re.search(r"\.(?:java|properties|ya?ml):", each) for each in choices):
        return []
    return [_what(each) for each in causes if _choice(each) not in choices]


def _what(cause: Change | Requirement) -> str:
    return f"{cause.id} changed" if isinstance(cause, Requirement) else cause.what


def _choice(cause: Change | Requirement) -> str:
    return cause.id if isinstance(cause, Requirement) else cause.label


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
