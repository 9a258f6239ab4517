"""Gives each term a column."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.base.overlay import overlaid
from reqlens.ranking.arrays import Ints
from reqlens.ranking.terms import stems

# For the terms that edits bring. Each key typed into a new word takes one.
_SPARE_COLUMNS = 16_384
_SHORTEST_ABBREVIATION = 3
_WORDS_PER_CHECKPOINT = 8192


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Its first terms are sorted, so their columns depend on no order. Later ones follow them."""

    terms: list[str]
    # For each column, a real word that stands for it.
    words: list[str]
    column_of: Mapping[str, int]
    sorted_count: int

    @classmethod
    def of(cls, words: Iterable[str]) -> "Vocabulary":
        shortest = _shortest_by_term(set(words))
        terms = sorted(shortest)
        return cls(terms, [shortest[term] for term in terms], _numbered(terms, 0), len(terms))

    @property
    def width(self) -> int:
        """Of a matrix of terms. It stays the same as terms are added."""
        return self.sorted_count + _SPARE_COLUMNS

    def columns(self, words: Iterable[str]) -> Ints:
        """-1 for a word whose term is unknown."""
        return np.array([self.column_of.get(term, -1) for term in stems(words)], np.int32)

    def extended(self, words: Sequence[str]) -> "Vocabulary":
        shortest = _shortest_by_term(set(words))
        new = sorted(term for term in shortest if term not in self.column_of)[
            : self.width - len(self.terms)
        ]
        if not new:
            return self
        examples = [shortest[term] for term in new]
        column_of = overlaid(self.column_of, _numbered(new, len(self.terms)))
        return Vocabulary(self.terms + new, self.words + examples, column_of, self.sorted_count)

    def spelt_alike(self, term: str) -> Iterator[tuple[int, float]]:
        """Columns, and how alike in 0..1: `auth` is like `authent`, and `registr` like `regist`."""
        for length in range(_SHORTEST_ABBREVIATION, len(term)):
            if (column := self.column_of.get(term[:length])) is not None:
                yield column, length / len(term) * (0.6 if length == _SHORTEST_ABBREVIATION else 1)
        place = bisect_left(self.terms, term, hi=self.sorted_count)
        for column in range(max(place - 3, 0), min(place + 4, self.sorted_count)):
            other = self.terms[column]
            if other[:4] == term[:4]:
                shared = len(commonprefix([term, other]))
                if shared >= max(4, min(len(term), len(other)) - 2):
                    yield column, shared / max(len(term), len(other))
        if term in self.column_of:
            yield self.column_of[term], 1


def _numbered(terms: list[str], first: int) -> dict[str, int]:
    return dict(zip(terms, range(first, first + len(terms)), strict=True))


def _shortest_by_term(words: set[str]) -> dict[str, str]:
    in_order = sorted(sorted(words), key=len)
    shortest: dict[str, str] = {}
    for start in range(0, len(in_order), _WORDS_PER_CHECKPOINT):
        checkpoint()
        some = in_order[start : start + _WORDS_PER_CHECKPOINT]
        for term, word in zip(stems(some), some, strict=True):
            shortest.setdefault(term, word)
    return shortest
