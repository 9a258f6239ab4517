"""The ranker's results as plain data. They name code, so they outlive a move of its lines."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TypeVar

from msgspec import Struct

from reqlens.code.codebase import Target

# Right links are far rarer among methods than among types or requirements, and so is confidence.
_ODDS_NEEDED = {"method": 1, "type": 2.5, "requirement": 4.2}

Key = TypeVar("Key")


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
        return _grouped(self.items, lambda each: each.target)

    @cached_property
    def by_requirement(self) -> dict[str, list[Suggestion]]:
        return _grouped(self.items, lambda each: each.requirement)

    def replacing(self, changed: Set[Target], fresh: Iterable[Suggestion]) -> "Suggestions":
        """This runs at every keystroke, so the other targets' lists are reused."""
        by_target = self.by_target.copy()
        for target in changed:
            by_target.pop(target, None)
        by_target |= _grouped(fresh, lambda each: each.target)
        replaced = Suggestions([*chain.from_iterable(by_target.values())])
        vars(replaced)["by_target"] = by_target
        return replaced


def _grouped(
    items: Iterable[Suggestion], key: Callable[[Suggestion], Key]
) -> dict[Key, list[Suggestion]]:
    found: dict[Key, list[Suggestion]] = {}
    for each in sorted(items, key=lambda each: (-each.score, each.requirement, each.target)):
        found.setdefault(key(each), []).append(each)
    return found
