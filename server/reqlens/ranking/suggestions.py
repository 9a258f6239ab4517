"""The ranker's results as plain data. They name code, so they outlive a move of its lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from reqlens.java.codebase import Target

# Right links are far rarer among methods than among types or requirements, and so is confidence.
_ODDS_NEEDED = {"method": 1, "type": 2.5, "requirement": 4.2}


class Suggestion(Struct, frozen=True, array_like=True):
    # "" in the results of a search.
    requirement: str
    target: Target
    # The probability that a developer would make this link.
    score: float
    reasons: tuple[str, ...] = ()

    def passes(self, cutoff: float) -> bool:
        return self.score >= cutoff_for(self.target.level, cutoff)


def cutoff_for(level: str, cutoff: float) -> float:
    """The cut-off setting is the one for methods. The other levels' move with it."""
    odds = _ODDS_NEEDED[level]
    return odds * cutoff / (1 + (odds - 1) * cutoff)


@dataclass(frozen=True)
class Suggestions:
    items: Sequence[Suggestion] = ()

    @cached_property
    def by_target(self) -> dict[Target, list[Suggestion]]:
        """Best first, here and below."""
        found: dict[Target, list[Suggestion]] = {}
        for suggestion in self._best_first:
            found.setdefault(suggestion.target, []).append(suggestion)
        return found

    @cached_property
    def by_requirement(self) -> dict[str, list[Suggestion]]:
        found: dict[str, list[Suggestion]] = {}
        for suggestion in self._best_first:
            found.setdefault(suggestion.requirement, []).append(suggestion)
        return found

    @cached_property
    def _best_first(self) -> list[Suggestion]:
        return sorted(self.items, key=lambda each: (-each.score, each.requirement, each.target))
