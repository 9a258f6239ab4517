"""Finds the code that a decision or a reference means, after renames and moves too."""

from collections.abc import Container
from difflib import SequenceMatcher

from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, MethodEnd, code_end
from reqlens.links.ledger import Decision
from reqlens.requirements.model import CodeReference

_LEAST_LIKENESS = 0.5
_TELLING_TOKENS = 12


def follow(decision: Decision, codebase: Codebase) -> CodeEnd | None:
    """The code of that name or else, if there is exactly one, the code with that fingerprint."""
    if codebase.fingerprint_of(decision.code_end) is not None:
        return decision.code_end
    twins = _twins(decision, codebase)
    if len(twins) != 1 or decision.ambiguous:
        return None
    lost, twin = decision.code_end, twins[0]
    declaration = codebase.find(twin)
    # Any `void run();` is the twin of any other, so it must have kept its name or its place too.
    is_telling = declaration is not None and declaration.token_count >= _TELLING_TOKENS
    is_in_place = lost.path == twin.path or lost.name.split("#")[0] == twin.name.split("#")[0]
    return twin if is_telling or is_in_place or _name_likeness(lost, twin) == 1 else None


def propose(
    decision: Decision, codebase: Codebase, decided: Container[tuple[str, CodeEnd]]
) -> CodeEnd | None:
    """A guess at where lost code went, for a person to judge. It is no link that is `decided`."""

    def open_ones(ends: list[CodeEnd]) -> list[CodeEnd]:
        return [each for each in ends if (decision.requirement, each) not in decided]

    lost, twins = decision.code_end, open_ones(_twins(decision, codebase))
    if twins and not decision.ambiguous:
        return most_alike(lost, twins)
    file_name = "/" + lost.path.rpartition("/")[2]
    paths = [lost.path]
    if lost.path not in codebase.files:
        paths = [path for path in codebase.java_paths if ("/" + path).endswith(file_name)]
    nearby = [
        code_end(path, declaration.full_name)
        for path in paths
        for declaration in codebase.files[path].declarations
        if declaration.is_method == isinstance(lost, MethodEnd) and declaration.kind != "anonymous"
    ]
    best = most_alike(lost, [*open_ones(nearby), *twins])
    return best if best and _name_likeness(lost, best) >= _LEAST_LIKENESS else None


def most_alike(lost: CodeEnd, ends: list[CodeEnd]) -> CodeEnd | None:
    """By their own names and, where those tie, by where they are."""
    likeness = {end: _name_likeness(lost, end) for end in ends}
    most = max(likeness.values(), default=0)
    best = [end for end in likeness if likeness[end] == most]
    if len(best) == 1:
        return best[0]
    return max(
        best, key=lambda each: _likeness(lost.path + lost.name, each.path + each.name), default=None
    )


def referenced(reference: CodeReference, codebase: Codebase) -> CodeEnd | None:
    """What a requirement's own pointer at Java code means, or None if nothing fits it."""
    paths = codebase.java_paths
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
            return codebase.main_end(path)
        if declaration:
            return code_end(path, declaration.full_name)
    return None


def _twins(decision: Decision, codebase: Codebase) -> list[CodeEnd]:
    twins = codebase.with_fingerprint(decision.code)
    return [
        twin
        for twin in twins
        if isinstance(twin, MethodEnd) == isinstance(decision.code_end, MethodEnd)
    ]


def _name_likeness(one: CodeEnd, other: CodeEnd) -> float:
    return _likeness(*(each.short_name.rpartition("#")[2] for each in (one, other)))


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()
