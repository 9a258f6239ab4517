"""The richer signals, for each query's candidates alone. Each is a queries x candidates table."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reqlens.ranking.arrays import Entries, Floats, Ints
from reqlens.ranking.corpus import Corpus, Level, LevelName
from reqlens.ranking.counting import count_of, is_in
from reqlens.ranking.first_stage import Scores
from reqlens.ranking.queries import Queries

Signals = Iterator[tuple[str, Floats]]


@dataclass(frozen=True)
class Candidates:
    """Some queries, and for each the members of one level that are worth a closer look."""

    corpus: Corpus
    queries: Queries
    scores: dict[LevelName, Scores]
    level: Level
    members: Ints

    def pick(self, table: Floats) -> Floats:
        return np.take_along_axis(table, self.members, axis=1)


def signals_of(candidates: Candidates) -> dict[str, Floats]:
    """A name is `group.signal`, so that a whole group can be left out to see what it is worth."""
    groups = {
        "first": _first_stage,
        "fields": _fields,
        "phrases": _phrases,
        "graph": _neighbours,
        "traits": _traits,
    }
    return {
        f"{group}.{name}": np.broadcast_to(values, candidates.members.shape)
        for group, measure in groups.items()
        for name, values in measure(candidates)
    }


def _first_stage(candidates: Candidates) -> Signals:
    scores = candidates.scores[candidates.level.name]
    for name, table in scores.raw.items():
        raw, (mean, deviation) = candidates.pick(table), scores.spreads[name]
        yield name, raw
        yield f"{name}_z", (raw - mean) / deviation


def _fields(candidates: Candidates) -> Signals:
    """How much of the code's words the query explains, and how much of the query they do."""
    level, entries = candidates.level, Entries(candidates.level.terms, candidates.members)
    slots, tables = candidates.queries.dense_terms
    # Few of a candidate's terms are in the query, and only those take any more work.
    entries.keep(tables["has_like"][entries.queries, slots[entries.columns]] > 0)
    places, held = (entries.queries, slots[entries.columns]), entries.values
    whole, headline, like = (tables[name][places] for name in ("whole", "headline", "has_like"))
    rarity = candidates.corpus.lexicon.rarity[entries.columns]
    for field, sizes in level.field_sizes.items():
        explained = entries.sum(rarity * like * is_in(field, held))
        yield f"{field}_has_like", explained / sizes[candidates.members]
    yield "name_headline_covered", entries.sum(headline**2 * is_in("name", held))
    yield "all_whole_covered", entries.sum(whole**2)
    product = entries.sum(rarity * np.log1p(count_of(held), dtype=np.float32) * whole)
    yield "all_whole_cosine", product / level.lengths[candidates.members]


def _phrases(candidates: Candidates) -> Signals:
    entries = Entries(candidates.level.phrases, candidates.members)
    matched = entries.sum(entries.look_up(candidates.queries.phrases))
    yield "matched", np.log1p(matched)
    yield "share", np.sqrt(matched / (entries.sizes + 3))


def _neighbours(candidates: Candidates) -> Signals:
    for name, (level, matrix) in candidates.level.neighbours.items():
        entries = Entries(matrix, candidates.members)
        scores = entries.look_up(candidates.scores[level].fused)
        yield f"{name}_best", entries.max(scores)
        yield f"{name}_mean", entries.sum(scores) / np.maximum(entries.sizes, 1)
        yield f"{name}_count", np.log1p(entries.sizes)


def _traits(candidates: Candidates) -> Signals:
    yield "is_test", candidates.level.is_test[candidates.members].astype(np.float32)
    for name, values in candidates.level.traits.items():
        yield name, values[candidates.members].astype(np.float32)
