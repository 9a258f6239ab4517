"""The ranker's results as plain data. They name code, so they outlive a move of its lines."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TypeVar

from msgspec import Struct

from reqlens.code.ends import MethodEnd
from reqlens.links.ends import End, RequirementEnd, sort_key

# Right links are far rarer among methods than among types or requirements, and so is confidence.
_ODDS_NEEDED = {"method": 1, "type": 2.5, "requirement": 4.2}

Key = TypeVar("Key")


class Suggestion(Struct, frozen=True, array_like=True):
    # "" in the results of a search.
    requirement: str
    end: End
    # The probability that a developer would make this link.
    score: float
    reasons: tuple[str, ...] = ()

    def passes(self, cutoff: float) -> bool:
        levels: dict[type, str] = {MethodEnd: "method", RequirementEnd: "requirement"}
        return self.score >= cutoff_for(levels.get(type(self.end), "type"), cutoff)


def cutoff_for(level: str, cutoff: float) -> float:
    """The cut-off setting is the one for methods. The other levels' move with it."""
    odds = _ODDS_NEEDED[level]
    return odds * cutoff / (1 + (odds - 1) * cutoff)


@dataclass(frozen=True)
class Suggestions:
    items: Sequence[Suggestion] = ()

    @cached_property
    def by_end(self) -> dict[End, list[Suggestion]]:
        """Best first, here and below."""
        return _grouped(self.items, lambda each: each.end)

    @cached_property
    def by_requirement(self) -> dict[str, list[Suggestion]]:
        return _grouped(self.items, lambda each: each.requirement)

    def replacing(self, changed: Set[End], fresh: Iterable[Suggestion]) -> "Suggestions":
        """This runs at every keystroke, so the other ends' lists are reused."""
        by_end = self.by_end.copy()
        for end in changed:
            by_end.pop(end, None)
        by_end |= _grouped(fresh, lambda each: each.end)
        replaced = Suggestions([*chain.from_iterable(by_end.values())])
        vars(replaced)["by_end"] = by_end
        return replaced


def _grouped(
    items: Iterable[Suggestion], key: Callable[[Suggestion], Key]
) -> dict[Key, list[Suggestion]]:
    found: dict[Key, list[Suggestion]] = {}
    for each in sorted(items, key=lambda each: (-each.score, each.requirement, sort_key(each.end))):
        found.setdefault(key(each), []).append(each)
    return found
