"""Each query's candidates, and their order."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np
from scipy.special import softmax

from reqlens.base.cancellation import checkpoint
from reqlens.ranking.arrays import Floats, Ints, best_columns, blocks
from reqlens.ranking.corpus import POOLS, Corpus, Pool
from reqlens.ranking.queries import Queries
from reqlens.ranking.retrieval import score_all
from reqlens.ranking.signals import Signals, signals_of
from reqlens.ranking.weights import Formula

# What calibration and feedback still need of the signals.
KEPT_SIGNALS = (
    "first.keywords", "first.keywords_z", "first.meaning", "first.meaning_z",
    "fields.name_has_like", "fields.all_whole_covered",
    "graph.family_best", "graph.callers_best", "graph.callees_best",
    "graph.callers_count", "graph.callees_count", "traits.size", "traits.is_private",
)  # fmt: skip
# The logit of a declaration that is gone.
GONE = -60.0

# Edited code is looked at more closely where it would be among a query's first so many.
_BAR_RANK = 30

# How many candidates each of POOLS has.
Widths = tuple[int, int, int, int]


@dataclass(frozen=True)
class Candidates:
    """For some queries. A row has the candidates of each pool, one pool after the other."""

    members: Ints
    signals: Signals
    spreads: Floats
    # Queries x pools: the first-stage score of the candidate at `_BAR_RANK`.
    bars: Floats
    # By number: the first-stage scores, summed over these queries.
    hubness: Floats


@dataclass(frozen=True, eq=False)
class Shortlists:
    """Each array has a row for each query, laid out as in `Candidates`."""

    widths: Widths
    members: Ints
    logits: Floats
    # Production code shares 1 in each pool. Tests get what they would win against it.
    shares: Floats
    # Queries x candidates x KEPT_SIGNALS.
    signals: Floats
    spreads: Floats
    bars: Floats

    @cached_property
    def spans(self) -> dict[Pool, slice]:
        return spans_of(self.widths)

    @property
    def tables(self) -> tuple[np.ndarray, ...]:
        return self.members, self.logits, self.shares, self.signals, self.spreads, self.bars

    def take(self, rows: Ints | slice) -> "Shortlists":
        return Shortlists(self.widths, *(table[rows] for table in self.tables))

    def with_logits(self, logits: Floats) -> "Shortlists":
        return replace(self, logits=logits, shares=_shares(logits, self.spans))


def widths_of(corpus: Corpus, pools: Sequence[Pool] = POOLS) -> Widths:
    sizes = {pool: min(len(corpus.pools[pool].numbers), pool.depth) for pool in pools}
    methods, types, test_methods, test_types = (sizes.get(pool, 0) for pool in POOLS)
    return methods, types, test_methods, test_types


def spans_of(widths: Widths) -> dict[Pool, slice]:
    """The columns of each pool that has any."""
    ends = zip(POOLS, widths, accumulate(widths), strict=True)
    return {pool: slice(end - width, end) for pool, width, end in ends if width}


def retrieve(corpus: Corpus, queries: Queries, widths: Widths) -> Iterator[Candidates]:
    """A few queries at a time. There must be a query, and a pool with a width."""
    for rows in blocks(len(queries), len(corpus)):
        checkpoint("Ranking", rows.start, len(queries))
        some = queries.take(rows)
        scores = score_all(corpus, some)
        hubness = scores.fused.sum(axis=0) if queries.statistics.count > 1 else scores.fused[0]
        scores.fused[:, corpus.gone] = GONE
        checkpoint()
        members, bars = [], np.zeros((len(some), len(POOLS)), np.float32)
        for pool, span in spans_of(widths).items():
            table = scores.with_family(corpus.pools[pool])
            best = best_columns(table, span.stop - span.start)
            members.append(corpus.pools[pool].numbers[best])
            at_bar = table[np.arange(len(some)), best[:, :_BAR_RANK][:, -1]]
            bars[:, POOLS.index(pool)] = at_bar if best.shape[1] > _BAR_RANK else GONE
        chosen = np.hstack(members, dtype=np.int32)
        signals = signals_of(corpus, some, scores, chosen)
        yield Candidates(chosen, signals, scores.spreads, bars, hubness)


def shortlist(
    corpus: Corpus, found: Iterable[Candidates], widths: Widths, formulas: Mapping[str, Formula]
) -> tuple[Shortlists, Floats]:
    """With the hubness of each declaration: how much it matches any query at all."""
    spans, parts = spans_of(widths), []
    hubness = np.zeros(len(corpus), np.float32)
    for block in found:
        logits = np.empty(block.members.shape, np.float32)
        for pool, span in spans.items():
            in_pool = {name: values[:, span] for name, values in block.signals.items()}
            logits[:, span] = formulas[pool.granularity](in_pool)
        logits[~corpus.catalogue.facts["is_live"][block.members]] = GONE
        shares, kept = _shares(logits, spans), kept_signals(block.signals)
        parts.append((block.members, logits, shares, kept, block.spreads, block.bars))
        hubness += block.hubness
    return Shortlists(widths, *map(np.concatenate, zip(*parts, strict=True))), hubness


def kept_signals(signals: Signals) -> Floats:
    return np.stack([signals[name] for name in KEPT_SIGNALS], axis=-1).astype(np.float16)


def _shares(logits: Floats, spans: Mapping[Pool, slice]) -> Floats:
    shares = np.empty_like(logits)
    for pool, span in spans.items():
        rivals = spans.get(Pool(pool.granularity, False)) if pool.is_test else None
        competing = np.hstack([logits[:, span], logits[:, rivals]]) if rivals else logits[:, span]
        shares[:, span] = softmax(competing, axis=1)[:, : span.stop - span.start]
    return np.where(logits > GONE, shares, 0)
