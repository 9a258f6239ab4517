"""Runs the ranker's first stages over a gold set, and labels the candidates."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd
from reqlens.engine.refresh import Refresh
from reqlens.ranking.arrays import Flags, Ints
from reqlens.ranking.corpus import Corpus, Pool
from reqlens.ranking.queries import Queries, Question, build_queries
from reqlens.ranking.shortlists import Candidates, retrieve, spans_of, widths_of
from reqlens.ranking.signals import Signals
from reqlens_encoder.ranker.gold import GoldSet

# `mixed`: the project's requirements, with a few of other products'. `foreign`: only such ones.
# `merged`: some of its own, and one other product's, as in a repository that holds two.
# `small`: a few of its files, with their requirements and some whose code is then missing.
# `searches`: titles alone, its own and others', as a user would type them.
ExampleKind = Literal["mixed", "foreign", "merged", "small", "searches"]

_FOREIGN_SHARE = 0.2
_FOREIGN_SETS = 3
_MOST_SEARCHES, _MOST_MERGED = 60, 40
_SMALL_FILES = (8, 40)


@dataclass(frozen=True)
class Examples:
    gold: GoldSet
    kind: ExampleKind
    corpus: Corpus
    queries: Queries
    candidates: Candidates
    labels: dict[Pool, Flags]
    # For each query: how many links it has in each pool, found among the candidates or not,
    link_counts: dict[Pool, Ints]
    # and the family that it comes from.
    families: np.ndarray
    # Whether it is known that nothing in the code answers the query.
    is_unanswered: Flags

    @property
    def is_linked(self) -> Flags:
        return np.asarray(sum(self.link_counts.values()) > 0)

    def signals(self, pool: Pool) -> Signals:
        span = spans_of(widths_of(self.corpus))[pool]
        return {name: values[:, span] for name, values in self.candidates.signals.items()}


@dataclass(frozen=True)
class _Query:
    question: Question
    family: str
    links: set[CodeEnd]
    is_unanswered: bool = False


def examples_of(gold: GoldSet, everyone: Sequence[GoldSet]) -> Iterator[Examples]:
    rng = random.Random(gold.name)
    own = [
        _Query(question, gold.family, gold.links[requirement])
        for requirement, question in gold.refresh.questions.items()
    ]
    others = [each for each in everyone if each.family != gold.family]

    def foreign(sets: Sequence[GoldSet], number: int) -> list[_Query]:
        found = []
        for other in sets:
            questions = list(other.refresh.questions.values())
            some = rng.sample(questions, min(number // len(sets) + 1, len(questions)))
            found += [_Query(question, other.family, set(), True) for question in some]
        return found

    def some_others(number: int) -> list[GoldSet]:
        return rng.sample(others, min(number, len(others)))

    strangers = max(round(len(own) * _FOREIGN_SHARE), 9)
    yield _labelled(gold, "mixed", own + foreign(some_others(_FOREIGN_SETS), min(strangers, 24)))
    if others:
        yield _labelled(gold, "foreign", foreign(some_others(1), 20))
    linked = [query for query in own if query.links]
    for other in some_others(2):
        some = rng.sample(own, min(len(own), _MOST_MERGED))
        yield _labelled(gold, "merged", some + foreign([other], len(some) // 2))
    yield _small(gold, rng.sample(linked, len(linked)), foreign(some_others(2), 2), rng)
    asked = rng.sample(linked, min(len(linked), _MOST_SEARCHES)) + foreign(others, 20)
    titles = [replace(query, question=Question(query.question.headline)) for query in asked]
    yield _labelled(gold, "searches", titles)


def _small(gold: GoldSet, own: list[_Query], foreign: list[_Query], rng: random.Random) -> Examples:
    """Gold sets are all large. In a small project the best match stands out far less."""
    sources = gold.refresh.sources
    codebase = sources.codebase
    paths: set[str] = set()
    size = min(rng.randrange(*_SMALL_FILES), len(codebase.java_paths))
    for query in own:
        linked = sorted({each.path for each in query.links if not codebase.is_test(each.path)})
        if len(paths) < size * 0.6 and len(linked) <= 3:
            paths.update(linked)
    paths.update(rng.sample(codebase.java_paths, max(size - len(paths), 0)))
    few = Codebase({path: codebase.files[path] for path in sorted(paths)})
    kept = [replace(q, links={each for each in q.links if each.path in paths}) for q in own]
    lost = [replace(query, is_unanswered=True) for query in kept if not query.links]
    queries = [query for query in kept if query.links][:30] + lost[:3] + foreign
    keys = {path: sources.java_keys[path] for path in few.files}
    refresh = Refresh(gold.refresh.memo, replace(sources, codebase=few, java_keys=keys))
    return _labelled(replace(gold, refresh=refresh), "small", queries)


def _labelled(gold: GoldSet, kind: ExampleKind, asked: list[_Query]) -> Examples:
    corpus = gold.refresh.corpus
    questions = [query.question for query in asked]
    queries = build_queries(questions, corpus, gold.refresh.models.embedder.prose)
    if kind == "searches":
        # Each is really made alone, so nothing is taken off for what they share.
        queries = replace(
            queries, each=[replace(each, meaning=each.whole) for each in queries.each]
        )
    widths = widths_of(corpus)
    candidates = _joined(list(retrieve(corpus, queries, widths)))
    linked = [
        [number for number in map(corpus.catalogue.number_of, query.links) if number is not None]
        for query in asked
    ]
    labels = {}
    link_counts = {}
    for pool, span in spans_of(widths).items():
        rows = zip(candidates.members[:, span], linked, strict=True)
        labels[pool] = np.array([np.isin(members, numbers) for members, numbers in rows])
        in_pool = corpus.pools[pool].numbers
        link_counts[pool] = np.array([np.isin(numbers, in_pool).sum() for numbers in linked])
    families = np.array([query.family for query in asked])
    is_unanswered = np.array([query.is_unanswered for query in asked])
    return Examples(
        gold, kind, corpus, queries, candidates, labels, link_counts, families, is_unanswered
    )


def _joined(blocks: list[Candidates]) -> Candidates:
    signals = {
        name: np.concatenate([block.signals[name] for block in blocks], dtype=np.float16)
        for name in blocks[0].signals
    }
    return Candidates(
        members=np.concatenate([block.members for block in blocks]),
        signals=signals,
        spreads=np.concatenate([block.spreads for block in blocks]),
        bars=np.concatenate([block.bars for block in blocks]),
        hubness=np.sum([block.hubness for block in blocks], axis=0),
    )
