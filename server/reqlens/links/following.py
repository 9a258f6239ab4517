"""Finds the code that a decision or a reference means, after renames and moves too."""

from collections.abc import Set
from difflib import SequenceMatcher

from reqlens.java.codebase import Codebase, Target
from reqlens.links.ledger import Decision
from reqlens.requirements.model import CodeReference

_LEAST_LIKENESS = 0.5


def follow(decision: Decision, codebase: Codebase) -> Target | None:
    """The code of that name or else, if there is exactly one, the code with that fingerprint."""
    if codebase.fingerprint_of(decision.target) is not None:
        return decision.target
    twins = _twins(decision, codebase)
    return twins[0] if len(twins) == 1 and not decision.ambiguous else None


def propose(decision: Decision, codebase: Codebase, decided: Set[Target]) -> Target | None:
    """A guess at where lost code went, for a person to judge. It is none of the `decided`."""
    lost = decision.target
    twins = [each for each in _twins(decision, codebase) if each not in decided]
    if twins and not decision.ambiguous:
        return most_alike(lost, twins)
    file_name = "/" + lost.path.rpartition("/")[2]
    paths = [path for path in codebase.paths if ("/" + path).endswith(file_name)]
    nearby = [
        Target(path, declaration.full_name)
        for path in paths
        for declaration in codebase.files[path].declarations
        if declaration.is_method == lost.is_method and declaration.kind != "anonymous"
    ]
    best = most_alike(lost, [each for each in (*nearby, *twins) if each not in decided])
    return best if best and _likeness(lost, best)[0] >= _LEAST_LIKENESS else None


def most_alike(lost: Target, targets: list[Target]) -> Target | None:
    return max(targets, key=lambda target: _likeness(lost, target), default=None)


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


def _likeness(lost: Target, other: Target) -> tuple[float, float]:
    """How alike their own names are, and then their whole names."""
    old, new = (each.short_name.rpartition("#")[2] for each in (lost, other))
    return (
        SequenceMatcher(None, old, new).ratio(),
        SequenceMatcher(None, lost.path + lost.name, other.path + other.name).ratio(),
    )
