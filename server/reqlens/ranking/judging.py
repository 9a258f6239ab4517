"""From an order to probabilities: each candidate's standing, and whether anything fits at all."""

from collections.abc import Callable, Container, Iterator, Mapping
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array

from reqlens.ranking.arrays import (
    Entries,
    Floats,
    Ints,
    Sparse,
    as_matrix,
    best_columns,
    log_total,
    sigmoid,
)
from reqlens.ranking.corpus import LEVELS, LevelName
from reqlens.ranking.shortlist import POOLS, Pool, Shortlist, Shortlister
from reqlens.ranking.vectors import centre_of
from reqlens.ranking.weights import Weights

_ALL = slice(None)
_ROWS_PER_BLOCK = 64
_SMALLEST = {"method": 100, "type": 12}
# The share of code that is no candidate.
_NO_SHARE = 1e-4
_EVIDENCE = (
    "first.keywords", "first.meaning", "first.keywords_z", "first.meaning_z",
    "fields.name_has_like", "fields.name_headline_covered", "fields.all_whole_cosine",
    "fields.all_whole_covered", "phrases.matched",
)  # fmt: skip
_NEARNESS = ("whole.best", "whole.usual")
_SAMPLE = 256


class Judge:
    def __init__(
        self,
        source: Shortlister,
        shortlists: Mapping[Pool, Shortlist],
        checkpoint: Callable[[], None] = lambda: None,
    ) -> None:
        self._checkpoint = checkpoint
        self._source, self._shortlists, self._sticks = source, shortlists, source.sticks
        self._levels, self._queries = source.corpus.levels, source.queries

    def probabilities(self, weights: Weights, pools: Container[Pool] = POOLS) -> dict[Pool, Floats]:
        has_rivals = self._source.has_rivals
        formulas = weights.judge if has_rivals else weights.judge_alone
        gate = weights.gate if has_rivals else weights.gate_alone
        answered = self._sticks.take("gate", _ALL, lambda: sigmoid(gate(self.gate_signals())))
        return {
            pool: answered * sigmoid(formulas[pool.level](self.signals(pool)))
            for pool in self._shortlists
            if pool in pools
        }

    def signals(self, pool: Pool) -> dict[str, Floats]:
        shortlist = self._shortlists[pool]
        rivals = self._rivals(pool) if self._source.has_rivals else ()
        signals = dict((*self._standing(pool), *rivals))
        return {
            name: np.broadcast_to(each, shortlist.members.shape) for name, each in signals.items()
        }

    def gate_signals(self) -> dict[str, Floats]:
        """One value a query. All but the `rivals` are absolute, so that they can say "no match"."""
        signals = {f"query.{name}": values for name, values in self._queries.traits.items()}
        signals["query.codebase_size"] = np.full(
            len(self._queries), self._size(Pool("method", False))
        )
        for level in LEVELS:
            signals |= {f"{level}.{name}": values for name, values in self._evidence(level)}
        compared = {name: each for name, each in signals.items() if "size" not in name}
        # Another product's requirement is unlike the rest.
        typicality = self._queries.whole @ centre_of(self._queries.whole)
        compared["more_typical"] = signals["rivals.typical"] = typicality
        return signals | {
            f"rivals.{name}": each - np.median(each) for name, each in compared.items()
        }

    def _evidence(self, level: LevelName) -> Iterator[tuple[str, Floats]]:
        """What the best three candidates have going for them."""
        found = [self._shortlists.get(Pool(level, is_test)) for is_test in (False, True)]
        shortlist = found[0] or found[1]
        if shortlist is None:
            nothing = np.zeros(len(self._queries), np.float32)
            yield from dict.fromkeys((*_EVIDENCE, *_NEARNESS), nothing).items()
            return
        best = best_columns(shortlist.logits, 3)
        for name in _EVIDENCE:
            values = np.take_along_axis(shortlist.signals[name], best, axis=1)
            yield name, values.mean(axis=1, dtype=np.float32)
        # The first stage leaves out what the queries share, though that tells if they belong here.
        size = len(self._levels[level])
        sample = np.arange(0, size, size // _SAMPLE + 1)[None]
        chosen = np.take_along_axis(shortlist.members, best, axis=1)
        for name, members in zip(_NEARNESS, (chosen, sample), strict=True):
            yield name, self._source.vectors.nearness(self._queries.whole, level, members)

    def _standing(self, pool: Pool) -> Iterator[tuple[str, Floats]]:
        shares, level = self._shares[pool], self._levels[pool.level]
        log_shares = np.log(shares + _NO_SHARE)
        yield "standing.share", log_shares
        for name, measure in (
            ("top", lambda: log_shares.max(axis=1)),
            ("entropy", lambda: -(shares * log_shares).sum(axis=1)),
            ("size", lambda: np.array(self._size(pool))),
        ):
            yield f"standing.{name}", self._sticks.take(f"{pool} {name}", _ALL, measure)
        yield "standing.is_test", np.array(float(pool.is_test))
        for name in ("length", "has_title"):
            yield f"standing.query_{name}", self._queries.traits[name][:, None]
        for name, (other, matrix) in level.neighbours.items():
            total = self._summed(
                matrix, self._shortlists[pool].members, self._share_matrices[other]
            )
            yield f"graph.{name}_share", np.log(total + _NO_SHARE)

    def _summed(self, neighbours: Sparse, members: Ints, shares: Sparse) -> Floats:
        """A few queries at a time, since popular code has thousands of neighbours."""
        sums = []
        for start in range(0, len(members), _ROWS_PER_BLOCK):
            self._checkpoint()
            rows = slice(start, start + _ROWS_PER_BLOCK)
            entries = Entries(neighbours, members[rows])
            sums.append(entries.sum(entries.look_up(shares, start)))
        return np.concatenate(sums)

    def _rivals(self, pool: Pool) -> Iterator[tuple[str, Floats]]:
        """Code that suits another requirement better, or suits them all, is a weaker match."""
        members, shares = self._shortlists[pool].members, self._shares[pool]
        totals = np.bincount(members.ravel(), shares.ravel())[members]
        best = np.zeros(len(self._levels[pool.level]), np.float32)
        np.maximum.at(best, members.ravel(), shares.ravel())
        count = self._source.rival_count
        yield "rivals.portion", np.log((shares + _NO_SHARE) / (totals + _NO_SHARE))
        yield "rivals.behind", np.log((shares + _NO_SHARE) / (best[members] + _NO_SHARE))
        yield "rivals.others", np.log(np.maximum(totals - shares, 0) / count + _NO_SHARE)
        yield "rivals.appeal", self._source.appeal[pool.level][members] / (count + 4)

    def _size(self, pool: Pool) -> float:
        # The fit saw no codebase smaller than this, and must not be carried beyond it.
        size = len(self._levels[pool.level].members[pool.is_test])
        return float(np.log1p(max(size, _SMALLEST[pool.level])))

    @cached_property
    def _shares(self) -> dict[Pool, Floats]:
        """Production code shares 1 for each query. Tests get what they would win against it."""
        shares = {}
        for pool, shortlist in self._shortlists.items():
            competing = {pool, Pool(pool.level, False)} & self._shortlists.keys()
            logits = np.hstack([self._shortlists[each].logits for each in sorted(competing)])
            total = self._sticks.take(f"{pool} total", _ALL, partial(log_total, logits))
            # Edited code is judged against the total from before the edit, which it may exceed.
            shares[pool] = np.exp(np.minimum(shortlist.logits - total, 0))
        return shares

    @cached_property
    def _share_matrices(self) -> dict[LevelName, Sparse]:
        parts: dict[LevelName, list[Sparse]] = {name: [] for name in self._levels}
        for pool, shortlist in self._shortlists.items():
            width = len(self._levels[pool.level])
            parts[pool.level].append(as_matrix(shortlist.members, self._shares[pool], width))
        return {
            name: sum(found[1:], found[0])
            if found
            else csr_array((len(self._queries), len(self._levels[name])), dtype=np.float32)
            for name, found in parts.items()
        }
