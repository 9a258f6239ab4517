"""The team's decisions as tables of requirements x the code that anything was decided on."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reqlens.code.ends import CodeEnd
from reqlens.ranking.arrays import (
    Floats,
    Ints,
    Sparse,
    as_matrix,
    best_columns,
    counts,
    scale_rows,
    with_data,
)
from reqlens.ranking.corpus import Corpus, Pool
from reqlens.ranking.matches import Matches
from reqlens.ranking.queries import WHOLE

# A requirement's id, and some code.
Pair = tuple[str, CodeEnd]

_SIMILAR_REQUIREMENTS = 8


@dataclass(frozen=True)
class Votes:
    """Some requirements x `Decided.numbers`, and a last column of zeros for all other code."""

    rows: Ints
    # Its own decisions. A link to a method is a link to its type too.
    linked: Floats
    confirmed_in_type: Floats
    rejected_in_type: Floats
    # Those of the most similar requirements, weighed by how alike they are: summed, averaged,
    # and summed with the cube of the likeness.
    vote: Floats
    mean_vote: Floats
    sharp_vote: Floats
    rejected_vote: Floats


class Decided:
    def __init__(
        self, corpus: Corpus, matches: Matches, confirmed: Iterable[Pair], rejected: Iterable[Pair]
    ) -> None:
        self.corpus, self.matches = corpus, matches
        confirmations, rejections = self.numbered(confirmed), self.numbered(rejected)
        rows, numbers = np.hstack([confirmations, rejections])
        self.is_any = len(rows) > 0
        self._rows_with_decisions = np.unique(rows)
        tops = corpus.catalogue.facts["top"][numbers]
        self.numbers = np.union1d(numbers, tops[tops >= 0])
        # By number. The last entry is for -1, which stands for no code.
        self.column_of = np.full(len(corpus) + 1, len(self.numbers), np.int32)
        self.column_of[self.numbers] = np.arange(len(self.numbers))
        self._confirmations, self._rejections = confirmations, rejections

    def numbered(self, pairs: Iterable[Pair]) -> Ints:
        """The rows of those that are ranked on both sides, and their numbers."""
        found = []
        for requirement, end in pairs:
            number = self.corpus.catalogue.number_of(end)
            if requirement in self.matches.row_of and number is not None:
                found.append((self.matches.row_of[requirement], number))
        table = np.array(found, np.int64).reshape(-1, 2).T
        facts = self.corpus.catalogue.facts.take(table[1])
        return table[:, facts["is_method"] | (facts["top"] == table[1])]

    def confirmed_for(self, row: int) -> set[int]:
        rows, numbers = self._confirmations
        return set(numbers[rows == row].tolist())

    @cached_property
    def popularity(self) -> Floats:
        """By column: how many requirements are linked to it."""
        return np.asarray(self._linked.sum(axis=0), np.float32)

    def columns_linked_in(self, pool: Pool) -> Ints:
        facts = self.corpus.catalogue.facts.take(self.numbers)
        is_in = (facts["is_method"] == (pool.granularity == "method")) & (
            facts["is_test"] == pool.is_test
        )
        return np.flatnonzero(is_in & (self.popularity[:-1] > 0))

    def rows_linked_in(self, pool: Pool) -> Ints:
        return np.flatnonzero(self._linked[:, self.columns_linked_in(pool)].sum(axis=1))

    def likeness(self, rows: Ints, others: Ints) -> Floats:
        """Of each requirement to each other: the mean of the cosines of terms and of meaning."""
        one, other = self.matches.queries.take(rows), self.matches.queries.take(others)
        by_terms = (one.terms(WHOLE) @ other.terms(WHOLE).T).toarray()
        by_meaning = one.own_parts @ other.own_parts.T
        return np.where(rows[:, None] == others, 0, (by_terms + by_meaning) / 2)

    def similar(self, rows: Ints) -> Sparse:
        """These x all requirements: how alike each is to the nearest ones with decisions."""
        others = self._rows_with_decisions
        likeness = self.likeness(rows, others)
        best = best_columns(likeness, _SIMILAR_REQUIREMENTS)
        values = np.take_along_axis(likeness, best, axis=1).clip(0, 1).astype(np.float32)
        return as_matrix(others[best], values, len(self.matches.ids))

    def votes(self, rows: Ints) -> Votes:
        similar, linked = self.similar(rows), self._linked
        confirmed_types = self._table(
            self._confirmations[:, ~self._are_methods(self._confirmations)]
        )
        tables = (
            linked[rows],
            (confirmed_types + self._of_types(self._confirmations))[rows],
            self._of_types(self._rejections)[rows],
            similar @ linked,
            scale_rows(similar, similar.sum(axis=1) + 0.2) @ linked,
            with_data(similar, similar.data**3) @ linked,
            similar @ self._table(self._rejections),
        )
        return Votes(rows, *(table.toarray() for table in tables))

    @cached_property
    def _linked(self) -> Sparse:
        return (self._table(self._confirmations) + self._of_types(self._confirmations)).sign()

    def _are_methods(self, pairs: Ints) -> np.ndarray:
        return np.asarray(self.corpus.catalogue.facts["is_method"][pairs[1]])

    def _of_types(self, pairs: Ints) -> Sparse:
        """How many of the methods among these each top-level type has."""
        rows, numbers = pairs[:, self._are_methods(pairs)]
        tops = self.corpus.catalogue.facts["top"][numbers]
        return self._table(np.array([rows, tops])[:, tops >= 0])

    def _table(self, pairs: Ints) -> Sparse:
        shape = (len(self.matches.ids), len(self.numbers) + 1)
        return counts(pairs[0], self.column_of[pairs[1]], shape)
