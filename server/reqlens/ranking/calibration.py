"""From an order to probabilities: each candidate's standing, and whether anything fits at all."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from reqlens.base.cancellation import checkpoint
from reqlens.ranking.arrays import Floats, best_columns, pick
from reqlens.ranking.corpus import GRANULARITIES, POOLS, Corpus, Granularity, Pool
from reqlens.ranking.queries import Queries
from reqlens.ranking.shortlists import KEPT_SIGNALS, Shortlists
from reqlens.ranking.signals import Signals
from reqlens.ranking.weights import Weights

# The fit saw no smaller pools than these, and must not be carried beyond them.
_SMALLEST = {"method": 100, "type": 12}
# The share of code that is no candidate.
_NO_SHARE = 1e-4
# So many of the most similar requirements have a say in whether one has an answer.
SIMILAR = 5
_EVIDENCE = ("first.keywords", "first.meaning", "fields.name_has_like", "fields.all_whole_covered")
_EVIDENCE_COLUMNS = [KEPT_SIGNALS.index(name) for name in _EVIDENCE]


@dataclass(frozen=True)
class Rivals:
    """All requirements, against which one is judged. A search has none."""

    queries: Queries
    shortlists: Shortlists
    hubness: Floats
    # Of the signals for an answer, at the last refresh. None to measure them now.
    medians: Mapping[str, float] | None = None


@dataclass(frozen=True)
class Calibrator:
    """For some queries and their shortlists."""

    corpus: Corpus
    queries: Queries
    shortlists: Shortlists
    rivals: Rivals | None = None

    def probabilities(self, weights: Weights, pools: tuple[Pool, ...] | None = None) -> Floats:
        """That the query has an answer here, times that the candidate is one. 0 outside `pools`."""
        has_rivals = self.rivals is not None and self.queries.statistics.count > 1
        formulas = weights.calibration if has_rivals else weights.calibration_alone
        has_answer = weights.has_answer if has_rivals else weights.has_answer_alone
        answered = expit(has_answer(self.answer_signals()))[:, None]
        probabilities = np.zeros_like(self.shortlists.shares)
        for pool, span in self.shortlists.spans.items():
            if pools is None or pool in pools:
                logits = formulas[pool.granularity](self.signals(pool))
                probabilities[:, span] = answered * expit(logits)
        return probabilities

    def signals(self, pool: Pool) -> Signals:
        """Each broadcasts to queries x the pool's candidates."""
        checkpoint()
        signals = dict(self._standing(pool))
        if self.rivals:
            signals.update(self._against(self.rivals, pool))
        return signals

    def answer_signals(self) -> Signals:
        """One value a query. All but the `rivals` are absolute, so that they can say "no match"."""
        signals = {f"query.{name}": values for name, values in self.queries.traits.items()}
        size = self._size(Pool("method", False))
        signals["query.codebase_size"] = np.full(len(self.queries), size)
        for each in GRANULARITIES:
            signals.update((f"{each}.{name}", values) for name, values in self._evidence(each))
        if self.rivals:
            signals["rivals.typical"] = self._compared["more_typical"]
            for name, values in self._compared.items():
                signals[f"rivals.{name}"] = values - self.medians[name]
        return signals

    @cached_property
    def medians(self) -> dict[str, float]:
        if self.rivals and self.rivals.medians:
            return dict(self.rivals.medians)
        return {name: float(np.median(values)) for name, values in self._compared.items()}

    @cached_property
    def _compared(self) -> Signals:
        """Another product's requirement is unlike the rest, or like others that fit as badly."""
        assert self.rivals
        queries, others = self.queries, self.rivals.queries
        # The first is itself. With so few that all are near, all get the same values instead.
        first = 1 if len(others) > SIMILAR + 1 else 0
        similar = queries.nearest_among(others, SIMILAR + 1)[:, first:]
        usual = others.whole @ self.corpus.usual_vectors[0] / self.corpus.similarity_scale
        # Medians, so that one requirement that is not built yet drags no other down.
        return queries.traits | {
            "more_typical": queries.whole @ queries.statistics.centres[0],
            "similar.known_words": np.median(others.traits["known_words"][similar], axis=1),
            "similar.usual": np.median(usual[similar], axis=1),
        }

    def _evidence(self, granularity: Granularity) -> Iterator[tuple[str, Floats]]:
        """What the best three candidates have going for them. In a small project one has it all."""
        corpus, shortlists, whole = self.corpus, self.shortlists, self.queries.whole
        spans = shortlists.spans
        # Where this granularity has no code, the other speaks for it.
        pools = (Pool(granularity, False), Pool(granularity, True), *spans)
        span = next(spans[pool] for pool in pools if pool in spans)
        best = best_columns(shortlists.logits[:, span], 3) + span.start
        evidence = pick(shortlists.signals, best)[..., _EVIDENCE_COLUMNS].astype(np.float32)
        for index, name in enumerate(_EVIDENCE):
            yield name, evidence[..., index].mean(axis=1)
            yield f"top.{name}", evidence[:, 0, index]
        yield "top.share", pick(shortlists.shares, best)[:, 0]
        # The first stage leaves out what the queries share, though that tells if they belong here.
        documents, rows = corpus.documents(pick(shortlists.members, best))
        lengths = documents.vectors.inverse_lengths[rows]
        cosines = np.einsum("qd,qmd,qm->q", whole, documents.vectors.rows[rows], lengths)
        to_best = cosines / np.maximum((lengths > 0).sum(axis=1, dtype=np.float32), 1)
        to_usual = whole @ corpus.usual_vectors[GRANULARITIES.index(granularity)]
        yield "whole.best", (to_best - corpus.similarity_floor) / corpus.similarity_scale
        yield "whole.usual", (to_usual - corpus.similarity_floor) / corpus.similarity_scale

    def _standing(self, pool: Pool) -> Iterator[tuple[str, Floats]]:
        span = self.shortlists.spans[pool]
        shares = self.shortlists.shares[:, span]
        log_shares = np.log(shares + _NO_SHARE)
        yield "standing.share", log_shares
        yield "standing.top", log_shares.max(axis=1, keepdims=True)
        yield "standing.entropy", -(shares * log_shares).sum(axis=1, keepdims=True)
        yield "standing.size", np.array(self._size(pool))
        yield "standing.is_test", np.array(np.float32(pool.is_test))
        for name in ("length", "has_title"):
            yield f"standing.query_{name}", self.queries.traits[name][:, None]

    def _against(self, rivals: Rivals, pool: Pool) -> Iterator[tuple[str, Floats]]:
        """Code that suits another requirement better, or suits them all, is a weaker match."""
        span = self.shortlists.spans[pool]
        members, shares = self.shortlists.members[:, span], self.shortlists.shares[:, span]
        their_members = rivals.shortlists.members[:, span]
        is_contested = self.corpus.catalogue.flags(members.ravel()).take(their_members)
        contested, claims = (
            their_members[is_contested],
            rivals.shortlists.shares[:, span][is_contested],
        )
        totals, best = np.zeros((2, len(self.corpus)), np.float32)
        np.add.at(totals, contested, claims)
        np.maximum.at(best, contested, claims)
        count = self.queries.statistics.count
        yield "rivals.portion", np.log((shares + _NO_SHARE) / (totals[members] + _NO_SHARE))
        yield "rivals.behind", np.log((shares + _NO_SHARE) / (best[members] + _NO_SHARE))
        yield "rivals.others", np.log(np.maximum(totals[members] - shares, 0) / count + _NO_SHARE)
        yield "rivals.appeal", rivals.hubness[members] / (count + 4)

    def _size(self, pool: Pool) -> np.float32:
        size = self.corpus.pool_sizes[POOLS.index(pool)]
        return np.float32(np.log1p(max(size, _SMALLEST[pool.granularity])))
