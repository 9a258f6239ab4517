"""Sorts requirements into levels, such as business needs above system requirements."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise

from reqlens.base.problems import Finding
from reqlens.base.settings import SETTINGS_FILE, Names, as_names
from reqlens.requirements.model import Levels, Requirement

# What can tell a parent from its child, the coarsest first.
_GROUPINGS: Sequence[Callable[[Requirement], str]] = (
    lambda each: each.kind,
    lambda each: re.split(r"[\W\d_]", each.id.removeprefix(each.scope), maxsplit=1)[0],
    lambda each: re.sub(r"\d+", "n", each.id),
    lambda each: each.path,
)
_NEARLY_AS_MANY = 0.8
# A few stories with sub-tasks do not mean that every story should have some.
_LEAST_SHARE_REFINED = 0.25


def find_levels(requirements: Sequence[Requirement], patterns: Sequence[Names]) -> Levels:
    """By the `levels` setting or, without one, by what the requirements say of each other."""
    if patterns:
        return _by_patterns(requirements, patterns)
    typed = _by_needs([each for each in requirements if each.needs is not None])
    others = _by_parents([each for each in requirements if each.needs is None])
    return Levels({**typed.of, **others.of}, typed.steps | others.steps)


def empty_levels(levels: Levels, patterns: Sequence[Names]) -> Iterator[Finding]:
    for name in map(_name, patterns):
        if name not in levels.of.values():
            message = f"no requirement is on the level {name}; a pattern fits an id, type or path"
            yield Finding(SETTINGS_FILE, None, "empty-level", message, "warning")


def _by_patterns(requirements: Sequence[Requirement], patterns: Sequence[Names]) -> Levels:
    of: dict[str, str] = {}
    for level in patterns:
        for each in requirements:
            if any(_fits(each, pattern) for pattern in as_names(level)):
                of.setdefault(each.id, _name(level))
    return Levels(of, frozenset(pairwise(dict.fromkeys(of.values()))))


def _name(level: Names) -> str:
    return ", ".join(as_names(level))


def _fits(requirement: Requirement, pattern: str) -> bool:
    fields = (requirement.id, requirement.kind, requirement.path)
    is_inside = requirement.path.startswith(pattern.removesuffix("/") + "/")
    return is_inside or any(fnmatchcase(each.casefold(), pattern.casefold()) for each in fields)


def _by_needs(requirements: Sequence[Requirement]) -> Levels:
    kinds = {each.kind for each in requirements}
    steps = {
        (each.kind, need)
        for each in requirements
        for need in each.needs or ()
        if need in kinds and need != each.kind
    }
    return _on_steps({each.id: each.kind for each in requirements}, steps)


def _by_parents(requirements: Sequence[Requirement]) -> Levels:
    known = {each.id for each in requirements}
    pairs = [(up, each.id) for each in requirements for up in each.parents if up in known]
    if not pairs:
        return Levels()
    groupings = [{each.id: group(each) for each in requirements} for group in _GROUPINGS]
    # With a file for each requirement, paths part everything and group nothing.
    if len({each.path for each in requirements}) == len(requirements):
        groupings.pop()
    # For each grouping, the pairs whose parent and child it puts into different groups. The
    # coarsest wins that parts half of all pairs, and nearly as many as the best one does.
    parted = [[(a, b) for a, b in pairs if of[a] and of[b] and of[a] != of[b]] for of in groupings]
    enough = max(_NEARLY_AS_MANY * max(map(len, parted)), len(pairs) / 2)
    for of, crossing in zip(groupings, parted, strict=True):
        if len(crossing) >= enough:
            return _on_steps(of, _usual_steps(of, crossing))
    return Levels()


def _usual_steps(of: dict[str, str], pairs: list[tuple[str, str]]) -> set[tuple[str, str]]:
    """Pairs of groups in the direction that most links take. `of` gives an id's group."""
    steps = Counter((of[up], of[down]) for up, down in pairs)
    sizes = Counter(of.values())
    lower = {down for _, down in steps}
    refined = Counter(of[up] for up in {up for up, _ in pairs})
    return {
        (up, down)
        for (up, down), number in steps.items()
        if number > steps[down, up]
        if up not in lower or refined[up] >= _LEAST_SHARE_REFINED * sizes[up]
    }


def _on_steps(of: dict[str, str], steps: set[tuple[str, str]]) -> Levels:
    names = {name for step in steps for name in step}
    return Levels({each: name for each, name in of.items() if name in names}, frozenset(steps))
