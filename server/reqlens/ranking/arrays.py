"""Array types, and sums and maxima over the sparse rows of chosen candidates."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = Any
# Texts to unit vectors.
Embed: TypeAlias = Callable[[Sequence[str]], Floats]

_WIDE = 8000


def counts(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Sparse:
    """How often each pair occurs. A pair with a negative member is left out."""
    rows, columns = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    kept = (rows >= 0) & (columns >= 0)
    places = (rows[kept], columns[kept])
    return csr_array((np.ones(len(places[0]), np.float32), places), shape=shape)


def counts_by_row(rows: Sequence[Sequence[int] | Ints], width: int) -> Sparse:
    """How often each column is listed in each row."""
    if not rows:
        return csr_array((0, width), dtype=np.float32)
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    return counts(owners, np.concatenate(rows), (len(rows), width))


def with_data(matrix: Sparse, data: ArrayLike) -> Sparse:
    return csr_array(
        (np.asarray(data, np.float32), matrix.indices, matrix.indptr), shape=matrix.shape
    )


def scale_rows(matrix: Sparse, divisors: Floats) -> Sparse:
    matrix = matrix.tocsr()
    matrix.sort_indices()
    divisors = np.repeat(np.maximum(divisors, 1e-9), np.diff(matrix.indptr))
    return with_data(matrix, matrix.data / divisors)


def unit_rows(matrix: Sparse) -> Sparse:
    return scale_rows(matrix, np.sqrt(with_data(matrix, matrix.data**2).sum(axis=1)))


def dense_product(left: Sparse, right: Sparse) -> Floats:
    if right.shape[1] < _WIDE:
        return np.asarray((left @ right).toarray())
    # Adding up whole rows takes a third of the time, but has a fixed cost for each row of `left`.
    product = np.empty((left.shape[0], right.shape[1]), np.float32)
    for row, (start, end) in zip(product, pairwise(left.indptr), strict=True):
        row[:] = right[left.indices[start:end]].T @ left.data[start:end]
    return product


def row_columns(matrix: Sparse, row: int) -> Ints:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])


def row_values(matrix: Sparse, row: int) -> dict[int, float]:
    entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return dict(zip(matrix.indices[entries].tolist(), matrix.data[entries].tolist(), strict=True))


def as_matrix(members: Ints, values: Floats, width: int) -> Sparse:
    """Queries x candidates as queries x all members."""
    starts = np.arange(len(members) + 1) * members.shape[1]
    matrix = csr_array((values.ravel(), members.ravel(), starts), (len(members), width), copy=True)
    matrix.sort_indices()
    return matrix


def look_up(table: Sparse, members: Ints) -> Floats:
    """The reverse of `as_matrix`. A member of -1 gets 0."""
    if not table.nnz:
        return np.zeros(members.shape, np.float32)
    rows = np.repeat(np.arange(len(members)), members.shape[1])
    table = table.tocsr()
    table.sum_duplicates()
    values = table[rows, np.maximum(members, 0).ravel()].reshape(members.shape)
    return np.asarray(values * (members >= 0), np.float32)


def best_columns(scores: Floats, most: int) -> Ints:
    """Each row's highest columns, best first. Ties go to the first column, on any machine."""
    most = min(most, scores.shape[1])
    best = np.empty((len(scores), most), np.int64)
    if most:
        for row, line, bar in zip(best, scores, np.partition(scores, -most)[:, -most], strict=True):
            columns = np.flatnonzero(line >= bar)
            row[:] = columns[np.argsort(-line[columns], kind="stable")[:most]]
    return best


def log_total(logits: Floats) -> Floats:
    """The logarithm of each row's sum of exponentials."""
    top = logits.max(axis=1)
    return np.asarray(top + np.log(np.exp(logits - top[:, None]).sum(axis=1)))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


class Entries:
    """The entries in the rows of a sparse matrix that belong to each query's candidates."""

    def __init__(self, matrix: Sparse, candidates: Ints) -> None:
        firsts = matrix.indptr[candidates.ravel()]
        self.sizes: Ints = matrix.indptr[candidates + 1] - firsts.reshape(candidates.shape)
        sizes = self.sizes.ravel()
        # For each entry its candidate, counted through all queries.
        self._owners = np.repeat(np.arange(len(sizes)), sizes)
        self._places = (
            np.arange(len(self._owners)) + (firsts - sizes.cumsum() + sizes)[self._owners]
        )
        self._matrix = matrix
        self.columns: Ints = matrix.indices[self._places]

    @property
    def queries(self) -> Ints:
        return np.asarray(self._owners // self.sizes.shape[1])

    @property
    def values(self) -> Ints:
        return np.asarray(self._matrix.data[self._places])

    def keep(self, chosen: Flags) -> None:
        """Drop the other entries. `sizes` still counts them."""
        kept = np.flatnonzero(chosen)
        self._owners, self._places = self._owners[kept], self._places[kept]
        self.columns = self.columns[kept]

    def look_up(self, table: Floats | Sparse, first_row: int = 0) -> Floats:
        """For each entry, the table's value for its query and its column."""
        if not len(self.columns):
            return np.zeros(0, np.float32)
        return np.asarray(table[self.queries + first_row, self.columns])

    def sum(self, values: Floats) -> Floats:
        """One value for each candidate, 0 where it has no entry."""
        sums = np.bincount(self._owners, values, self.sizes.size)
        return sums.astype(np.float32).reshape(self.sizes.shape)

    def max(self, values: Floats) -> Floats:
        result = np.zeros(self.sizes.size, np.float32)
        firsts = np.flatnonzero(np.diff(self._owners, prepend=-1))
        result[self._owners[firsts]] = np.maximum.reduceat(values, firsts)
        return result.reshape(self.sizes.shape)
