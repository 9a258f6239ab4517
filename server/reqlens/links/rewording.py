"""Follows a decision to its requirement, where the id came from its words or its position."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from msgspec.structs import replace as changed

from reqlens.code.codebase import Codebase
from reqlens.links.ledger import Ledger, fingerprints_of, has_fingerprint
from reqlens.links.records import Decision
from reqlens.requirements.ids import words_of
from reqlens.requirements.model import Requirement, RequirementSet

# The share of an id's words, by weight, that a reworded requirement still has.
_LEAST_LIKENESS = 0.4
# The start of a word, which outlives its ending, or a character of a script without spaces.
_PIECE = re.compile(r"[\u3040-\u9fff]|(?<![^\W_])[^\W_\u3040-\u9fff]{1,5}")
_POSITION = re.compile(r"\d+(?:\.\d+)*")
_SHORT_ID = re.compile(r"[^\W\d]+-?\d+")
# Another requirement has the number now, which must not pass for it.
_GONE = " (deleted)"


class _Stored(NamedTuple):
    """One side of a decision."""

    id: str
    fingerprint: str


def marked_names(codebase: Codebase, requirements: RequirementSet) -> frozenset[str]:
    """What markers cite, if that can matter to `follow_requirements`."""
    paths = codebase.marked_paths if requirements.set_aside else ()
    return frozenset(each.requirement for path in paths for each in codebase.files[path].markers)


def follow_requirements(
    requirements: RequirementSet, ledger: Ledger, marked: Set[str] = frozenset()
) -> tuple[RequirementSet, Ledger]:
    """The requirements with those that links revive, and the decisions under today's ids."""
    standing = (*ledger.decisions, *ledger.assessments, *ledger.reviews)
    stored = {side for each in (*standing, *ledger.disputed) for side in _sides(each)}
    linked = {
        side.id
        for each in standing
        if each.verdict not in ("rejected", "reviewed")
        for side in _sides(each)
    }
    adrift = {side for side in stored if _is_adrift(side, requirements)}
    targets = _moved(adrift, requirements)
    wanted = {side.id for side in adrift - targets.keys()} & linked
    unknown = {name for name in marked if not requirements.cited_as(name)}
    requirements = _with_revived(requirements, wanted | unknown)
    lost = {side for side in adrift - targets.keys() if _is_adrift(side, requirements)}
    if lost:
        targets |= _reworded(sorted(lost), stored - adrift, targets, requirements)
    if not targets:
        return requirements, ledger

    def renamed(decisions: Iterable[Decision]) -> list[Decision]:
        return [_renamed(each, targets, requirements) for each in decisions]

    return requirements, replace(
        ledger,
        decisions=renamed(ledger.decisions),
        disputed=renamed(ledger.disputed),
        assessments=renamed(ledger.assessments),
        reviews=renamed(ledger.reviews),
        followed=[
            new
            for old, new in zip(standing, renamed(standing), strict=True)
            if new != old and _GONE not in new.requirement + new.child
        ],
    )


def _sides(decision: Decision) -> list[_Stored]:
    sides = _Stored(decision.requirement, decision.text), _Stored(decision.child, decision.code)
    return [side for side in sides if side.id]


def _is_adrift(side: _Stored, requirements: RequirementSet) -> bool:
    if (current := requirements.by_id.get(side.id)) is None:
        return side.id not in requirements.filtered_out
    return current.is_unstable and not has_fingerprint(current, side.fingerprint)


def _moved(adrift: Set[_Stored], requirements: RequirementSet) -> dict[_Stored, str]:
    """Those whose very words now stand under another id."""
    if not adrift:
        return {}
    names = {side.id for side in adrift}
    scopes = {each.scope for each in requirements.requirements}
    twins = defaultdict(list)
    for each in requirements.requirements:
        if each.is_unstable or not names.isdisjoint(each.aliases):
            for fingerprint in fingerprints_of(each):
                twins[fingerprint].append(each)
    targets = {}
    for side in adrift:
        found = twins.get(side.fingerprint, [])
        # Two features may well have a criterion in the same words.
        if (scope := _scope_of(side.id)) and scope in scopes:
            found = [each for each in found if each.id.startswith(scope)]
        if found:
            targets[side] = min(found, key=lambda each: _distance(side.id, each.id)).id
    return targets


def _with_revived(requirements: RequirementSet, names: Set[str]) -> RequirementSet:
    revived: dict[str, Requirement] = {}
    for each in requirements.set_aside if names else ():
        for form in (each, each.qualified()):
            if form.id in names and form.id not in requirements.by_id:
                revived.setdefault(form.id, form)
    if not revived:
        return requirements
    sections = defaultdict(list)
    for each in revived.values():
        sections[each.path].append(" ".join(each.text.split()))

    def is_covered(each: Requirement) -> bool:
        """A link on a heading answers for the statements under it, and watches their text."""
        ending = " ".join(each.text[-30:].split())
        return each.is_unstable and any(ending in text for text in sections.get(each.path, ()))

    known = revived.keys() | requirements.by_id.keys()
    everything = [
        *(
            changed(r, expects_code=False) if is_covered(r) else r
            for r in requirements.requirements
        ),
        *(changed(r, parents=tuple(p for p in r.parents if p in known)) for r in revived.values()),
    ]
    # A statement that has a link is no longer left out.
    settled = {(each.path, each.id) for each in revived.values()}
    problems = [p for p in requirements.problems if (p.path, p.requirement) not in settled]
    return replace(requirements, requirements=everything, problems=problems)


def _reworded(
    lost: Sequence[_Stored],
    settled: Set[_Stored],
    moved: dict[_Stored, str],
    requirements: RequirementSet,
) -> dict[_Stored, str]:
    """Each goes to the likeliest requirement that no other id has a claim on."""
    newcomers = set(moved.values())
    # An id that still exists has a claim on its requirement, unless another has moved there.
    claimed = newcomers | {side.id for side in settled}
    claimed |= {side.id for side in lost if side.id not in newcomers}
    free = _Free(r for r in requirements.requirements if r.is_unstable and r.id not in claimed)
    by_id = {side.id: target for side, target in moved.items()}
    targets = {}
    for side in lost:
        is_there = side.id in requirements.by_id
        if is_there and side.id not in newcomers:
            continue
        if side.id not in by_id:
            by_id[side.id] = free.take(side.id) or (side.id + _GONE if is_there else "")
        if by_id[side.id]:
            targets[side] = by_id[side.id]
    return targets


class _Free:
    """The requirements that may be a lost one in other words."""

    def __init__(self, requirements: Iterable[Requirement]) -> None:
        self._by_piece: dict[str, list[Requirement]] = defaultdict(list)
        self._by_scope: dict[str, list[Requirement]] = defaultdict(list)
        self._taken: set[str] = set()
        self._count = 0
        for each in requirements:
            self._count += 1
            self._by_scope[_scope_of(each.id)].append(each)
            for piece in _pieces(f"{each.title} {each.text[:300]}"):
                self._by_piece[piece].append(each)

    def take(self, name: str) -> str:
        """The id of the one that `name` most likely meant, or ""."""
        scope = _scope_of(name)
        bare = name.removeprefix(scope)
        if _POSITION.fullmatch(bare):
            found = self._nearest(name, scope)
        else:
            is_from_words = bare == "-".join(words_of(bare)) and not _SHORT_ID.fullmatch(bare)
            found = self._likeliest(bare, scope) if is_from_words else ""
        self._taken.add(found)
        return found

    def _nearest(self, name: str, scope: str) -> str:
        siblings = [
            each.id
            for each in self._by_scope.get(scope, ())
            if each.id not in self._taken
            and each.id.rpartition(".")[0] == name.rpartition(".")[0]
            and _distance(name, each.id) <= 2
        ]
        return min(siblings, key=lambda each: _distance(name, each), default="")

    def _likeliest(self, words: str, scope: str) -> str:
        scores: dict[str, float] = defaultdict(float)
        total = 0.0
        for piece in sorted(_pieces(words)):
            holders = self._by_piece.get(piece, ())
            # Short words and common ones say little.
            weight = len(piece.encode()[:5]) * math.log(1 + self._count / max(len(holders), 1))
            total += weight
            for each in holders:
                is_elsewhere = scope in self._by_scope and scope and each.scope != scope
                if each.id not in self._taken and not is_elsewhere:
                    scores[each.id] += weight
        best = max(scores, key=scores.__getitem__, default="")
        return best if best and scores[best] >= total * _LEAST_LIKENESS else ""


def _renamed(
    decision: Decision, targets: dict[_Stored, str], requirements: RequirementSet
) -> Decision:
    parent = targets.get(_Stored(decision.requirement, decision.text), decision.requirement)
    child = targets.get(_Stored(decision.child, decision.code), decision.child)
    # A marker says for itself which requirement it means.
    if decision.verdict == "watched" and not decision.child:
        cited = [each.id for each in requirements.cited_as(decision.requirement)]
        parent = parent if parent in cited else decision.requirement
    return changed(decision, requirement=parent, child=child)


def _pieces(text: str) -> set[str]:
    return set(_PIECE.findall(text.lower()))


def _scope_of(name: str) -> str:
    return name[: name.rfind("/") + 1]


def _distance(one: str, other: str) -> int:
    """Between two positions, with a chapter as a hundred places."""
    first, second = ([int(n) for n in re.findall(r"\d{1,9}", name)][::-1] for name in (one, other))
    pairs = enumerate(zip(first[:3], second, strict=False))
    return sum(abs(a - b) * 100**level for level, (a, b) in pairs)
