"""Finds the code that a decision or a reference means, after renames and moves too."""

from collections.abc import Container
from difflib import SequenceMatcher

from reqlens.code.codebase import Codebase, Target
from reqlens.links.ledger import Decision
from reqlens.requirements.model import CodeReference

_LEAST_LIKENESS = 0.5
_TELLING_TOKENS = 12


def follow(decision: Decision, codebase: Codebase) -> Target | None:
    """The code of that name or else, if there is exactly one, the code with that fingerprint."""
    if codebase.fingerprint_of(decision.target) is not None:
        return decision.target
    twins = _twins(decision, codebase)
    if len(twins) != 1 or decision.ambiguous:
        return None
    lost, twin = decision.target, twins[0]
    declaration = codebase.find(twin)
    # Any `void run();` is the twin of any other, so it must have kept its name or its place too.
    is_telling = declaration is not None and declaration.token_count >= _TELLING_TOKENS
    is_in_place = lost.path == twin.path or lost.name.split("#")[0] == twin.name.split("#")[0]
    return twin if is_telling or is_in_place or _name_likeness(lost, twin) == 1 else None


def propose(
    decision: Decision, codebase: Codebase, decided: Container[tuple[str, Target]]
) -> Target | None:
    """A guess at where lost code went, for a person to judge. It is no link that is `decided`."""

    def open_ones(targets: list[Target]) -> list[Target]:
        return [each for each in targets if (decision.requirement, each) not in decided]

    lost, twins = decision.target, open_ones(_twins(decision, codebase))
    if twins and not decision.ambiguous:
        return most_alike(lost, twins)
    file_name = "/" + lost.path.rpartition("/")[2]
    paths = [lost.path]
    if lost.path not in codebase.files:
        paths = [path for path in codebase.paths if ("/" + path).endswith(file_name)]
    nearby = [
        Target(path, declaration.full_name)
        for path in paths
        for declaration in codebase.files[path].declarations
        if declaration.is_method == lost.is_method and declaration.kind != "anonymous"
    ]
    best = most_alike(lost, [*open_ones(nearby), *twins])
    return best if best and _name_likeness(lost, best) >= _LEAST_LIKENESS else None


def most_alike(lost: Target, targets: list[Target]) -> Target | None:
    """By their own names and, where those tie, by where they are."""
    likeness = {target: _name_likeness(lost, target) for target in targets}
    most = max(likeness.values(), default=0)
    best = [target for target in likeness if likeness[target] == most]
    if len(best) == 1:
        return best[0]
    return max(best, key=lambda each: _likeness("".join(lost), "".join(each)), default=None)


def referenced(reference: CodeReference, codebase: Codebase) -> Target | None:
    """What a requirement's own pointer at Java code means, or None if nothing fits it."""
    paths = codebase.paths
    if reference.path in codebase.files:
        paths = [reference.path]
    elif reference.path:
        paths = [path for path in paths if path.endswith("/" + reference.path)]
    for path in paths:
        file = codebase.files[path]
        if reference.keyword:
            name = reference.keyword.partition("(")[0].replace("#", ".").rpartition(".")[2]
            named = (each for each in file.declarations if each.name == name)
            containing = (
                each
                for each in file.declarations
                if reference.keyword
                in f"{each.doc} {each.identifiers} {each.strings} {each.comments}"
            )
            declaration = next(named, None) or next(containing, None)
        elif reference.line is not None:
            declaration = file.around(reference.line)
        else:
            return codebase.main_target(path)
        if declaration:
            return Target(path, declaration.full_name)
    return None


def _twins(decision: Decision, codebase: Codebase) -> list[Target]:
    twins = codebase.with_fingerprint(decision.code)
    return [twin for twin in twins if twin.is_method == decision.target.is_method]


def _name_likeness(one: Target, other: Target) -> float:
    return _likeness(*(each.short_name.rpartition("#")[2] for each in (one, other)))


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()
