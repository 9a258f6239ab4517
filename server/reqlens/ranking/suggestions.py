"""The ranker's results as plain data. They name code, so they outlive a move of its lines."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from reqlens.code.ends import TypeEnd
from reqlens.links.ends import End, RequirementEnd, sort_key

# Right links are far rarer among methods than among types or requirements, and so is confidence.
_ODDS_NEEDED = {"method": 1, "type": 2, "requirement": 3}
_KINDS: dict[type, str] = {TypeEnd: "type", RequirementEnd: "requirement"}
# From these scores a place is right more often than wrong, though developers would tag fewer.
# Any but a requirement's best needs more, since it is often a sibling of the right one.
_LIKELY, _LIKELY_IF_BEST = 0.5, 0.25


class Suggestion(Struct, frozen=True, array_like=True, gc=False):
    # "" in the results of a search.
    requirement: str
    end: End
    # The probability that a developer would make this link.
    score: float
    reasons: tuple[str, ...] = ()
    # Whether no place has a higher score for this requirement.
    is_best: bool = False

    @property
    def is_likely(self) -> bool:
        return self.score >= (_LIKELY_IF_BEST if self.is_best else _LIKELY)

    def passes(self, cutoff: float) -> bool:
        return self.score >= cutoff_for(_KINDS.get(type(self.end), "method"), cutoff)


def cutoff_for(kind: str, cutoff: float) -> float:
    """The setting is the cut-off for methods. The others need its odds times a factor."""
    odds = _ODDS_NEEDED[kind]
    return odds * cutoff / (1 + (odds - 1) * cutoff)


@dataclass(frozen=True)
class Suggestions:
    """Each list has the best first, and none is empty."""

    by_requirement: Mapping[str, list[Suggestion]] = field(default_factory=dict)
    by_end: Mapping[End, list[Suggestion]] = field(default_factory=dict)

    @classmethod
    def of(cls, suggestions: Iterable[Suggestion]) -> "Suggestions":
        by_requirement: dict[str, list[Suggestion]] = {}
        for each in suggestions:
            by_requirement.setdefault(each.requirement, []).append(each)
        return cls().replacing(by_requirement)

    @property
    def items(self) -> list[Suggestion]:
        return [each for found in self.by_requirement.values() for each in found]

    def replacing(self, new: Mapping[str, list[Suggestion]]) -> "Suggestions":
        """With these requirements' suggestions. All other lists stay the very same objects."""
        by_requirement, by_end = dict(self.by_requirement), dict(self.by_end)
        # By end and by requirement. None for one that is gone.
        touched: dict[End, dict[str, Suggestion | None]] = {}
        for requirement, found in new.items():
            old = {each.end: each for each in by_requirement.pop(requirement, ())}
            for each in found:
                if old.pop(each.end, None) is not each:
                    touched.setdefault(each.end, {})[requirement] = each
            for end in old:
                touched.setdefault(end, {})[requirement] = None
            if found:
                by_requirement[requirement] = sorted(found, key=_best_first)
        for end, changes in touched.items():
            found = [each for each in by_end.pop(end, ()) if each.requirement not in changes]
            found += filter(None, changes.values())
            if found:
                by_end[end] = sorted(found, key=_best_first)
        return Suggestions(by_requirement, by_end)


def _best_first(suggestion: Suggestion) -> tuple[float, str, tuple[str, str]]:
    return -suggestion.score, suggestion.requirement, sort_key(suggestion.end)
