"""Runs the ranker's first stages over a gold set, and labels the candidates."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd
from reqlens.ranking.arrays import Flags, Floats, Ints
from reqlens.ranking.queries import Question
from reqlens.ranking.shortlist import Block, Pool, Shortlister
from reqlens.runtime.workers import no_progress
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
    shortlister: Shortlister
    # All queries in one block for each pool.
    blocks: dict[Pool, Block]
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


@dataclass(frozen=True)
class _Query:
    question: Question
    family: str
    links: set[CodeEnd]
    is_unanswered: bool = False


def examples_of(gold: GoldSet, everyone: Sequence[GoldSet]) -> Iterator[Examples]:
    rng = random.Random(gold.name)
    own = [
        _Query(q, gold.family, links)
        for q, links in zip(gold.counted.questions, gold.links, strict=True)
    ]
    others = [each for each in everyone if each.family != gold.family]

    def foreign(sets: Sequence[GoldSet], number: int) -> list[_Query]:
        found = []
        for other in sets:
            questions = other.counted.questions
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
    codebase = gold.sources.codebase
    paths: set[str] = set()
    size = min(rng.randrange(*_SMALL_FILES), len(codebase.paths))
    for query in own:
        linked = sorted({each.path for each in query.links if not codebase.is_test(each.path)})
        if len(paths) < size * 0.6 and len(linked) <= 3:
            paths.update(linked)
    paths.update(rng.sample(codebase.paths, max(size - len(paths), 0)))
    few = Codebase({path: codebase.files[path] for path in sorted(paths)})
    kept = [replace(q, links={each for each in q.links if each.path in paths}) for q in own]
    lost = [replace(query, is_unanswered=True) for query in kept if not query.links]
    queries = [query for query in kept if query.links][:30] + lost[:3] + foreign
    sources = replace(gold.sources, codebase=few)
    return _labelled(
        replace(gold, counted=gold.index.count(sources, no_progress)), "small", queries
    )


def _labelled(gold: GoldSet, kind: ExampleKind, queries: list[_Query]) -> Examples:
    counted = replace(gold.counted, questions=[query.question for query in queries])
    # The index lets go of the vectors that a smaller codebase does not need.
    gold.index.embed_all(counted, no_progress)
    shortlister = gold.index.shortlister(counted, no_progress)
    if kind == "searches":
        # Each is really made alone, so nothing is taken off for what they share.
        shortlister.queries = replace(shortlister.queries, meaning=shortlister.queries.whole)
    parts: dict[Pool, list[Block]] = {}
    for block in shortlister.blocks():
        parts.setdefault(block.pool, []).append(block)
    blocks = {pool: _joined(each) for pool, each in parts.items()}
    codebase = counted.corpus.codebase
    levels = counted.corpus.levels
    numbers = [[codebase.number_of(each) or 0 for each in q.links if each.name] for q in queries]
    labels = {}
    link_counts = {}
    for pool, block in blocks.items():
        level = levels[pool.level]
        in_pool = level.numbers[level.is_test == pool.is_test]
        candidates = level.numbers[block.members]
        labels[pool] = np.array([np.isin(*pair) for pair in zip(candidates, numbers, strict=True)])
        link_counts[pool] = np.array([np.isin(each, in_pool).sum() for each in numbers])
    families = np.array([query.family for query in queries])
    is_unanswered = np.array([query.is_unanswered for query in queries])
    return Examples(gold, kind, shortlister, blocks, labels, link_counts, families, is_unanswered)


def _joined(blocks: list[Block]) -> Block:
    def joined(name: str) -> Floats:
        return np.concatenate([block.signals[name] for block in blocks], dtype=np.float16)

    members = np.concatenate([block.members for block in blocks])
    return Block(blocks[0].pool, members, {name: joined(name) for name in blocks[0].signals})
