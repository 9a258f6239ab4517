"""Learns from the team's confirmations and rejections, with no training step.

How far a confirmed link says anything about others differs from project to project. So a small
model is fitted to each project's own links, every one predicted without itself, and it starts
from cautious weights that hold until there are enough links to overrule them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.ranking.arrays import Floats, Ints, best_columns, pick
from reqlens.ranking.corpus import POOLS, Pool
from reqlens.ranking.decided import Decided, Votes
from reqlens.ranking.neighbours import FAMILY, RELATIONS, around
from reqlens.ranking.newton import fit_order
from reqlens.ranking.shortlists import KEPT_SIGNALS

_EXTRA_CANDIDATES = 40
_ROWS_PER_BLOCK = 64
_MOST_TRAINING_REQUIREMENTS = 300
# Each signal's starting weight, and the L2 penalty that holds it there.
_PRIORS = {
    "base": (1.0, 30.0),
    "similar": (1.0, 1.0),
    "most_similar": (1.0, 1.0),
    "similar_family": (0.0, 2.0),
    "popular": (0.0, 3.0),
    "taken": (0.0, 3.0),
    "callers": (0.7, 2.0),
    "callees": (0.7, 2.0),
    "supers": (0.7, 2.0),
    "subs": (0.7, 2.0),
    "tests": (0.7, 2.0),
    "family": (1.0, 2.0),
    "rejected_similar": (-1.5, 5.0),
    "rejected_family": (-0.5, 5.0),
}
_STARTS, _PENALTIES = np.array([*_PRIORS.values(), *[(0.0, 100.0)] * len(KEPT_SIGNALS)]).T
_MOST_GROWTH = 4
_LEAST_UNFOUND = 0.2


@dataclass(frozen=True, eq=False)
class Scored:
    """One requirement's candidates in all pools. A member of -1 is an empty place."""

    members: Ints
    probabilities: Floats


@dataclass(frozen=True, eq=False)
class Habits:
    """What the team's links in one pool have shown. They are fitted at a refresh."""

    # For `_PRIORS`, and then for the kept signals, which are standardised by the next two.
    weights: Floats
    means: Floats
    deviations: Floats
    # How many more links the team confirms than the ranker expected.
    growth: float


def fit_habits(decided: Decided) -> list[Habits]:
    """By POOLS."""
    nothing = np.zeros(len(KEPT_SIGNALS), np.float32)
    fitted = [Habits(_STARTS.astype(np.float32), nothing, nothing + 1, 1)] * len(POOLS)
    for pool, span in decided.matches.shortlists.spans.items():
        rows = decided.rows_linked_in(pool)
        if not len(rows):
            continue
        signals = decided.matches.shortlists.signals[:, span].astype(np.float32)
        means, deviations = (
            signals.mean(axis=(0, 1), dtype=float),
            signals.std(axis=(0, 1), dtype=float) + 0.01,
        )
        rows = rows[:: len(rows) // _MOST_TRAINING_REQUIREMENTS + 1]
        block = _Block(decided, decided.votes(rows), pool)
        # A requirement with fifty links is not fifty independent examples.
        labels = block.labels / np.sqrt(np.maximum(block.labels.sum(axis=1, keepdims=True), 1))
        weights = fit_order(
            block.table(means, deviations), labels, block.members >= 0, _STARTS, _PENALTIES
        )
        # Fewer links than were expected say nothing: the team may just not have finished.
        growth = np.clip((block.links.sum() + 10) / (block.before.sum() + 10), 1, _MOST_GROWTH)
        fitted[POOLS.index(pool)] = Habits(weights, means, deviations, float(growth))
    return fitted


def improved(decided: Decided, habits: list[Habits], rows: Ints) -> Iterator[Scored]:
    """For each of these rows."""
    matches = decided.matches
    for start in range(0, len(rows), _ROWS_PER_BLOCK):
        some = rows[start : start + _ROWS_PER_BLOCK]
        members, probabilities = matches.shortlists.members[some], matches.probabilities[some]
        if decided.is_any:
            votes = decided.votes(some)
            blocks = [_Block(decided, votes, pool) for pool in matches.shortlists.spans]
            members = np.hstack([block.members for block in blocks], dtype=np.int32)
            probabilities = np.hstack(
                [each.after(habits[POOLS.index(each.pool)]) for each in blocks]
            )
        yield from map(Scored, members, probabilities)


class _Block:
    """Some requirements x their candidates in one pool, extra ones included."""

    def __init__(self, decided: Decided, votes: Votes, pool: Pool) -> None:
        checkpoint()
        self._decided, self._votes, self.pool = decided, votes, pool
        self._span = decided.matches.shortlists.spans[pool]
        listed = decided.matches.shortlists.members[votes.rows, self._span]
        probabilities = decided.matches.probabilities[votes.rows, self._span]
        in_pool = decided.columns_linked_in(pool)
        extra = self._extra_candidates(listed, in_pool)
        self.members = np.hstack([listed, extra])
        # An extra candidate starts where a poor one stands.
        floor = np.quantile(probabilities, 0.2, axis=1, keepdims=True)
        self.before = np.hstack([probabilities, floor * (extra >= 0)])
        self._columns = decided.column_of[self.members]
        self.labels = pick(votes.linked, self._columns)
        self.links = votes.linked[:, in_pool].sum(axis=1, keepdims=True)

    def after(self, habits: Habits) -> Floats:
        logits = self.table(habits.means, habits.deviations) @ habits.weights
        totals = self.before.sum(axis=1, keepdims=True) * habits.growth
        after = _with_total(np.where(self.members >= 0, logits, -np.inf), totals) * (
            1 - self.labels
        )
        # Each confirmed link is one fewer to be found.
        unfound = np.maximum(totals - self.links, totals * _LEAST_UNFOUND)
        return np.asarray(after * np.minimum(unfound / (after.sum(1, keepdims=True) + 1e-12), 1))

    def table(self, means: Floats, deviations: Floats) -> Floats:
        """Requirements x candidates x signals, in the order of `Habits.weights`."""
        table = np.zeros((*self.members.shape, len(_STARTS)), np.float32)
        names = list(_PRIORS)
        for name, values in self._signals():
            table[..., names.index(name)] = values
        kept = self._decided.matches.shortlists.signals[self._votes.rows, self._span]
        table[:, : kept.shape[1], len(names) :] = (kept.astype(np.float32) - means) / deviations
        return table

    def _signals(self) -> Iterator[tuple[str, Floats]]:
        decided, votes, columns = self._decided, self._votes, self._columns
        yield "base", np.log(self.before + 1e-12) - np.log1p(-np.minimum(self.before, 0.999))
        yield "similar", np.sqrt(pick(votes.mean_vote, columns))
        yield "most_similar", np.cbrt(pick(votes.sharp_vote, columns))
        others = decided.popularity[columns] - self.labels
        yield "popular", np.log1p(others)
        yield "taken", (others > 0).astype(np.float32)
        yield "rejected_similar", np.minimum(pick(votes.rejected_vote, columns), 1)
        if votes.linked.any():
            entries = around(decided.corpus.neighbours, np.maximum(self.members, 0))
            is_near = entries.reduce(np.maximum, entries.look_up(votes.linked, decided.column_of))
            yield from ((RELATIONS[each], is_near[..., each]) for each in range(FAMILY))
        if self.pool.granularity == "method":
            types = decided.column_of[decided.corpus.catalogue.facts["top"][self.members]]
            yield "family", (pick(votes.confirmed_in_type, types) - self.labels).clip(0, 1)
            yield "similar_family", np.sqrt(pick(votes.mean_vote, types))
            yield "rejected_family", pick(votes.rejected_in_type, types)

    def _extra_candidates(self, listed: Ints, in_pool: Ints) -> Ints:
        """Code that the first stage passed over, but that similar requirements are linked to."""
        decided = self._decided
        # A requirement's own links must not get in for being its own: it is tested on them.
        votes = self._votes.vote + (decided.popularity - self._votes.linked) * 0.01
        np.put_along_axis(votes, decided.column_of[listed], 0, axis=1)
        best = in_pool[best_columns(votes[:, in_pool], _EXTRA_CANDIDATES)]
        return np.where(pick(votes, best) > 0, decided.numbers[best], -1)


def _with_total(logits: Floats, totals: Floats) -> Floats:
    """Probabilities in this order, with these sums: finds the factor for the odds that does it."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=np.float64)
    totals = np.minimum(totals, (odds > 0).sum(axis=1, keepdims=True) / 2)
    odds *= totals / odds.sum(axis=1, keepdims=True)
    for _ in range(12):
        odds *= (totals + 1e-12) / ((odds / (1 + odds)).sum(axis=1, keepdims=True) + 1e-12)
    return np.asarray(odds / (1 + odds), np.float32)
