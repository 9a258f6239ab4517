"""The terms of a workspace: how rare each one is, and which others it is like."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os.path import commonprefix

import numpy as np
from scipy.sparse import csr_array

from reqlens.ranking.arrays import Embed, Flags, Floats, Ints, Sparse
from reqlens.ranking.terms import stems
from reqlens.ranking.vectors import Bytes, centre_of, cosines, inverse_lengths, quantised

_MOST_LIKE_WORDS = 6
_LEAST_COSINE = 0.35
_SHORTEST_ABBREVIATION = 3
_WORDS_PER_BLOCK = 256
_WORDS_PER_CHECKPOINT = 8192


@dataclass(eq=False)
class Lexicon:
    """Gives each term a column. Terms are sorted, so columns do not depend on any order."""

    terms: list[str]
    # For each column, a real word that stands for it.
    words: list[str]
    # Spares stemming the words that it was made from.
    by_word: dict[str, int]
    # These are filled in once the code has been counted.
    rarity: Floats
    in_code: Flags
    # The columns of the terms in names.
    named: Ints
    # For each level, how many distinct terms a member has on average.
    usual_lengths: list[float] = field(default_factory=list)
    # Once a query has needed them: the centre of the words of `named`, their vectors around it,
    # and the inverse lengths of those.
    meanings: tuple[Floats, Bytes, Floats] | None = None

    @classmethod
    def of(cls, words: Iterable[str], checkpoint: Callable[[], None] = lambda: None) -> "Lexicon":
        distinct, stemmed = sorted(sorted(set(words)), key=len), list[str]()
        for start in range(0, len(distinct), _WORDS_PER_CHECKPOINT):
            checkpoint()
            stemmed += stems(distinct[start : start + _WORDS_PER_CHECKPOINT])
        terms = sorted(set(stemmed))
        by_term = {term: column for column, term in enumerate(terms)}
        checkpoint()
        by_word = dict(zip(distinct, map(by_term.__getitem__, stemmed), strict=True))
        shortest = {column: word for word, column in reversed(by_word.items())}
        examples, size = [shortest[column] for column in range(len(terms))], len(terms)
        uncounted = np.ones(size, np.float32), np.zeros(size, np.bool_), np.zeros(0, np.int64)
        return cls(terms, examples, by_word, *uncounted)

    @cached_property
    def _by_term(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def __len__(self) -> int:
        return len(self.terms)

    def columns(self, words: Sequence[str]) -> Ints:
        """-1 for a word whose term is unknown."""
        columns = np.array([self.by_word.get(word, -1) for word in words], np.int64)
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
        self.named = named

    def like(self, words: Sequence[str], embed: Embed) -> Sparse:
        """For each word, how much each term is like it: by meaning, or as its abbreviation."""
        likeness = []
        for start in range(0, len(words), _WORDS_PER_BLOCK):
            block = words[start : start + _WORDS_PER_BLOCK]
            for term, meant in zip(stems(block), self._meant_alike(block, embed), strict=True):
                alike = dict(self._spelt_alike(term))
                likeness.append(alike | {n: max(alike.get(n, 0), meant[n]) for n in meant})
        starts = np.cumsum([0, *map(len, likeness)])
        columns = np.array([column for alike in likeness for column in alike], np.int32)
        values = np.array([value for alike in likeness for value in alike.values()], np.float32)
        return csr_array((values, columns, starts), shape=(len(words), len(self)))

    def _meant_alike(self, words: Sequence[str], embed: Embed) -> Iterator[dict[int, float]]:
        if self.meanings is None:
            vectors = embed([self.words[column] for column in self.named])
            around = quantised(vectors - centre_of(vectors))
            self.meanings = (centre_of(vectors), around, inverse_lengths(around))
        centre, named, lengths = self.meanings
        for row in cosines(quantised(embed(words) - centre), named, lengths):
            near = np.flatnonzero(row > _LEAST_COSINE)
            best = near[np.argsort(-row[near], kind="stable")[:_MOST_LIKE_WORDS]]
            nearness = np.minimum((row[best] - _LEAST_COSINE) / (1 - _LEAST_COSINE), 1)
            yield dict(zip(self.named[best].tolist(), nearness.tolist(), strict=True))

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
