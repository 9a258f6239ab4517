"""The words in names that no requirement speaks of."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from sys import intern

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.base.words import split_words
from reqlens.ranking.arrays import Floats
from reqlens.ranking.queries import HAS_LIKE, Queries
from reqlens.ranking.terms import matchable_words, stems
from reqlens.ranking.untraced.naming import Naming

# A term that is this like a requirement's word is the same word, spelt otherwise.
_LEAST_LIKENESS = 0.55
_LONG_WORD = 8


def foreign_terms(naming: Naming, queries: Queries, texts: Iterable[str]) -> Floats:
    """By column: the term's worth, or 0. `texts` are those of all requirements, ranked or not."""
    checkpoint()
    column_of, foreign = naming.corpus.vocabulary.column_of, naming.worth.copy()
    foreign[[column_of[term] for term in _terms_in_all(tuple(texts)) if term in column_of]] = 0
    like = queries.terms(HAS_LIKE)
    foreign[like.indices[like.data >= _LEAST_LIKENESS]] = 0
    return np.asarray(foreign)


@lru_cache(maxsize=2)
def _terms_in_all(texts: tuple[str, ...]) -> frozenset[str]:
    return frozenset[str]().union(*map(_terms_in, texts))


@lru_cache(maxsize=1 << 14)
def _terms_in(text: str) -> tuple[str, ...]:
    """Code writes `JUnit`, `e-mail` and `log in` as one word, and cuts long words short."""
    words = split_words(text)
    joined = map("".join, pairwise(words))
    cut = (word[:end] for word in words if len(word) >= _LONG_WORD for end in (3, 4, 5))
    return tuple(map(intern, stems({*words, *matchable_words(text), *joined, *cut})))
