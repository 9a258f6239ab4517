"""Cheap scores by keywords and by meaning, from which each query's candidates are taken."""

from dataclasses import dataclass

import numpy as np

from reqlens.ranking.arrays import Floats, Ints, pick
from reqlens.ranking.corpus import GRANULARITIES, Corpus, Members, Pool
from reqlens.ranking.documents import Documents
from reqlens.ranking.queries import Queries

MEASURES = ("keywords", "meaning")

# Keyword scores are mostly 0, so in a large codebase their deviation alone would inflate them.
_LEAST_DEVIATIONS = np.array([0.04, 0.3], np.float32)
_SHARES = np.array([0.45, 0.55], np.float32)
_FAMILY_SHARE = 0.4
_SAMPLE = 4096


@dataclass(frozen=True)
class Scores:
    """Queries x declarations."""

    # One table for each of MEASURES.
    raw: tuple[Floats, Floats]
    # Queries x granularities x (mean, deviation) x measures, over the whole workspace.
    spreads: Floats
    # Both measures together, in deviations above the mean.
    fused: Floats
    # By number: its column. None if the tables hold all declarations.
    columns: Ints | None = None

    def at(self, table: Floats, members: Ints) -> Floats:
        return pick(table, self.columns_of(members))

    def with_family(self, members: Members) -> Floats:
        """A method's score with its type's, or a type's with that of its best method."""
        scores = self.fused.take(self.columns_of(members.relatives), axis=1)
        if len(members.relatives) > len(members.numbers):
            scores = np.maximum.reduceat(scores, members.starts, axis=1)
        scores *= _FAMILY_SHARE
        scores += (1 - _FAMILY_SHARE) * self.fused.take(self.columns_of(members.numbers), axis=1)
        return scores

    def columns_of(self, numbers: Ints) -> Ints:
        return numbers if self.columns is None else self.columns[numbers]


def score_all(corpus: Corpus, queries: Queries) -> Scores:
    keywords, meaning = _measured(corpus, corpus.base, queries)
    # Code that came and went since the refresh has a number, and no row of its own.
    if len(corpus.patch) or len(corpus) > len(corpus.base):
        tables = zip((keywords, meaning), _measured(corpus, corpus.patch, queries), strict=True)
        keywords, meaning = (np.hstack(each).take(corpus.rows, axis=1) for each in tables)
    spreads = np.zeros((len(queries), len(GRANULARITIES), 2, len(MEASURES)), np.float32)
    types = []
    for index, granularity in enumerate(GRANULARITIES):
        production, tests = (
            corpus.pools[Pool(granularity, each)].numbers for each in (False, True)
        )
        numbers = production if len(production) else tests
        sample = numbers[:: len(numbers) // _SAMPLE + 1]
        if len(sample):
            values = np.stack([keywords.take(sample, axis=1), meaning.take(sample, axis=1)], axis=1)
            spreads[:, index, 0] = means = values.mean(axis=2)
            values -= means[..., None]
            spreads[:, index, 1] = np.sqrt(np.square(values, out=values).mean(axis=2))
        types = [production, tests]
    spreads[:, :, 1] = np.hypot(spreads[:, :, 1], _LEAST_DEVIATIONS)
    fused = _fused(keywords, meaning, spreads, np.concatenate(types))
    return Scores((keywords, meaning), spreads, fused)


def score_some(corpus: Corpus, queries: Queries, spreads: Floats, numbers: Ints) -> Scores:
    """Only these declarations, against the spreads of an earlier `score_all`."""
    documents, rows = corpus.only(numbers)
    keywords, meaning = _measured(corpus, documents, queries)
    columns = np.zeros(len(corpus), np.int32)
    columns[numbers] = rows
    types = rows[~corpus.catalogue.facts["is_method"][numbers]]
    return Scores((keywords, meaning), spreads, _fused(keywords, meaning, spreads, types), columns)


def _measured(corpus: Corpus, documents: Documents, queries: Queries) -> tuple[Floats, Floats]:
    """BM25, and the cosine in deviations above that of unrelated texts."""
    directions, lengths = queries.meanings
    meaning = documents.vectors.cosines(directions)
    meaning *= lengths / corpus.similarity_scale
    meaning -= corpus.similarity_floor / corpus.similarity_scale
    if len(missing := documents.unembedded):
        # While the first embedding is under way, code with no vector yet counts as usual.
        embedded = np.flatnonzero(documents.vectors.inverse_lengths)
        meaning[:, missing] = meaning[:, embedded].sum(axis=1, keepdims=True) / max(
            len(embedded), 1
        )
    return documents.keyword_scores(queries.keywords), meaning


def _fused(keywords: Floats, meaning: Floats, spreads: Floats, types: Ints) -> Floats:
    """The sum of share * (score - mean) / deviation. `types` are the columns of types."""
    factors = _SHARES / spreads[:, :, 1]
    offsets = (factors * spreads[:, :, 0]).sum(axis=2, keepdims=True)

    def weighed(granularity: int, keywords: Floats, meaning: Floats) -> Floats:
        total = keywords * factors[:, granularity, :1]
        total += meaning * factors[:, granularity, 1:]
        total -= offsets[:, granularity]
        return total

    fused = weighed(0, keywords, meaning)
    fused[:, types] = weighed(1, keywords.take(types, axis=1), meaning.take(types, axis=1))
    return fused
