"""The encoder's vectors for the code, as ranking uses them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from reqlens.ranking.arrays import Floats, Ints
from reqlens.ranking.corpus import LevelName

GRID = 1024


def on_grid(vectors: Floats) -> Floats:
    """Round unit vectors to multiples of 1/1024.

    Products of such numbers add up exactly in 32 bits, in any order. So a cosine is the same
    wherever a vector lies in memory, and an updated index ranks just as a fresh one does.
    """
    return np.asarray(np.rint(vectors * GRID) / GRID, np.float32)


@dataclass(frozen=True)
class CodeVectors:
    # Shared by all snapshots: rows are only ever added. Row 0 is all zeros.
    matrix: Floats
    # For each member of a level its row, or 0 while it has not been embedded.
    rows: Mapping[LevelName, Ints]
    # The mean and the deviation of the cosine of unrelated texts under this model.
    floor: float
    scale: float

    def similarities(self, queries: Floats) -> dict[LevelName, Floats]:
        """Queries x members, in deviations above what unrelated texts have."""
        used = sum(map(len, self.rows.values()))
        cosines: dict[LevelName, Floats]
        if used * 2 < len(self.matrix):
            cosines = {name: queries @ self.matrix[rows].T for name, rows in self.rows.items()}
        else:
            everything = queries @ self.matrix.T
            cosines = {name: everything.take(rows, axis=1) for name, rows in self.rows.items()}
        for name, table in cosines.items():
            missing = self.rows[name] == 0
            if missing.any() and not missing.all():
                table[:, missing] = table[:, ~missing].mean(axis=1, keepdims=True)
            table -= self.floor
            table /= self.scale
        return cosines

    def similarities_of(self, level: LevelName, members: Ints, queries: Floats) -> Floats:
        """Members x queries, on the same scale."""
        return (self.matrix[self.rows[level][members]] @ queries.T - self.floor) / self.scale
