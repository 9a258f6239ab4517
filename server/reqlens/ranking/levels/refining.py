"""For each higher requirement, the probability that each lower one refines it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.special import expit, logsumexp

from reqlens.base.cancellation import checkpoint
from reqlens.links.ends import RequirementEnd
from reqlens.ranking.arrays import (
    Floats,
    Ints,
    Sparse,
    as_matrix,
    best_columns,
    pick,
)
from reqlens.ranking.levels.comparing import Comparison, Encoders
from reqlens.ranking.queries import Question
from reqlens.ranking.suggestions import Suggestion, cutoff_for
from reqlens.ranking.weights import Formula
from reqlens.requirements.model import Requirement

_DEPTH = 200
_CLOSE_MEANING = 0.3
_BLOCK_SCORES = 1_000_000
# How much each measure counts in the score that picks the candidates.
_SHARES = {
    "enhanced": 0.25,
    "covered": 0.2,
    "covering": 0.2,
    "phrases": 0.2,
    "titles": 0.05,
    "meaning": 0.65,
}
# Scores a deviation apart differ by this much in their logarithm of odds.
_SHARPNESS = 1.5


@dataclass(frozen=True)
class Pairs:
    """Higher requirements x their candidates among the lower ones."""

    members: Ints
    signals: dict[str, Floats]


def suggest_children(
    upper: Sequence[Requirement],
    lower: Sequence[Requirement],
    encoders: Encoders,
    formula: Formula,
    cutoff: float,
    most: int = 0,
) -> list[Suggestion]:
    """For each of `upper`, best first: all that pass the cut-off, filled up to `most`."""
    if not upper or not lower:
        return []
    questions = [[Question(each.title, each.text) for each in side] for side in (upper, lower)]
    comparison = Comparison(questions[0], questions[1], encoders)
    pairs = pair_up(comparison)
    probabilities = expit(formula(pairs.signals))
    least = cutoff_for("requirement", cutoff)
    found = []
    for row, parent in enumerate(upper):
        columns = np.flatnonzero(probabilities[row] >= least).tolist()
        reasons = {column: tuple(_reasons(comparison, pairs, row, column)) for column in columns}
        # Two leftovers are each other's best match, and that alone is no evidence.
        # Such a pair stays just under the cut-off, and so ahead of the weaker ones.
        probabilities[row, [column for column in columns if not reasons[column]]] = 0.99 * least
        passing = int((probabilities[row] >= least).sum())
        for column in np.argsort(-probabilities[row], kind="stable")[: max(passing, most)]:
            member, score = pairs.members[row, column], float(probabilities[row, column])
            child = RequirementEnd(lower[member].id)
            found.append(Suggestion(parent.id, child, score, reasons.get(column, ())))
    return found


def pair_up(comparison: Comparison) -> Pairs:
    """A link should be the best for both of its sides, so each score is judged from both."""
    height, width = comparison.shape
    step = _BLOCK_SCORES // width + 1
    # What is usual, from rows all over the higher level.
    sample = _fused(comparison.measures(slice(None, None, height // step + 1)))
    centre, spread = sample.mean(), sample.std() + 0.02
    members, blocks = [], []
    # For each lower one: the logarithm of the sum of its odds, and its best score.
    totals, best = np.full((2, width), -np.inf, np.float32)
    for start in range(0, height, step):
        checkpoint("Ranking", start, height)
        measures = comparison.measures(slice(start, start + step))
        fused = (_fused(measures) - centre) * (_SHARPNESS / spread)
        kept = {
            "meaning": measures["meaning"],
            "fused": fused,
            "row_share": fused - logsumexp(fused, axis=1, keepdims=True),
        }
        members.append(best_columns(fused, _DEPTH))
        blocks.append({n: pick(each, members[-1]) for n, each in kept.items()})
        totals = np.logaddexp(totals, logsumexp(fused, axis=0))
        best = np.maximum(best, fused.max(axis=0))
    columns = np.concatenate(members)
    signals = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    signals |= {
        "row_rank": np.log1p(np.arange(columns.shape[1], dtype=np.float32)),
        "column_share": signals["fused"] - totals[columns],
        "column_behind": signals["fused"] - best[columns],
        "fan_out": np.log(np.array([width / height], np.float32)).clip(-1, 2),
    }
    # Specifications are written topic by topic, so neighbours tend to have neighbours as parents.
    # The share in its row is no signal itself: it would hold down a parent with many children.
    both_shares = np.exp((signals.pop("row_share") + signals["column_share"]) / 2)
    shares = as_matrix(columns, both_shares, width)
    nearby = (
        _neighbours(height, (0.5, 0.3, 0.2))
        @ shares
        @ _neighbours(width, (0.3, 0.3, 0.2, 0.2, 0.1))
    )
    nearby.sum_duplicates()
    rows = np.repeat(np.arange(height), columns.shape[1])
    signals["nearby"] = np.log(nearby[rows, columns.ravel()].reshape(columns.shape) + 0.02)
    return Pairs(columns, {n: np.broadcast_to(each, columns.shape) for n, each in signals.items()})


def _neighbours(size: int, weights: Sequence[float]) -> Sparse:
    """Ties each requirement to those one, two and more places before and after it."""
    after: Sparse = csr_array((size, size), dtype=np.float32)
    for distance, weight in enumerate(weights[: size - 1], 1):
        after += weight * eye_array(size, k=distance, dtype=np.float32)
    return after + after.T


def _reasons(comparison: Comparison, pairs: Pairs, row: int, column: int) -> Iterator[str]:
    if words := comparison.shared_words(row, pairs.members[row, column]):
        yield "matches " + ", ".join(words[:5])
    if pairs.signals["meaning"][row, column] >= _CLOSE_MEANING:
        yield "close in meaning"


def _fused(measures: dict[str, Floats]) -> Floats:
    return np.asarray(sum(share * measures[name] for name, share in _SHARES.items()), np.float32)
