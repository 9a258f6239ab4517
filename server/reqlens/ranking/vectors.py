"""The encoder's vectors for the code, as ranking uses them.

They are held as 8-bit integers. That takes a quarter of the memory, and their products are exact:
a cosine is the same wherever a vector lies, so an updated index ranks just as a fresh one does.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import simsimd
from numpy.typing import NDArray

from reqlens.ranking.arrays import Floats, Ints

Bytes = NDArray[np.int8]


def quantised(vectors: Floats) -> Bytes:
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    return np.asarray(np.rint(vectors * (127 / largest)), np.int8)


def inverse_lengths(vectors: Bytes) -> Floats:
    squares = np.einsum("ij,ij->i", vectors, vectors, dtype=np.int32)
    return np.asarray(1 / np.sqrt(np.maximum(squares, 1)), np.float32)


def as_unit_vectors(vectors: Bytes) -> Floats:
    return np.asarray(vectors * inverse_lengths(vectors)[:, None])


def centre_of(vectors: Floats) -> Floats:
    """What they all share, which says nothing about any two. Of a few, little is taken for that."""
    return np.asarray(vectors.sum(axis=0) / (len(vectors) + 4))


def centred(vectors: Floats, share: float = 1) -> Floats:
    """Unit vectors again, without their centre or that share of it."""
    rest = vectors - share * centre_of(vectors)
    return np.asarray(rest / (np.linalg.norm(rest, axis=1, keepdims=True) + 1e-9))


def cosines(queries: Bytes, matrix: Bytes, its_inverse_lengths: Floats) -> Floats:
    products = _products(queries, matrix) * its_inverse_lengths
    return np.asarray(products * inverse_lengths(queries)[:, None])


@dataclass(frozen=True)
class CodeVectors:
    # Shared by all snapshots: rows are only ever added. Row 0 is all zeros.
    matrix: Bytes
    inverse_lengths: Floats
    # By level: each member's row, or 0 while it has not been embedded.
    rows: Mapping[str, Ints]
    # The mean and the deviation of the cosine of unrelated texts under this model.
    floor: float
    scale: float

    def similarities(self, queries: Floats) -> dict[str, Floats]:
        """Queries x members, in deviations above what unrelated texts have."""
        asked = quantised(queries)
        lengths = np.linalg.norm(queries, axis=1) * inverse_lengths(asked) / np.float32(self.scale)
        # For a few members it is quicker to fetch their rows than to go through all.
        is_few = 2 * sum(map(len, self.rows.values())) < len(self.matrix)
        everything = None if is_few else _products(asked, self.matrix)
        tables: dict[str, Floats] = {}
        for name, rows in self.rows.items():
            table = (
                _products(asked, self.matrix[rows])
                if everything is None
                else everything.take(rows, axis=1)
            )
            table *= self._inverse_lengths_by_level[name]
            table *= lengths[:, None]
            table -= self.floor / self.scale
            if not rows.all() and rows.any():
                table[:, rows == 0] = table[:, rows > 0].mean(axis=1, keepdims=True)
            tables[name] = table
        return tables

    def nearness(self, queries: Floats, level: str, members: Ints) -> Floats:
        """How near each query is to some members on average: its own row of them, or the one."""
        rows = self.rows[level][members]
        weights = self.inverse_lengths[rows] / np.maximum((rows > 0).sum(axis=1), 1)[:, None]
        means = np.einsum("qm,qmd->qd", weights.astype(np.float32), self.matrix[rows])
        return np.asarray(((queries * means).sum(axis=1) - self.floor) / self.scale, np.float32)

    @cached_property
    def _inverse_lengths_by_level(self) -> dict[str, Floats]:
        return {name: self.inverse_lengths[rows] for name, rows in self.rows.items()}


def _products(queries: Bytes, matrix: Bytes) -> Floats:
    products = np.zeros((len(queries), len(matrix)), np.float32)
    if products.size:
        simsimd.cdist(queries, matrix, metric="dot", out=products)
    return products
