"""Fits one formula to tables of signals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from reqlens.ranking.arrays import Flags, Floats
from reqlens.ranking.newton import fit_order
from reqlens.ranking.weights import Formula

_DIGITS = 4
# So that a set with six requirements does not weigh as much as one with sixty.
_LEAST_ROWS = 25


@dataclass(frozen=True)
class Lesson:
    """Queries x candidates, all from one set."""

    signals: Mapping[str, Floats]
    labels: Flags
    rows: Flags
    # What all chosen rows weigh together.
    weight: float


def learn_order(lessons: Sequence[Lesson], inputs: Sequence[str], firmness: float) -> Formula:
    """Which of a query's candidates are linked. `firmness` holds every weight near 0."""
    table = _Table(lessons, inputs)
    shares = table.labels / table.labels.sum(axis=1, keepdims=True) * table.weights[:, None]
    start = np.zeros(len(inputs))
    return table.formula(fit_order(table.values, shares, table.is_real, start, start + firmness), 0)


def learn_chance(lessons: Sequence[Lesson], firmness: Mapping[str, float]) -> Formula:
    """How likely each candidate is linked, from the signals that `firmness` names."""
    table = _Table(lessons, list(firmness))
    # The library holds all weights equally, which scaling a signal makes up for.
    scales = 1 / np.sqrt(np.array(list(firmness.values()), np.float32))
    weights = np.broadcast_to(table.weights[:, None], table.labels.shape)[table.is_real]
    model = LogisticRegression(solver="newton-cholesky", tol=1e-6)
    model.fit(table.values[table.is_real] * scales, table.labels[table.is_real], weights)
    return table.formula(model.coef_[0] * scales, float(model.intercept_[0]))


class _Table:
    """The chosen rows of all lessons, padded to one width, with standardised signals."""

    def __init__(self, lessons: Sequence[Lesson], inputs: Sequence[str]) -> None:
        lessons = [lesson for lesson in lessons if lesson.rows.any()]
        sizes = [int(lesson.rows.sum()) for lesson in lessons]
        shape = (sum(sizes), max(lesson.labels.shape[1] for lesson in lessons))
        self.values = np.zeros((*shape, len(inputs)), np.float32)
        self.labels, self.is_real = np.zeros(shape, np.float32), np.zeros(shape, np.bool_)
        for lesson, end, size in zip(lessons, np.cumsum(sizes), sizes, strict=True):
            place = (slice(end - size, end), slice(lesson.labels.shape[1]))
            self.values[place] = np.stack([lesson.signals[n][lesson.rows] for n in inputs], axis=-1)
            self.labels[place], self.is_real[place] = lesson.labels[lesson.rows], True
        per_row = [
            each.weight / max(n, _LEAST_ROWS) for each, n in zip(lessons, sizes, strict=True)
        ]
        self.weights = np.repeat(per_row, sizes).astype(np.float32)
        self.weights /= self.weights.sum()
        step = self.is_real.size // 100_000 + 1
        sample = self.values[::step][self.is_real[::step]].astype(np.float64)
        self._inputs, self._mean, self._deviation = inputs, sample.mean(0), sample.std(0) + 0.02
        self.values -= self._mean.astype(np.float32)
        self.values /= self._deviation.astype(np.float32)

    def formula(self, weights: Floats, bias: float) -> Formula:
        """For signals as they come, not standardised."""
        plain = (weights / self._deviation).round(_DIGITS)
        by_name = dict(zip(self._inputs, plain.tolist(), strict=True))
        return Formula(by_name, round(bias - float(plain @ self._mean), _DIGITS))
