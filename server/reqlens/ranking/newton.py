"""Fits the weights under which right candidates stand out most among a query's others."""

import numpy as np

from reqlens.ranking.arrays import Flags, Floats

_MOST_STEPS = 12


def fit_order(table: Floats, labels: Floats, is_real: Flags, start: Floats, l2: Floats) -> Floats:
    """Newton's method on a softmax over each query's candidates.

    `table` is queries x candidates x signals, and `labels` says how much each link counts. Each
    weight is drawn towards its `start` by a quadratic penalty, scaled by its `l2`.
    """
    flat, mass = table.reshape(-1, len(start)), labels.sum(axis=1, keepdims=True)

    def loss_and_shares(weights: Floats) -> tuple[float, Floats]:
        logits = (flat @ weights.astype(np.float32)).reshape(labels.shape)
        logits = np.where(is_real, logits - logits.max(axis=1, keepdims=True), -60)
        odds = np.exp(logits)
        totals = odds.sum(axis=1, keepdims=True) + 1e-30
        penalty = (l2 * (weights - start) ** 2).sum() / 2
        return float(penalty - (labels * (logits - np.log(totals))).sum()), odds / totals

    weights = start
    loss, shares = loss_and_shares(weights)
    for _ in range(_MOST_STEPS if len(table) else 0):
        expected = (shares * mass).astype(np.float32)
        gradient = (expected - labels).ravel() @ flat + l2 * (weights - start)
        means = np.matmul(shares[:, None, :], table)[:, 0]
        curvature = flat.T @ (flat * expected.reshape(-1, 1)) - means.T @ (means * mass)
        step = np.linalg.solve(curvature + np.diag(l2), gradient)
        while (trial := loss_and_shares(weights - step))[0] > loss and np.abs(step).max() > 1e-3:
            step /= 2
        weights, (loss, shares) = weights - step, trial
        if np.abs(step).max() < 0.01:
            break
    return np.asarray(weights, np.float32)
