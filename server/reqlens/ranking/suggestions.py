"""The ranker's results as plain data. They name code, so they outlive a move of its lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from reqlens.java.codebase import Target


class Suggestion(Struct, frozen=True, array_like=True):
    # "" in the results of a search.
    requirement: str
    target: Target
    # The probability that a developer would make this link.
    score: float
    reasons: tuple[str, ...] = ()

    def passes(self, cutoff: float) -> bool:
        return self.score >= cutoff_for(self.target.is_method, cutoff)


def cutoff_for(is_method: bool, cutoff: float) -> float:
    """A type gathers the chances of all its methods, so it needs two and a half times the odds."""
    return cutoff if is_method else 2.5 * cutoff / (1 + 1.5 * cutoff)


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
