"""The richer signals, for each query's candidates alone. Each is a queries x candidates table.

A name is `group.signal`, so that a whole group can be left out to see what it is worth.
"""

from collections.abc import Iterator

import numpy as np

from reqlens.ranking.arrays import Entries, Floats, Ints, pick
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.counting import IN_NAME
from reqlens.ranking.file_terms import TRAITS
from reqlens.ranking.neighbours import around
from reqlens.ranking.queries import HAS_LIKE, WHOLE, Queries
from reqlens.ranking.retrieval import MEASURES, Scores

Signals = dict[str, Floats]
_Named = Iterator[tuple[str, Floats]]

_TELLING_TRAITS = (
    "size",
    "is_private",
    "is_generated",
    "has_logic",
    "is_constructor",
    "is_exception",
    "is_of_object",
    "is_accessor",
)
_TELLING_RELATIONS = ("callees", "callers", "tests", "family")


def signals_of(corpus: Corpus, queries: Queries, scores: Scores, members: Ints) -> Signals:
    """`members` is queries x candidates. `scores` must hold them and their neighbours."""
    documents, rows = corpus.documents(members)
    measures, facts = documents.measures.take(rows), corpus.catalogue.facts.take(members)
    signals = dict(_first_stage(scores, members, np.where(facts["is_method"], 0, 1)))
    signals.update(
        _fields(queries, Entries(documents.terms, rows), measures, corpus.statistics.rarity)
    )
    signals.update(_neighbours(corpus, scores, members))
    for name in _TELLING_TRAITS:
        signals[f"traits.{name}"] = measures["traits"][..., TRAITS.index(name)].astype(np.float32)
    return signals


def _first_stage(scores: Scores, members: Ints, granularities: Ints) -> _Named:
    spreads = pick(scores.spreads, granularities)
    for index, name in enumerate(MEASURES):
        raw = scores.at(scores.raw[index], members)
        yield f"first.{name}", raw
        yield f"first.{name}_z", (raw - spreads[..., 0, index]) / spreads[..., 1, index]


def _fields(queries: Queries, entries: Entries, measures: np.ndarray, rarities: Floats) -> _Named:
    """How much of the code's words the query explains, and how much of the query they do."""
    # Few of a candidate's terms are in the query, and only those take any more work.
    is_asked = np.zeros((len(queries), queries.width), np.bool_)
    for row, query in zip(is_asked, queries.each, strict=True):
        row[query.columns] = True
    entries.keep(np.flatnonzero(entries.look_up(is_asked)))
    weights = np.hstack(
        [
            query.weights[:, np.searchsorted(query.columns, columns)]
            for query, columns in zip(queries.each, entries.by_query(), strict=True)
        ]
    )
    in_name = rarities[entries.columns] * weights[HAS_LIKE] * (entries.values & IN_NAME > 0)
    # A query's vectors have length 1, so the squares of their weights are shares of it.
    name, whole = entries.reduce(np.add, np.array([in_name, weights[WHOLE] ** 2]))
    yield "fields.name_has_like", name / measures["name_size"]
    yield "fields.all_whole_covered", whole


def _neighbours(corpus: Corpus, scores: Scores, members: Ints) -> _Named:
    entries = around(corpus.neighbours, members, _TELLING_RELATIONS)
    best = entries.reduce(np.maximum, entries.look_up(scores.fused, scores.columns))
    counts = np.log1p(entries.sizes, dtype=np.float32)
    for index, relation in enumerate(_TELLING_RELATIONS):
        yield f"graph.{relation}_best", best[..., index]
        yield f"graph.{relation}_count", counts[..., index]
