"""The encoder's vectors, as ranking uses them.

They are held as 8-bit integers. That takes a quarter of the memory, and their products are exact:
a cosine is the same wherever a vector lies, and on any machine.
"""

from dataclasses import dataclass

import numpy as np
import simsimd
from numpy.typing import NDArray

from reqlens.ranking.arrays import Floats, Ints

Bytes = NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class Vectors:
    rows: Bytes
    # 0 for a row of zeros, which stands for a text that has no vector.
    inverse_lengths: Floats

    @classmethod
    def of(cls, rows: Bytes) -> "Vectors":
        squares = np.einsum("ij,ij->i", rows, rows, dtype=np.int32)
        return cls(rows, np.asarray((squares > 0) / np.sqrt(np.maximum(squares, 1)), np.float32))

    def take(self, rows: Ints) -> "Vectors":
        return Vectors(self.rows.take(rows, axis=0), self.inverse_lengths[rows])

    def units(self) -> Floats:
        return np.asarray(self.rows * self.inverse_lengths[:, None])

    def cosines(self, queries: "Vectors") -> Floats:
        """Queries x these vectors."""
        table = np.empty((len(queries.rows), len(self.rows)), np.float32)
        if table.size:
            simsimd.cdist(queries.rows, self.rows, metric="dot", out=table)
        table *= self.inverse_lengths
        table *= queries.inverse_lengths[:, None]
        return table


def centre_of(vectors: Floats) -> Floats:
    """What they all share, which says nothing about any two. Of a few, little is taken for that."""
    return np.asarray(vectors.sum(axis=0) / (len(vectors) + 4))


def normalised(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))


def centred(vectors: Floats) -> Floats:
    """Unit vectors again, without their centre."""
    return normalised(vectors - centre_of(vectors))
