"""Which requirement a user means, and how one is named to a user."""

import re

from msgspec.structs import replace

from reqlens.base.problems import InputError
from reqlens.base.settings import SETTINGS_FILE
from reqlens.base.text import shorten
from reqlens.engine.sources import Sources
from reqlens.links.citations import UnknownNames
from reqlens.requirements.discovery import WHERE_WE_LOOK
from reqlens.requirements.model import Requirement, RequirementSet

TITLE_WIDTH = 36
_SHORT_ID = 24
# Neighbouring statements often start alike, and differ only after these words.
_LEAD = re.compile(r"\b(?:shall|must|should|I want to)(?: be able to)? ", re.IGNORECASE)


def requirement_named(name: str, requirements: RequirementSet) -> Requirement:
    """For an id that a user typed."""
    cited = requirements.cited_as(name)
    if len(cited) != 1:
        raise InputError(UnknownNames(requirements).explain(name))
    return cited[0]


def requirement_meant(query: str, requirements: RequirementSet) -> Requirement | None:
    """The requirement whose id a query is, in any letter case."""
    name = query.strip()
    cited = requirements.cited_as(query) or requirements.cited_as(name)
    if not cited:
        folded = name.casefold()
        cited = [each for each in requirements.requirements if each.id.casefold() == folded]
    return cited[0] if len(cited) == 1 else None


def is_like_an_id(query: str, requirements: RequirementSet) -> bool:
    """Whether it differs from one of the ids only in its numbers, and so is not meant as words."""
    form = _form_of(query.strip())
    is_numbered = "0" in form and any(map(str.isalpha, form))
    return is_numbered and any(form == _form_of(name) for name in requirements.by_id)


def _form_of(name: str) -> str:
    return re.sub(r"\d+(?:[-.]\d+)*", "0", name.casefold())


def label(requirement: Requirement, width: int = TITLE_WIDTH) -> str:
    title = shorten(requirement.title or requirement.text, width)
    name = shorten(requirement.id, 60)
    return f"{name}: {title}" if title and title != name else name


def short_label(requirement: Requirement) -> str:
    """For a lens, where a long id would push the next one off the screen."""
    scope, _, name = requirement.id.rpartition("/")
    is_long = len(requirement.id) > _SHORT_ID
    if is_long and requirement.is_unstable and not name[:1].isdecimal():
        # It only repeats the words.
        return _gist(requirement, TITLE_WIDTH + _SHORT_ID // 2)
    short = replace(requirement, title=_gist(requirement, TITLE_WIDTH))
    if not is_long:
        return label(short)
    scope = scope.rpartition("/")[2]
    scope = scope if len(scope) <= _SHORT_ID // 2 else scope[: _SHORT_ID // 2 - 1] + "…"
    return label(replace(short, id=f"{scope}/{name}".lstrip("/")))


def _gist(requirement: Requirement, width: int) -> str:
    """Its title, or its text, or else what that text demands."""
    words = requirement.title or requirement.text
    if not requirement.title and len(words) > width and (lead := _LEAD.search(words)):
        words = "…" + words[lead.end() :]
    return shorten(words, width)


def cited_name(requirement: Requirement) -> str:
    """How a marker names it: OpenFastTrace's ids carry their revision."""
    is_revised = requirement.revision is not None and "~" in requirement.id
    return f"{requirement.id}~{requirement.revision}" if is_revised else requirement.id


def no_requirements(sources: Sources) -> str:
    """What the editor and the terminal both say."""
    places = ", ".join(sources.requirements.files or sources.settings.requirement_paths)
    skipped = (each for each in sources.requirements.problems if each.code == "skipped-features")
    return (
        f"No requirements found in {sources.root.name}. Looked in {places or WHERE_WE_LOOK}. "
        f"{''.join(f'{each}. ' for each in skipped)}"
        "Write a requirements.md with headings like `## REQ-1: Title`, "
        f'or name your file in {SETTINGS_FILE}: requirements = "path/to/file"'
    )
