"""Finds the marker for a fingerprint that is no longer on marked code."""

from collections import defaultdict

from msgspec.structs import replace

from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, without_parameters
from reqlens.links.declared import CodePair
from reqlens.links.model import Cause, CodeLink
from reqlens.links.records import Decision
from reqlens.links.renames import Lookalikes


def adopt_strays(
    strays: list[Decision], links: dict[CodePair, CodeLink], codebase: Codebase
) -> list[Decision]:
    """Gives them to links that nobody watches, and returns those that belong to no marker."""
    if not strays:
        return []
    # By requirement, and by what a stray can have in common with the marked code.
    unwatched: dict[tuple[str, object], list[CodeEnd]] = defaultdict(list)
    for (requirement, end), link in links.items():
        if not link.is_watched:
            twin = (type(end), codebase.fingerprint_of(end))
            for trait in (_place_and_name(end), twin, type(end), end.path):
                unwatched[requirement, trait].append(end)
    choices = {key: Lookalikes(ends) for key, ends in unwatched.items()}

    def adopt(stray: Decision, trait: object) -> bool:
        requirement, lost = stray.requirement, stray.code_end
        alike = choices.get((requirement, trait), Lookalikes([]))
        end = alike.most_alike(lost, lambda each: not links[requirement, each].is_watched)
        if end:
            is_same = stray.code == codebase.fingerprint_of(end) or _are_namesakes(lost, end)
            causes: tuple[Cause, ...] = () if is_same else ("marker",)
            links[requirement, end] = replace(
                links[requirement, end], decision=stray, causes=causes
            )
        return end is not None

    strays = [
        each
        for each in strays
        if codebase.has(each.code_end) or not adopt(each, _place_and_name(each.code_end))
    ]
    # The marker went with code that was renamed or moved.
    strays = [each for each in strays if not adopt(each, (type(each.end), each.code))]
    strays = [
        each for each in strays if codebase.has(each.code_end) or not adopt(each, type(each.end))
    ]
    # Or it slid: its method was commented out, or another was put beneath it.
    return [each for each in strays if not adopt(each, each.path)]


def _place_and_name(end: CodeEnd) -> tuple[str, str]:
    return end.path, end.name.partition("(")[0]


def _are_namesakes(one: CodeEnd, other: CodeEnd) -> bool:
    """Whatever their packages and parameters."""
    return without_parameters(one) == without_parameters(other)
