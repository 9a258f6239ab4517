"""Suggests which requirements refine which, for each pair of neighbouring levels."""

from collections.abc import Sequence

from reqlens.engine.index import Index
from reqlens.engine.sources import Sources
from reqlens.ranking.suggestions import Suggestion, Suggestions
from reqlens.requirements.model import Requirement, RequirementSet
from reqlens.runtime.cache import key_for
from reqlens.runtime.workers import Progress


class ChildFinder:
    """Ranks a level again only when its words, or those above it, have changed."""

    def __init__(self) -> None:
        # By lower level: what was ranked, and the result.
        self._ranked: dict[str, tuple[bytes, list[Suggestion]]] = {}

    def suggest(self, sources: Sources, index: Index, progress: Progress) -> Suggestions:
        """Whatever people have decided: `features.levels` leaves those out."""
        requirements, cutoff = sources.requirements, sources.settings.suggestions.cutoff
        levels = requirements.levels
        names = sorted({lower for _, lower in levels.steps})
        for name in names:
            # All possible parents of a level compete at once.
            upper = _on({up for up, down in levels.steps if down == name}, requirements)
            lower = _on({name}, requirements)
            wording = [
                [(each.id, each.title, each.text) for each in side] for side in (upper, lower)
            ]
            key = key_for(repr((index.model, index.stamp, cutoff, wording)))
            if name not in self._ranked or self._ranked[name][0] != key:
                found = index.suggest_children(upper, lower, cutoff, 0, progress)
                self._ranked[name] = (key, found)
        self._ranked = {name: self._ranked[name] for name in names}
        return Suggestions([each for _, found in self._ranked.values() for each in found])


def _on(names: set[str], requirements: RequirementSet) -> Sequence[Requirement]:
    of = requirements.levels.of
    return [each for each in requirements.requirements if of.get(each.id) in names]
