"""The richer signals, for each query's candidates alone. Each is a queries x candidates table."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reqlens.ranking.arrays import Entries, Floats, Ints
from reqlens.ranking.corpus import Corpus, Level, LevelName
from reqlens.ranking.first_stage import Scores
from reqlens.ranking.queries import Queries
from reqlens.ranking.vectors import CodeVectors

Signals = Iterator[tuple[str, Floats]]


@dataclass(frozen=True)
class Candidates:
    """Some queries, and for each the members of one level that are worth a closer look."""

    corpus: Corpus
    vectors: CodeVectors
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
        "sentences": _sentences,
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
    """How much of each field the query explains, and how much of the query the field does."""
    rarity, terms = candidates.corpus.lexicon.rarity, candidates.queries.terms
    for name, matrix in candidates.level.fields.items():
        entries = Entries(matrix, candidates.members)
        weights = rarity[entries.columns]
        total = entries.sum(weights) + 1
        for table in ("has", "has_like", "headline_has_like"):
            yield f"{name}_{table}", entries.sum(weights * entries.look_up(terms[table])) / total
        matched = {
            table: entries.look_up(terms[table]) for table in ("whole", "headline", "expanded")
        }
        for table, values in matched.items():
            yield f"{name}_{table}_covered", entries.sum(values**2)
        if name == "all":
            counted = weights * np.log1p(entries.values)
            length = np.sqrt(entries.sum(counted**2)) + 1
            yield "all_whole_cosine", entries.sum(counted * matched["whole"]) / length


def _phrases(candidates: Candidates) -> Signals:
    entries = Entries(candidates.level.phrases, candidates.members)
    rarity = candidates.corpus.lexicon.rarity * candidates.queries.distinction**2
    matched = entries.look_up(candidates.queries.phrases)
    found = np.flatnonzero(matched)
    first, second = np.divmod(entries.columns[found], max(len(rarity), 1))
    matched[found] = rarity[first] + rarity[second]
    yield "matched", np.log1p(entries.sum(matched))
    yield "share", np.sqrt(entries.sum(matched) / (entries.sizes + 3))


def _sentences(candidates: Candidates) -> Signals:
    """A method often serves one step of a requirement, and none of the others."""
    headline, best, mean = np.zeros((3, *candidates.members.shape), np.float32)
    for row, sentences in enumerate(candidates.queries.sentences):
        members = candidates.members[row]
        table = candidates.vectors.similarities_of(candidates.level.name, members, sentences)
        headline[row], best[row], mean[row] = table[:, 0], table.max(axis=1), table.mean(axis=1)
    centre, deviation = candidates.scores[candidates.level.name].spreads["meaning"]
    for name, values in (("headline", headline), ("best", best), ("mean", mean)):
        yield name, (values - centre) / deviation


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
        yield name, values[candidates.members]
