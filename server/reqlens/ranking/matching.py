"""Matches text to code. It knows nothing of what people decided."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from reqlens.code.ends import CodeEnd
from reqlens.links.ends import End
from reqlens.ranking.arrays import Embed, Floats, Ints, best_columns, counts
from reqlens.ranking.corpus import LEVELS, Corpus, LevelName
from reqlens.ranking.first_stage import Yardsticks, score_everything
from reqlens.ranking.judging import Judge
from reqlens.ranking.queries import Queries, Question, build_queries
from reqlens.ranking.reasons import word_reasons
from reqlens.ranking.shortlist import POOLS, Focus, Pool, Shortlist, Shortlister, order
from reqlens.ranking.suggestions import Suggestion, cutoff_for
from reqlens.ranking.terms import matchable_words
from reqlens.ranking.vectors import CodeVectors
from reqlens.ranking.weights import Weights

# In deviations above the codebase's mean.
_CLOSE_MEANING = 2.0
_QUERIES_PER_EDIT = 32


@dataclass(frozen=True, eq=False)
class Matches:
    corpus: Corpus
    vectors: CodeVectors
    queries: Queries
    sticks: Yardsticks
    shortlists: dict[Pool, Shortlist]
    probabilities: dict[Pool, Floats]
    _reasons: dict[tuple[str, int, int], tuple[str, ...]] = field(default_factory=dict)

    def end(self, level: LevelName, member: int) -> CodeEnd:
        return self.corpus.codebase.end_at(int(self.corpus.levels[level].numbers[member]))

    def others(self, pool: Pool, listed: Container[End]) -> Iterator[CodeEnd]:
        """To fill a list that is longer than the candidates. Their score is 0."""
        for member in self.corpus.levels[pool.level].members[pool.is_test]:
            if (end := self.end(pool.level, int(member))) not in listed:
                yield end

    def reasons(self, pool: Pool, query: int, member: int) -> tuple[str, ...]:
        """Remembered, since they are asked for again after each decision."""
        key = (pool.level, query, member)
        if key not in self._reasons:
            self._reasons[key] = tuple(self._find_reasons(pool, query, member))
        return self._reasons[key]

    def _find_reasons(self, pool: Pool, query: int, member: int) -> Iterator[str]:
        yield from word_reasons(self.corpus, self.queries, query, pool.level, member)
        shortlist = self.shortlists[pool]
        meaning = shortlist.signals["first.meaning_z"][query, shortlist.members[query] == member]
        if (meaning >= _CLOSE_MEANING).any():
            yield "close in meaning"

    def above(self, cutoff: float, ids: Sequence[str]) -> Iterator[Suggestion]:
        for pool, probabilities in self.probabilities.items():
            passing = probabilities >= cutoff_for(pool.level, cutoff)
            for query, column in np.argwhere(passing).tolist():
                member = int(self.shortlists[pool].members[query, column])
                end, score = self.end(pool.level, member), float(probabilities[query, column])
                yield Suggestion(ids[query], end, score, self.reasons(pool, query, member))


def match(
    source: Shortlister,
    weights: Weights,
    checkpoint: Callable[[], None] = lambda: None,
    pools: Sequence[Pool] = POOLS,
) -> Matches:
    """A pool's probabilities take the shortlists of both levels."""
    listed = [pool for pool in POOLS if pool.is_test in {each.is_test for each in pools}]
    shortlists = order(source.blocks(listed, checkpoint), weights.match)
    judge = Judge(source, shortlists, checkpoint)
    probabilities = judge.probabilities(weights, pools) if shortlists else {}
    source.sticks.is_frozen = True
    return Matches(
        source.corpus, source.vectors, source.queries, source.sticks, shortlists, probabilities
    )


def match_few(
    numbers: Ints, corpus: Corpus, vectors: CodeVectors, earlier: Matches, weights: Weights
) -> tuple[Matches, Ints]:
    """Score a few declarations of a small corpus against the statistics of an earlier pass.

    Also returns which of its queries were worth scoring.
    """
    scores = score_everything(corpus, vectors, earlier.queries, slice(None), earlier.sticks)
    chosen = [scores[n].fused[:, np.isin(corpus.levels[n].numbers, numbers)].T for n in LEVELS]
    rows = np.unique(
        np.concatenate([best_columns(each, _QUERIES_PER_EDIT).ravel() for each in chosen])
    )
    appeal = {name: each.fused.sum(axis=0) for name, each in scores.items()}
    focus = Focus(numbers, appeal, len(earlier.queries))
    source = Shortlister(
        corpus, vectors, earlier.queries.part(rows), earlier.sticks.part(rows), focus
    )
    return match(source, weights), rows


def search(
    text: str, most: int, corpus: Corpus, vectors: CodeVectors, weights: Weights, embed: Embed
) -> list[Suggestion]:
    """The production methods that fit a free text best."""
    queries = build_queries([Question(text)], corpus.lexicon, embed)
    source = Shortlister(corpus, vectors, queries, Yardsticks(1))
    pool = Pool("method", False)
    found = match(source, weights, pools=[pool])
    if pool not in found.shortlists:
        return []
    best = best_columns(found.probabilities[pool], most)[0]
    members, scores = found.shortlists[pool].members[0, best], found.probabilities[pool][0, best]
    results = [
        Suggestion("", found.end("method", member), score, found.reasons(pool, 0, member))
        for member, score in zip(members.tolist(), scores.tolist(), strict=True)
    ]
    others = found.others(pool, {each.end for each in results})
    return results + [Suggestion("", each, 0) for each in islice(others, most - len(results))]


def search_keywords(text: str, most: int, corpus: Corpus) -> list[Suggestion]:
    """The same while the code has no vectors yet. The score is how much of the text is found."""
    level, lexicon = corpus.levels["method"], corpus.lexicon
    terms = lexicon.columns(matchable_words(text))
    query = counts(np.zeros_like(terms), terms, (1, len(lexicon))).sign() * lexicon.rarity
    scores = level.keyword_scores(query.tocsr()) / (query.sum() + 1e-9) * ~level.is_test
    best = [member for member in best_columns(scores, most)[0].tolist() if scores[0, member] > 0]
    ends = (corpus.codebase.end_at(int(level.numbers[member])) for member in best)
    return [
        Suggestion("", end, float(scores[0, member]))
        for member, end in zip(best, ends, strict=True)
    ]
