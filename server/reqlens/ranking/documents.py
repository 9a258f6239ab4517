"""Declarations as rows of matrices: their terms, their traits and their vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from reqlens.base.cancellation import checkpoint
from reqlens.ranking.arrays import Flags, Floats, Ints, Sparse, stacked, with_data
from reqlens.ranking.counting import IN_NAME, count_of
from reqlens.ranking.file_terms import TRAITS, FileTerms
from reqlens.ranking.vectors import Vectors

# BM25's k1 and b. For methods b is below the usual 0.75: a requirement's code is more often long
# than short.
_SATURATION = 1.2
_METHOD_LENGTH_PENALTY, _TYPE_LENGTH_PENALTY = 0.3, 0.75
_KEYWORD_STEP = 1 / 255
_ROWS_PER_BLOCK = 10_000
_WIDE = 8000

_MEASURES = np.dtype(
    [
        # As in `FileTerms`.
        ("text_key", np.int64),
        ("version", np.uint32),
        ("entry_point", np.uint32),
        # What BM25 adds to a term's count before it divides by that.
        ("damping", np.float32),
        # The summed rarity of the terms in its name, plus 1.
        ("name_size", np.float32),
        ("traits", np.float16, len(TRAITS)),
    ],
    align=True,
)


@dataclass(frozen=True, eq=False)
class TermStatistics:
    """Of the whole workspace. They are measured at a refresh, and edits are weighed by them."""

    # By column: the mean of the term's inverse document frequency among methods and among types.
    rarity: Floats
    # How many distinct terms a method and a type have on average.
    usual_method_length: float
    usual_type_length: float

    @classmethod
    def of(cls, terms: Sparse, is_method: Flags, is_type: Flags) -> "TermStatistics":
        in_types = np.bincount(terms[np.flatnonzero(is_type)].indices, minlength=terms.shape[1])
        in_methods = -in_types
        for start in range(0, terms.nnz, 2**20):
            checkpoint()
            in_methods += np.bincount(terms.indices[start:][: 2**20], minlength=terms.shape[1])
        rarities, lengths = [], []
        for holders, members in ((in_methods, is_method.sum()), (in_types, is_type.sum())):
            # A spare column's term will have at least the one holder that brings it.
            holders[in_methods + in_types == 0] = 1
            rarities.append(np.log((members + 2) / (holders + 1)))
        for rows in (is_method, is_type):
            lengths.append(float((np.diff(terms.indptr)[rows].sum() + 1) / (rows.sum() + 1)))
        return cls(np.mean(rarities, axis=0, dtype=np.float32), *lengths)


@dataclass(frozen=True, eq=False)
class Documents:
    # As `counting` makes them.
    terms: Sparse
    measures: NDArray[np.void]
    # Terms x rows: BM25's term frequencies, in steps of `_KEYWORD_STEP`.
    postings: Sparse
    # They have no dimensions until the code is embedded.
    vectors: Vectors

    @classmethod
    def of(
        cls,
        files: Sequence[FileTerms],
        terms: Sparse,
        is_method: Flags,
        statistics: TermStatistics,
    ) -> "Documents":
        measures = np.zeros(terms.shape[0], _MEASURES)
        measures["text_key"] = np.frombuffer(b"".join(each.text_keys for each in files), np.int64)
        measures["version"] = np.frombuffer(b"".join(each.versions for each in files), np.uint32)
        entry_points = b"".join(each.entry_points for each in files)
        measures["entry_point"] = np.frombuffer(entry_points, np.uint32)
        traits = np.frombuffer(b"".join(each.traits for each in files), np.float32)
        measures["traits"] = traits.reshape(-1, len(TRAITS))
        lengths = np.diff(terms.indptr)
        measures["damping"] = np.where(
            is_method,
            damping(lengths / statistics.usual_method_length, _METHOD_LENGTH_PENALTY),
            damping(lengths / statistics.usual_type_length, _TYPE_LENGTH_PENALTY),
        )
        rarity = statistics.rarity
        # In blocks, since the floats in between would take more memory than the result.
        for start in range(0, len(measures), _ROWS_PER_BLOCK):
            checkpoint()
            block, part = terms[start : start + _ROWS_PER_BLOCK], measures[start:][:_ROWS_PER_BLOCK]
            part["name_size"] = with_data(block, block.data & IN_NAME > 0) @ rarity + 1
        unembedded = Vectors.of(np.zeros((len(measures), 0), np.int8))
        return cls(terms, measures, _postings(terms, measures["damping"]), unembedded)

    def __len__(self) -> int:
        return len(self.measures)

    @cached_property
    def unembedded(self) -> Ints:
        """The rows that are ranked and have no vector yet."""
        return np.flatnonzero(
            (self.vectors.inverse_lengths == 0) & (self.measures["text_key"] != 0)
        )

    def keyword_scores(self, queries: Sparse) -> Floats:
        """Queries x rows, for queries x terms."""
        weights = queries.data * np.float32(_KEYWORD_STEP)
        if len(self) < _WIDE and queries.shape[0] > 1:
            return np.asarray((with_data(queries, weights) @ self.postings).toarray())
        # Adding up whole rows takes a third of the time, but has a fixed cost for each query.
        scores = np.empty((queries.shape[0], len(self)), np.float32)
        for row, (start, end) in zip(scores, pairwise(queries.indptr), strict=True):
            row[:] = self.postings[queries.indices[start:end]].T @ weights[start:end]
        return scores


def gathered(*parts: tuple[Documents, Ints]) -> Documents:
    """The given rows of each, one after the other."""
    parts = tuple(part for part in parts if len(part[1])) or parts[:1]
    terms = stacked([each.terms[rows] for each, rows in parts])
    measures = np.concatenate([each.measures.take(rows) for each, rows in parts], dtype=_MEASURES)
    taken = [each.vectors.take(rows) for each, rows in parts]
    vectors = Vectors(
        np.concatenate([each.rows for each in taken]),
        np.concatenate([each.inverse_lengths for each in taken]),
    )
    return Documents(terms, measures, _postings(terms, measures["damping"]), vectors)


def damping(relative_lengths: Floats, penalty: float) -> Floats:
    """In BM25 a term that occurs n times counts n / (n + damping). Long texts are damped more."""
    return (_SATURATION * (1 - penalty + penalty * relative_lengths)).astype(np.float32)


def _postings(terms: Sparse, dampings: Floats) -> Sparse:
    steps = np.empty(terms.nnz, np.uint8)
    for start in range(0, len(dampings), _ROWS_PER_BLOCK):
        checkpoint()
        bounds = terms.indptr[start : start + _ROWS_PER_BLOCK + 1]
        entries = slice(bounds[0], bounds[-1])
        counts = count_of(terms.data[entries]).astype(np.float32)
        damped = counts + np.repeat(dampings[start:][:_ROWS_PER_BLOCK], np.diff(bounds))
        steps[entries] = np.ceil(counts / damped / _KEYWORD_STEP)
    return csr_array((steps, terms.indices, terms.indptr), terms.shape).T.tocsr()
