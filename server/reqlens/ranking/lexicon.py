"""The terms of a workspace: how rare each one is, and which others it is like."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from os.path import commonprefix

import numpy as np
from scipy.sparse import csr_array

from reqlens.ranking.arrays import Embed, Floats, Ints, Sparse, best_columns
from reqlens.ranking.terms import stems

_MOST_LIKE_WORDS = 6
_LEAST_COSINE = 0.55
_SHORTEST_ABBREVIATION = 3
_WORDS_PER_BLOCK = 256


class Lexicon:
    """Gives each term a column. Terms are sorted, so columns do not depend on any order."""

    def __init__(self, words: Iterable[str]) -> None:
        distinct = sorted(set(words), key=lambda word: (len(word), word))
        terms = stems(distinct)
        self.terms = sorted(set(terms))
        self._by_term = {term: column for column, term in enumerate(self.terms)}
        self._by_word = dict(zip(distinct, map(self._by_term.__getitem__, terms), strict=True))
        shortest = {column: word for word, column in reversed(self._by_word.items())}
        # For each column, a real word that stands for it.
        self.words = [shortest[column] for column in range(len(self.terms))]
        # These are filled in once the code has been counted.
        self.rarity: Floats = np.ones(len(self.terms), np.float32)
        self.in_code = np.zeros(len(self.terms), np.bool_)
        # For each level, how many distinct terms a member has on average.
        self.usual_lengths: list[float] = []
        self._named: Ints = np.zeros(0, np.int64)
        self._named_vectors: Floats | None = None

    def __len__(self) -> int:
        return len(self.terms)

    def columns(self, words: Sequence[str]) -> Ints:
        """-1 for a word whose term is unknown."""
        columns = np.array([self._by_word.get(word, -1) for word in words], np.int64)
        unknown = np.flatnonzero(columns < 0).tolist()
        columns[unknown] = [self._by_term.get(t, -1) for t in stems([words[i] for i in unknown])]
        return columns

    def count(self, levels: Sequence[Sparse], named: Ints) -> None:
        """Learn from each level's term counts. `named` are the terms in names."""
        holders = [np.bincount(level.indices, minlength=len(self)) for level in levels]
        rarities = [
            np.log((level.shape[0] + 2) / (holding + 1))
            for level, holding in zip(levels, holders, strict=True)
        ]
        self.rarity = np.mean(rarities, axis=0, dtype=np.float32)
        self.in_code = np.sum(holders, axis=0) > 0
        self.usual_lengths = [(level.nnz + 1) / (level.shape[0] + 1) for level in levels]
        self._named = named

    def like(self, words: Sequence[str], embed: Embed) -> Sparse:
        """For each word, how much each term is like it: by meaning, or as its abbreviation."""
        likeness = [dict(self._spelt_alike(term)) for term in stems(words)]
        if len(self._named):
            if self._named_vectors is None:
                self._named_vectors = embed([self.words[column] for column in self._named])
            for start in range(0, len(words), _WORDS_PER_BLOCK):
                cosines = embed(words[start : start + _WORDS_PER_BLOCK]) @ self._named_vectors.T
                nearness = (cosines - _LEAST_COSINE) / (1 - _LEAST_COSINE)
                for row, best in enumerate(best_columns(nearness, _MOST_LIKE_WORDS)):
                    alike = likeness[start + row]
                    for index in best[nearness[row, best] > 0]:
                        column = int(self._named[index])
                        alike[column] = max(alike.get(column, 0), min(nearness[row, index], 1))
        starts = np.cumsum([0, *map(len, likeness)])
        columns = np.array([column for alike in likeness for column in alike], np.int32)
        values = np.array([value for alike in likeness for value in alike.values()], np.float32)
        return csr_array((values, columns, starts), shape=(len(words), len(self)))

    def _spelt_alike(self, term: str) -> Iterable[tuple[int, float]]:
        """`auth` is like `authent`, and Italian `registr` like `regist`."""
        for length in range(_SHORTEST_ABBREVIATION, len(term)):
            if (column := self._by_term.get(term[:length])) is not None:
                yield column, length / len(term) * (0.6 if length == 3 else 1)
        place = bisect_left(self.terms, term)
        for column in range(max(place - 3, 0), min(place + 4, len(self))):
            other = self.terms[column]
            shared = len(commonprefix([term, other]))
            if other == term or shared >= max(4, min(len(term), len(other)) - 2):
                yield column, shared / max(len(term), len(other))
