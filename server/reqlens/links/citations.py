"""Says why a name cites no requirement."""

from collections.abc import Iterable
from functools import lru_cache

from reqlens.links.spelling import nearest_spelt
from reqlens.requirements.model import RequirementSet


class Speller:
    """Finds the id that was most likely meant, and remembers it: it is asked at every keystroke."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._by_folded = {each.casefold(): each for each in ids}
        # Of equally near ids the first wins, so the order must not depend on the files.
        self._choices = sorted(self._by_folded, reverse=True)
        self._found: dict[str, str | None] = {}

    def nearest(self, name: str) -> str | None:
        if name not in self._found:
            best = nearest_spelt(name.casefold(), self._choices, (len(name) + 1) // 2)
            self._found[name] = self._by_folded[self._choices[best[0]]] if best else None
        return self._found[name]


_speller = lru_cache(maxsize=4)(Speller)


class UnknownNames:
    """Explains the names that cite none of these requirements, or several."""

    def __init__(self, requirements: RequirementSet) -> None:
        self._requirements = requirements
        self._speller = _speller(tuple(requirements.by_id))

    def nearest_id(self, name: str) -> str | None:
        return None if self._requirements.is_ambiguous(name) else self._speller.nearest(name)

    def explain(self, name: str) -> str:
        if self._requirements.is_ambiguous(name):
            ids = [requirement.id for requirement in self._requirements.cited_as(name)]
            return f"{name} is ambiguous: write {' or '.join(ids[:4])}"
        nearest = self._speller.nearest(name)
        advice = f"; did you mean {nearest}?" if nearest else ""
        return f"no requirement has the id {name}{advice}"
