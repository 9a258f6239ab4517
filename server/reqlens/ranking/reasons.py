"""Why a link is suggested, in a few words. Each reason is a signal that the ranker really had."""

from collections.abc import Iterator
from math import log1p

import numpy as np

from reqlens.ranking.arrays import Ints, row_columns, row_values
from reqlens.ranking.corpus import Corpus, LevelName
from reqlens.ranking.counting import count_of
from reqlens.ranking.queries import Queries

_MOST_WORDS = 5
_LEAST_LIKENESS = 0.4
_RELATIONS = {
    "method": {
        "callers": "called by",
        "callees": "calls",
        "supers": "overrides",
        "tests": "tested by",
    },
    "type": {"callers": "used by", "callees": "uses", "supers": "extends", "family": "declares"},
}


def word_reasons(
    corpus: Corpus, queries: Queries, query: int, level: LevelName, member: int
) -> Iterator[str]:
    """The query's words that the code has, the telling ones first, and words like them."""
    has, has_like = (row_values(queries.terms[name], query) for name in ("has", "has_like"))
    held, lexicon = row_values(corpus.levels[level].terms, member), corpus.lexicon
    weights = {term: log1p(count_of(int(held[term]))) for term in held.keys() & has_like.keys()}
    ordered = sorted(
        weights,
        key=lambda term: (-weights[term] * lexicon.rarity[term] * has_like[term], term),
    )
    if same := [lexicon.words[term] for term in ordered if term in has]:
        yield "matches " + ", ".join(same[:_MOST_WORDS])
    alike = [term for term in ordered if term not in has and has_like[term] >= _LEAST_LIKENESS]
    if alike and len(same) < _MOST_WORDS:
        yield "related words: " + ", ".join(lexicon.words[term] for term in alike[:2])


def neighbour_reasons(
    corpus: Corpus, level: LevelName, member: int, requirement: str, linked: dict[LevelName, Ints]
) -> Iterator[str]:
    """`linked` holds the members that are confirmed for this requirement."""
    for relation, phrase in _RELATIONS[level].items():
        other, matrix = corpus.levels[level].neighbours[relation]
        if len(linked[other]) and len(
            found := np.intersect1d(row_columns(matrix, member), linked[other])
        ):
            name = corpus.codebase.declarations[corpus.levels[other].numbers[found[0]]].name
            yield f"{phrase} {name}, which is linked to {requirement}"
            return
