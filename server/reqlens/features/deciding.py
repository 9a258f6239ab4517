"""Who decides, and on what."""

import getpass
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.base.text import Position
from reqlens.engine.sources import Sources
from reqlens.features.links import requirement_named
from reqlens.features.locating import locate, relative_path, split_place
from reqlens.features.pointing import requirements_at
from reqlens.history.git import GitError, Repository
from reqlens.links.decisions import Decisions
from reqlens.links.ends import End, RequirementEnd
from reqlens.links.evidence import explain_unknown


def start_deciding(sources: Sources, author: str = "") -> Decisions:
    author = author or current_author(sources.root)
    return Decisions(sources.codebase, sources.requirements, sources.evidence, author)


def other_side(sources: Sources, place: str, lost: Collection[End] = ()) -> End:
    """Code as `locate` finds it, or else a lower-level requirement by its id or its line."""
    try:
        return locate(
            sources, place, [each for each in lost if not isinstance(each, RequirementEnd)]
        )
    except InputError as error:
        if RequirementEnd(place) in lost:
            return RequirementEnd(place)
        path, line = split_place(place)
        there = requirements_at(sources, relative_path(sources, path), Position(line or 0, 0))
        if there:
            return RequirementEnd(there[0].id)
        if sources.requirements.cited_as(place):
            return RequirementEnd(requirement_named(place, sources.requirements).id)
        if nearest := explain_unknown(place, sources.requirements)[1]:
            raise InputError(f"{error}; did you mean the requirement {nearest}?") from error
        raise


def current_author(root: Path) -> str:
    """Git's `user.name`, else the login name."""
    with suppress(GitError):
        if name := Repository(root).run("config", "user.name").decode(errors="replace").strip():
            return name
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "unknown"
