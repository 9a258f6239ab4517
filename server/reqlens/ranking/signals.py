"""The richer signals, for each query's candidates alone. Each is a queries x candidates table.

A name is `group.signal`, so that a whole group can be left out to see what it is worth.
"""

from collections.abc import Iterator

import numpy as np

from reqlens.ranking.arrays import Entries, Floats, Ints, pick
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.counting import IN_NAME, IN_OWNER, count_of
from reqlens.ranking.documents import Documents
from reqlens.ranking.file_terms import TRAITS
from reqlens.ranking.neighbours import RELATIONS, around
from reqlens.ranking.queries import HAS_LIKE, HEADLINE, WHOLE, Queries
from reqlens.ranking.retrieval import MEASURES, Scores

Signals = dict[str, Floats]
_Named = Iterator[tuple[str, Floats]]


def signals_of(corpus: Corpus, queries: Queries, scores: Scores, members: Ints) -> Signals:
    """`members` is queries x candidates. `scores` must hold them and their neighbours."""
    documents, rows = corpus.documents(members)
    measures, facts = documents.measures.take(rows), corpus.catalogue.facts.take(members)
    signals = dict(_first_stage(scores, members, np.where(facts["is_method"], 0, 1)))
    signals.update(
        _fields(queries, Entries(documents.terms, rows), measures, corpus.statistics.rarity)
    )
    signals.update(_phrases(queries, documents, rows))
    signals.update(_neighbours(corpus, scores, members))
    signals["traits.is_test"] = facts["is_test"].astype(np.float32)
    traits = np.moveaxis(measures["traits"].astype(np.float32), -1, 0)
    signals.update((f"traits.{name}", values) for name, values in zip(TRAITS, traits, strict=True))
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
    rarity = rarities[entries.columns]
    in_name, in_owner = entries.values & IN_NAME > 0, entries.values & IN_OWNER > 0
    frequency = np.log1p(count_of(entries.values), dtype=np.float32)
    parts = [
        rarity * weights[HAS_LIKE] * in_name,
        rarity * weights[HAS_LIKE] * in_owner,
        # A query's vectors have length 1, so the squares of their weights are shares of it.
        weights[HEADLINE] ** 2 * in_name,
        weights[WHOLE] ** 2,
        rarity * frequency * weights[WHOLE],
    ]
    name, owner, headline, whole, product = entries.reduce(np.add, np.array(parts))
    yield "fields.name_has_like", name / measures["name_size"]
    yield "fields.owner_has_like", owner / measures["owner_size"]
    yield "fields.name_headline_covered", headline
    yield "fields.all_whole_covered", whole
    yield "fields.all_whole_cosine", product / measures["length"]


def _phrases(queries: Queries, documents: Documents, rows: Ints) -> _Named:
    entries = Entries(documents.phrases, rows)
    weights = []
    for query, phrases in zip(queries.each, entries.by_query(), strict=True):
        # A place past the query's last phrase matches none.
        places = np.searchsorted(query.phrases, phrases)
        is_shared = np.append(query.phrases, -1)[places] == phrases
        weights.append(np.append(query.phrase_weights, np.float32(0))[places] * is_shared)
    matched = entries.reduce(np.add, np.concatenate(weights))
    yield "phrases.matched", np.log1p(matched)
    yield "phrases.share", np.sqrt(matched / (entries.sizes + 3), dtype=np.float32)


def _neighbours(corpus: Corpus, scores: Scores, members: Ints) -> _Named:
    entries = around(corpus.neighbours, members)
    fused, sizes = entries.look_up(scores.fused, scores.columns), entries.sizes.astype(np.float32)
    tables = {
        "best": entries.reduce(np.maximum, fused),
        "mean": entries.reduce(np.add, fused) / np.maximum(sizes, 1),
        "count": np.log1p(sizes),
    }
    for index, relation in enumerate(RELATIONS):
        for name, table in tables.items():
            yield f"graph.{relation}_{name}", table[..., index]
