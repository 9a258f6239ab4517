"""Cheap scores for all code, from which each query's candidates are taken."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from reqlens.ranking.arrays import Floats, Ints
from reqlens.ranking.corpus import LEVELS, Corpus, Level, LevelName
from reqlens.ranking.queries import Queries
from reqlens.ranking.vectors import CodeVectors

# Keyword scores are mostly 0, so in a large codebase their deviation alone would inflate them.
_LEAST_SPREAD = {"keywords": 0.04, "meaning": 0.3}
_SHARES = {"keywords": 0.45, "meaning": 0.55}
_FAMILY_SHARE = 0.4
_SAMPLE = 4096


@dataclass
class Yardsticks:
    """Statistics of each query over the whole codebase.

    They are measured in a full pass. An edited file is then scored on its own against the same
    ones, which is what makes that step quick.
    """

    queries: int
    values: dict[str, Floats] = field(default_factory=dict)
    is_frozen: bool = False

    def part(self, rows: Ints) -> "Yardsticks":
        return Yardsticks(len(rows), {n: each[rows] for n, each in self.values.items()}, True)

    def take(self, name: str, rows: slice, measure: Callable[[], Floats]) -> Floats:
        """A column with one value for each of these queries."""
        values = self.values.setdefault(name, np.zeros((self.queries, 1), np.float32))
        if not self.is_frozen:
            values[rows, 0] = measure()
        return values[rows]


@dataclass(frozen=True)
class Scores:
    """Queries x the members of one level."""

    raw: dict[str, Floats]
    # The mean and the deviation of each raw score, as columns.
    spreads: dict[str, tuple[Floats, Floats]]
    # Keywords and meaning together, in deviations.
    fused: Floats


def score_everything(
    corpus: Corpus, vectors: CodeVectors, queries: Queries, rows: slice, sticks: Yardsticks
) -> dict[LevelName, Scores]:
    meanings = vectors.similarities(queries.meaning)
    scores = {}
    for name in LEVELS:
        level = corpus.levels[name]
        keywords = level.keyword_scores(queries.terms["keywords"])
        raw = {"keywords": keywords, "meaning": meanings[name]}
        spreads = {signal: _spread(signal, raw[signal], level, rows, sticks) for signal in raw}
        fused = np.zeros_like(raw["keywords"])
        for signal, (mean, deviation) in spreads.items():
            fused += (raw[signal] - mean) * (_SHARES[signal] / deviation)
        scores[name] = Scores(raw, spreads, fused)
    return scores


def with_family(level: Level, scores: dict[LevelName, Scores]) -> Floats:
    """A method's score with its type's, or a type's with that of its best method."""
    other, family = level.neighbours["family"]
    filled, own = level.with_family, scores[level.name].fused
    relatives = scores[other].fused.take(family.indices, axis=1)
    if len(filled) < family.nnz:
        relatives = np.maximum.reduceat(relatives, family.indptr[filled], axis=1)
    if len(filled) < len(level):
        relatives, found = own.copy(), relatives
        relatives[:, filled] = found
    relatives *= _FAMILY_SHARE
    relatives += (1 - _FAMILY_SHARE) * own
    return np.asarray(relatives)


def _spread(
    signal: str, table: Floats, level: Level, rows: slice, sticks: Yardsticks
) -> tuple[Floats, Floats]:
    members = level.members[not len(level.members[False])]
    sample = table[:, members[:: len(members) // _SAMPLE + 1]]
    if not sample.size:
        sample = np.zeros((len(table), 1), np.float32)
    name = f"{level.name} {signal}"
    mean = sticks.take(f"{name} mean", rows, lambda: sample.mean(axis=1))
    deviation = sticks.take(f"{name} deviation", rows, lambda: sample.std(axis=1))
    return mean, np.hypot(deviation, np.float32(_LEAST_SPREAD[signal]))
