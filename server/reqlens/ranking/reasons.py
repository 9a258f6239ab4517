"""Why a link is suggested, in a few words. Each reason is a signal that the ranker really had."""

from collections.abc import Iterator, Set
from math import log1p

from reqlens.ranking.arrays import Floats, Ints, row_values
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.counting import count_of
from reqlens.ranking.neighbours import related
from reqlens.ranking.queries import HAS, HAS_LIKE, LEAST_LIKENESS, Query
from reqlens.ranking.shortlists import KEPT_SIGNALS

_MOST_WORDS = 5
# In deviations above the codebase's mean.
_CLOSE_MEANING = 2.0
_MEANING = KEPT_SIGNALS.index("first.meaning_z")
_OF_METHODS = {
    "callers": "called by",
    "callees": "calls",
    "supers": "overrides",
    "tests": "tested by",
}
_OF_TYPES = {"callers": "used by", "callees": "uses", "supers": "extends", "family": "declares"}


class MatchReasons:
    """For one query, given its candidates and their kept signals."""

    def __init__(self, corpus: Corpus, query: Query, members: Ints, signals: Floats) -> None:
        self._corpus = corpus
        self._close = set(members[signals[:, _MEANING] >= _CLOSE_MEANING].tolist())
        has, like = query.weights[HAS], query.weights[HAS_LIKE]
        worth = like * corpus.statistics.rarity[query.columns]
        self._worth = dict(zip(query.columns.tolist(), worth.tolist(), strict=True))
        self._same = set(query.columns[has > 0].tolist())
        self._alike = set(query.columns[(has == 0) & (like >= LEAST_LIKENESS)].tolist())

    def of(self, number: int) -> Iterator[str]:
        """The query's words that the code has, the telling ones first, and words like them."""
        documents, row = self._corpus.row_of(number)
        held, words = row_values(documents.terms, row), self._corpus.vocabulary.words
        ordered = sorted(
            held.keys() & self._worth.keys(),
            key=lambda term: (-log1p(count_of(int(held[term]))) * self._worth[term], term),
        )
        if same := [words[term] for term in ordered if term in self._same]:
            yield "matches " + ", ".join(same[:_MOST_WORDS])
        alike = [words[term] for term in ordered if term in self._alike]
        if alike and len(same) < _MOST_WORDS:
            yield "related words: " + ", ".join(alike[:2])
        if number in self._close:
            yield "close in meaning"


def neighbour_reason(corpus: Corpus, number: int, requirement: str, linked: Set[int]) -> str | None:
    """`linked` holds the declarations that are confirmed for this requirement."""
    is_method = corpus.catalogue.facts["is_method"][number]
    for relation, phrase in (_OF_METHODS if is_method else _OF_TYPES).items():
        if found := linked & set(related(corpus.neighbours, number, relation).tolist()):
            name = corpus.catalogue.simple_name(min(found))
            return f"{phrase} {name}, which is linked to {requirement}"
    return None
