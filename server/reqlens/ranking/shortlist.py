"""Takes each query's candidates from the first stage, block by block, and orders them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reqlens.ranking.arrays import Floats, Ints, best_columns
from reqlens.ranking.corpus import LEVELS, Corpus, LevelName
from reqlens.ranking.first_stage import Yardsticks, score_everything, with_family
from reqlens.ranking.queries import Queries
from reqlens.ranking.signals import Candidates, signals_of
from reqlens.ranking.vectors import CodeVectors
from reqlens.ranking.weights import Formula

# Nothing holds requirements x methods: a block has at most this many scores.
_BLOCK_SCORES = 1_300_000
_MOST_BLOCK_ROWS = 128
# What the later steps still need of the signals.
_KEPT = (
    "first.keywords",
    "first.keywords_z",
    "first.meaning",
    "first.meaning_z",
    "fields.name_has_like",
    "fields.name_headline_covered",
    "fields.owner_has_like",
    "fields.all_whole_cosine",
    "fields.all_whole_covered",
    "phrases.matched",
    "graph.family_best",
    "graph.callers_best",
    "graph.callees_best",
    "graph.callers_count",
    "graph.callees_count",
    "traits.size",
    "traits.is_public",
)


class Pool(NamedTuple):
    """Code that competes for a requirement. Tests have their own, so they crowd nothing out."""

    level: LevelName
    is_test: bool

    @property
    def depth(self) -> int:
        return 100 if self.is_test else 200


POOLS = tuple(Pool(level, is_test) for is_test in (False, True) for level in LEVELS)


@dataclass(frozen=True)
class Block:
    pool: Pool
    members: Ints
    signals: Mapping[str, Floats]


@dataclass(frozen=True)
class Shortlist:
    """Queries x candidates."""

    members: Ints
    logits: Floats
    signals: Mapping[str, Floats]


@dataclass(frozen=True)
class Focus:
    """Narrows a pass to a few declarations, and to the few queries that might fit them."""

    numbers: Ints
    # These two are of all the queries.
    appeal: dict[LevelName, Floats]
    rival_count: int


class Shortlister:
    def __init__(
        self,
        corpus: Corpus,
        vectors: CodeVectors,
        queries: Queries,
        sticks: Yardsticks,
        focus: Focus | None = None,
    ) -> None:
        self.corpus, self.vectors, self.queries, self.sticks = corpus, vectors, queries, sticks
        self._focus, self.rival_count = focus, focus.rival_count if focus else len(queries)
        # Each member's first-stage score, summed over the queries: how much it matches anything.
        self.appeal: dict[LevelName, Floats] = (
            focus.appeal if focus else {name: np.zeros(len(corpus.levels[name])) for name in LEVELS}
        )

    @property
    def has_rivals(self) -> bool:
        """A search, or a lone requirement, has none."""
        return self.rival_count > 1

    def blocks(
        self, pools: Iterable[Pool] = POOLS, checkpoint: Callable[[], None] = lambda: None
    ) -> Iterator[Block]:
        levels = self.corpus.levels
        eligible = {pool: self._members(pool) for pool in pools}
        step = min(_BLOCK_SCORES // (len(levels["method"]) + 1) + 1, _MOST_BLOCK_ROWS)
        for start in range(0, len(self.queries), step):
            rows = slice(start, start + step)
            queries = self.queries.part(rows)
            scores = score_everything(self.corpus, self.vectors, queries, rows, self.sticks)
            checkpoint()
            order = {name: with_family(levels[name], scores) for name in LEVELS}
            for name in LEVELS if self.has_rivals and not self._focus else ():
                self.appeal[name] += scores[name].fused.sum(axis=0)
            for pool, members in eligible.items():
                checkpoint()
                if len(members):
                    table = order[pool.level]
                    if len(members) < table.shape[1]:
                        table = table.take(members, axis=1)
                    best = members[best_columns(table, pool.depth)].astype(np.int32)
                    level = levels[pool.level]
                    chosen = Candidates(self.corpus, queries, scores, level, best)
                    yield Block(pool, best, signals_of(chosen))

    def _members(self, pool: Pool) -> Ints:
        level = self.corpus.levels[pool.level]
        members = level.members[pool.is_test]
        if self._focus:
            return members[np.isin(level.numbers[members], self._focus.numbers)]
        return members


def order(blocks: Iterable[Block], formulas: Mapping[str, Formula]) -> dict[Pool, Shortlist]:
    parts: dict[Pool, list[Shortlist]] = {}
    for block in blocks:
        logits = formulas[block.pool.level](block.signals)
        kept = {name: block.signals[name].astype(np.float16) for name in _KEPT}
        parts.setdefault(block.pool, []).append(Shortlist(block.members, logits, kept))
    return {
        pool: Shortlist(
            np.concatenate([each.members for each in lists]),
            np.concatenate([each.logits for each in lists]),
            {name: np.concatenate([each.signals[name] for each in lists]) for name in _KEPT},
        )
        for pool, lists in parts.items()
    }
