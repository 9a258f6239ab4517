"""Learns from the team's confirmations and rejections, with no training step.

How far a confirmed link says anything about others differs from project to project. So a small
model is fitted to each project's own links, every one predicted without itself, and it starts
from cautious weights that hold until there are enough links to overrule them.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from reqlens.ranking.arrays import (
    Floats,
    Ints,
    Sparse,
    as_matrix,
    best_columns,
    look_up,
    scale_rows,
    with_data,
)
from reqlens.ranking.corpus import Corpus, LevelName
from reqlens.ranking.newton import fit_order
from reqlens.ranking.queries import Queries
from reqlens.ranking.shortlist import Pool, Shortlist
from reqlens.ranking.vectors import centred

# Requirements x members, for each level.
Tables = Mapping[LevelName, Sparse]

_SIMILAR_REQUIREMENTS = 8
_EXTRA_CANDIDATES = 40
_ROWS_PER_BLOCK = 512
_MOST_TRAINING_REQUIREMENTS = 300
# Each signal's starting weight, and how firmly it is held there.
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
_SIGNAL_PRIOR = (0.0, 100.0)
_MOST_GROWTH = 4
_LEAST_UNFOUND = 0.2


@dataclass(frozen=True)
class Scored:
    """Requirements x candidates. A member of -1 is an empty place."""

    members: Ints
    probabilities: Floats


class Feedback:
    def __init__(
        self,
        corpus: Corpus,
        queries: Queries,
        confirmed: Tables,
        rejected: Tables,
        checkpoint: Callable[[], None],
    ) -> None:
        self._checkpoint = checkpoint
        self._corpus, self._confirmed, self._rejected = corpus, confirmed, rejected
        decided = sum(each.sum(axis=1) for each in (*confirmed.values(), *rejected.values()))
        # Requirements x requirements: how alike each is to the nearest ones with decisions.
        self.similar = _similar_requirements(queries, np.flatnonzero(decided))

    def improve(self, pool: Pool, shortlist: Shortlist, probabilities: Floats) -> Scored:
        if not self.similar.nnz and not any(each.nnz for each in self._decisions):
            return Scored(shortlist.members, probabilities)
        members = np.hstack([shortlist.members, self._extra_candidates(pool, shortlist.members)])
        extra = ((0, 0), (0, members.shape[1] - probabilities.shape[1]))
        floor = np.quantile(probabilities, 0.2, axis=1, keepdims=True)
        before = np.hstack([probabilities, np.repeat(floor, extra[1][1], axis=1)]) * (members >= 0)
        odds = np.log(before + 1e-12) - np.log1p(-np.minimum(before, 0.999))
        signals = {"base": odds}
        for name, values in self._signals(pool.level, members):
            self._checkpoint()
            signals[name] = values
        for name, values in shortlist.signals.items():
            wide = values.astype(np.float32)
            signals[name] = np.pad((wide - wide.mean()) / (wide.std() + 0.01), extra)
        table = np.stack(list(signals.values()), axis=-1, dtype=np.float32)
        priors = np.array([_PRIORS.get(name, _SIGNAL_PRIOR) for name in signals])
        self._checkpoint()
        labels = look_up(self._linked(pool.level), members).clip(0, 1)
        logits = np.where(members >= 0, table @ _fit(table, labels, members >= 0, priors), -np.inf)
        totals, links = before.sum(axis=1, keepdims=True), self._link_counts(pool)
        # A team that confirms more links than were expected gets more suggestions. Fewer says
        # nothing: they may just not have finished.
        growth = (links.sum() + 10) / (totals[links > 0].sum() + 10)
        totals *= np.clip(growth, 1, _MOST_GROWTH)
        self._checkpoint()
        after = _with_total(logits, totals) * (1 - labels)
        # Each confirmed link is one fewer to be found.
        unfound = np.maximum(totals - links, totals * _LEAST_UNFOUND)
        return Scored(
            members, after * np.minimum(unfound / (after.sum(1, keepdims=True) + 1e-12), 1)
        )

    @property
    def _decisions(self) -> list[Sparse]:
        return [*self._confirmed.values(), *self._rejected.values()]

    def _linked(self, level: LevelName) -> Sparse:
        """A link to a method is a link to its type too."""
        if level == "method":
            return self._confirmed[level]
        return (
            self._confirmed[level] + self._to_family("method", self._confirmed["method"])
        ).sign()

    def _link_counts(self, pool: Pool) -> Floats:
        in_pool = self._corpus.levels[pool.level].is_test == pool.is_test
        return np.asarray(self._linked(pool.level) @ in_pool.astype(np.float32))[:, None]

    def _to_family(self, level: LevelName, table: Sparse) -> Sparse:
        return table @ self._corpus.levels[level].neighbours["family"][1]

    def _extra_candidates(self, pool: Pool, members: Ints) -> Ints:
        """Code that the first stage passed over, but that similar requirements are linked to."""
        linked, level = self._linked(pool.level), self._corpus.levels[pool.level]
        columns = np.unique(linked.indices)
        columns = columns[level.is_test[columns] == pool.is_test]
        linked = linked[:, columns]
        listed = as_matrix(members, np.ones(members.shape, np.float32), len(level))[:, columns]
        popularity = linked.sum(axis=0)
        extras = []
        for start in range(0, len(members), _ROWS_PER_BLOCK):
            rows = slice(start, start + _ROWS_PER_BLOCK)
            # A requirement's own links must not get in for being its own: it is tested on them.
            votes = (self.similar[rows] @ linked).toarray()
            votes += (popularity - linked[rows].toarray()) * 0.01
            votes[listed[rows].toarray() > 0] = 0
            best = best_columns(votes, _EXTRA_CANDIDATES)
            extras.append(np.where(np.take_along_axis(votes, best, axis=1) > 0, columns[best], -1))
        return np.concatenate(extras)

    def _signals(self, name: LevelName, members: Ints) -> Iterator[tuple[str, Floats]]:
        level, linked = self._corpus.levels[name], self._linked(name)
        own = look_up(linked, members)
        votes = scale_rows(self.similar, self.similar.sum(axis=1) + 0.2)
        yield "similar", np.sqrt(look_up(votes @ linked, members))
        sharp = with_data(self.similar, self.similar.data**3)
        yield "most_similar", np.cbrt(look_up(sharp @ linked, members))
        others = linked.sum(axis=0)[members] - own
        yield "popular", np.log1p(np.maximum(others, 0))
        yield "taken", (others > 0).astype(np.float32)
        yield "rejected_similar", look_up(self.similar @ self._rejected[name], members).clip(0, 1)
        for relation, (other, matrix) in level.neighbours.items():
            if other == name:
                yield relation, look_up(linked @ matrix.T, members).clip(0, 1)
        if name == "method":
            owners = np.where(members >= 0, self._owners[members], -1)
            in_type = self._confirmed["type"] + self._to_family(name, linked)
            yield "family", (look_up(in_type, owners) - own).clip(0, 1)
            yield "similar_family", np.sqrt(look_up(votes @ self._linked("type"), owners))
            yield "rejected_family", look_up(self._to_family(name, self._rejected[name]), owners)

    @property
    def _owners(self) -> Ints:
        family = self._corpus.levels["method"].neighbours["family"][1]
        return np.asarray(family @ np.arange(1, family.shape[1] + 1), np.int64) - 1


def _similar_requirements(queries: Queries, known: Ints) -> Sparse:
    count, terms = len(queries), queries.terms["whole"]
    if not len(known):
        return csr_array((count, count), dtype=np.float32)
    meanings, blocks = centred(queries.whole), []
    for start in range(0, count, _ROWS_PER_BLOCK):
        rows = np.arange(start, min(start + _ROWS_PER_BLOCK, count))
        likeness = (
            (terms[rows] @ terms[known].T).toarray() + meanings[rows] @ meanings[known].T
        ) / 2
        likeness[rows[:, None] == known] = 0
        best = best_columns(likeness, _SIMILAR_REQUIREMENTS)
        values = np.take_along_axis(likeness, best, axis=1).clip(0, 1).astype(np.float32)
        blocks.append(as_matrix(known[best], values, count))
    return vstack(blocks, format="csr")


def _fit(table: Floats, labels: Floats, is_real: np.ndarray, priors: Floats) -> Floats:
    start, firmness = priors.T
    rows = np.flatnonzero(labels.any(axis=1))
    rows = rows[:: len(rows) // _MOST_TRAINING_REQUIREMENTS + 1]
    # A requirement with fifty links is not fifty independent lessons.
    lessons = labels[rows] / np.sqrt(labels[rows].sum(axis=1, keepdims=True))
    return fit_order(table[rows], lessons, is_real[rows], start, firmness)


def _with_total(logits: Floats, totals: Floats) -> Floats:
    """Probabilities in this order, with these sums."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True), dtype=np.float64)
    totals = np.minimum(totals, (odds > 0).sum(axis=1, keepdims=True) / 2)
    scale = totals / odds.sum(axis=1, keepdims=True)
    for _ in range(12):
        scale *= (totals + 1e-12) / (
            (scale * odds / (1 + scale * odds)).sum(1, keepdims=True) + 1e-12
        )
    return np.asarray(scale * odds / (1 + scale * odds), np.float32)
