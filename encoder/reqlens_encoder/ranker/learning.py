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
class SignalTable:
    """Queries x candidates, all from one set."""

    signals: Mapping[str, Floats]
    labels: Flags
    rows: Flags
    # What all chosen rows weigh together.
    weight: float


def learn_order(tables: Sequence[SignalTable], l2: Mapping[str, float]) -> Formula:
    """Which of a query's candidates are linked: a softmax over them, with weights held near 0."""
    stack = _Stack(tables, list(l2))
    # A query's weight is shared out equally among its links.
    shares = stack.labels / stack.labels.sum(axis=1, keepdims=True) * stack.weights[:, None]
    prior = np.zeros(len(l2))
    weights = fit_order(stack.values, shares, stack.is_real, prior, np.array([*l2.values()]))
    return stack.formula(weights, 0)


def learn_probability(tables: Sequence[SignalTable], l2: Mapping[str, float]) -> Formula:
    """How likely each candidate is linked: a logistic regression on the signals that `l2` names."""
    stack = _Stack(tables, list(l2))
    # The library has one penalty for all weights. Dividing a signal by sqrt(l2) takes a weight
    # sqrt(l2) times as large, whose square is then penalised l2 times as much.
    scales = 1 / np.sqrt(np.array(list(l2.values()), np.float32))
    weights = np.broadcast_to(stack.weights[:, None], stack.labels.shape)[stack.is_real]
    model = LogisticRegression(solver="newton-cholesky", tol=1e-6)
    model.fit(stack.values[stack.is_real] * scales, stack.labels[stack.is_real], weights)
    return stack.formula(model.coef_[0] * scales, float(model.intercept_[0]))


class _Stack:
    """The chosen rows of all tables, padded to one width, with standardised signals."""

    def __init__(self, tables: Sequence[SignalTable], inputs: Sequence[str]) -> None:
        tables = [table for table in tables if table.rows.any()]
        sizes = [int(table.rows.sum()) for table in tables]
        shape = (sum(sizes), max(table.labels.shape[1] for table in tables))
        self.values = np.zeros((*shape, len(inputs)), np.float32)
        self.labels = np.zeros(shape, np.float32)
        self.is_real = np.zeros(shape, np.bool_)
        for table, end, size in zip(tables, np.cumsum(sizes), sizes, strict=True):
            place = (slice(end - size, end), slice(table.labels.shape[1]))
            signals = [np.broadcast_to(table.signals[name], table.labels.shape) for name in inputs]
            self.values[place] = np.stack([each[table.rows] for each in signals], axis=-1)
            self.labels[place] = table.labels[table.rows]
            self.is_real[place] = True
        per_row = [each.weight / max(n, _LEAST_ROWS) for each, n in zip(tables, sizes, strict=True)]
        self.weights = np.repeat(per_row, sizes).astype(np.float32)
        self.weights /= self.weights.sum()
        step = self.is_real.size // 100_000 + 1
        sample = self.values[::step][self.is_real[::step]].astype(np.float64)
        self._inputs = inputs
        self._mean = sample.mean(0)
        # The addend keeps a signal that hardly varies from being blown up.
        self._deviation = sample.std(0) + 0.02
        self.values -= self._mean.astype(np.float32)
        self.values /= self._deviation.astype(np.float32)

    def formula(self, weights: Floats, bias: float) -> Formula:
        """For signals as they come, not standardised."""
        plain = (weights / self._deviation).round(_DIGITS)
        by_name = dict(zip(self._inputs, plain.tolist(), strict=True))
        return Formula(by_name, round(bias - float(plain @ self._mean), _DIGITS))
