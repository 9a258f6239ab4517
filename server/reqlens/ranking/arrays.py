"""Array types, and sums and maxima over the sparse rows of chosen candidates."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = Any
# Texts to unit vectors.
Embed: TypeAlias = Callable[[Sequence[str]], Floats]

# Nothing holds requirements x methods: a block has at most this many scores.
_BLOCK_SCORES = 1_300_000
_MOST_BLOCK_ROWS = 64


def blocks(height: int, width: int) -> Iterator[slice]:
    """The rows of a table, a few at a time."""
    step = min(_BLOCK_SCORES // (width + 1) + 1, _MOST_BLOCK_ROWS)
    return (slice(start, start + step) for start in range(0, height, step))


def counts(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Sparse:
    """How often each pair occurs. A pair with a negative member is left out."""
    rows, columns = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    kept = (rows >= 0) & (columns >= 0)
    places = (rows[kept], columns[kept])
    return csr_array((np.ones(len(places[0]), np.float32), places), shape=shape)


def from_rows(columns: Sequence[Ints], values: Sequence[Floats], width: int) -> Sparse:
    """From each row's columns, in ascending order, and their values."""
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    if not columns:
        return csr_array((0, width), dtype=np.float32)
    return csr_array(
        (np.concatenate(values), np.concatenate(columns), starts), (len(columns), width)
    )


def stacked(parts: list[Sparse]) -> Sparse:
    """Empties `parts`, so that their memory can be used again."""
    whole = vstack(parts, format="csr") if len(parts) > 1 else parts[0]
    parts.clear()
    return whole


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


def row_columns(matrix: Sparse, row: int) -> Ints:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])


def row_values(matrix: Sparse, row: int) -> dict[int, float]:
    entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return dict(zip(matrix.indices[entries].tolist(), matrix.data[entries].tolist(), strict=True))


def as_matrix(columns: Ints, values: Floats, width: int) -> Sparse:
    """Queries x candidates as queries x all that could be one."""
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    matrix = csr_array((values.ravel(), columns.ravel(), starts), (len(columns), width), copy=True)
    matrix.sort_indices()
    return matrix


def pick(table: NDArray[Any], columns: Ints) -> NDArray[Any]:
    """For each row of the table, its values in that row's columns."""
    return np.asarray(table[np.arange(len(table))[:, None], columns])


def best_columns(scores: Floats, most: int) -> Ints:
    """Each row's highest columns, best first. Ties go to the first column, on any machine."""
    height, width = scores.shape
    most = min(most, width)
    if width <= 4 * most or not most:
        return np.argsort(-scores, axis=1, kind="stable")[:, :most]
    # Each group's highest is a score of the row, so the `most`-th of those is a safe bar.
    groups = scores[:, : width - width % (4 * most)].reshape(height, -1, 4 * most).max(axis=1)
    bars = np.partition(groups, -most)[:, -most]
    best = np.empty((height, most), np.int64)
    for row, line, bar in zip(best, scores, bars, strict=True):
        columns = np.flatnonzero(line >= bar)
        row[:] = columns[np.argsort(-line[columns], kind="stable")[:most]]
    return best


class Entries:
    """The entries in some rows of a sparse matrix. `rows` is queries x candidates, or more."""

    def __init__(self, matrix: Sparse, rows: Ints) -> None:
        chosen = matrix[rows.ravel()]
        self.columns: Ints = chosen.indices
        self.values: NDArray[Any] = chosen.data
        # Where the entries of each row begin, and then their count.
        self._starts = chosen.indptr
        self.sizes: Ints = (self._starts[1:] - self._starts[:-1]).reshape(rows.shape)

    def by_query(self) -> Iterator[Ints]:
        """The columns of each query's entries."""
        bounds = self._starts[:: self.sizes[0].size].tolist()
        return (self.columns[start:end] for start, end in pairwise(bounds))

    def look_up(self, table: NDArray[Any], columns: Ints | None = None) -> NDArray[Any]:
        """For each entry its value in a table of queries, whose `columns` may be other ones."""
        found = [
            row.take(wanted if columns is None else columns.take(wanted))
            for row, wanted in zip(table, self.by_query(), strict=True)
        ]
        return np.concatenate(found)

    def keep(self, places: Ints) -> None:
        """Drop the other entries. `sizes` still counts them."""
        self.columns, self.values = self.columns[places], self.values[places]
        self._starts = np.searchsorted(places, self._starts)

    def reduce(self, operation: np.ufunc, values: Floats) -> Floats:
        """One result for each row, 0 where it has no entry. The last axis of `values` counts."""
        filled = np.flatnonzero(self._starts[1:] > self._starts[:-1])
        result = np.zeros((*values.shape[:-1], self.sizes.size), np.float32)
        result[..., filled] = operation.reduceat(values, self._starts[filled], axis=-1)
        return result.reshape(*values.shape[:-1], *self.sizes.shape)
