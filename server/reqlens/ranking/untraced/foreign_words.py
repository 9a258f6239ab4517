"""The words in names that no requirement speaks of."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from sys import intern

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.base.words import split_words
from reqlens.ranking.arrays import Flags, Floats
from reqlens.ranking.queries import HAS_LIKE, Queries
from reqlens.ranking.terms import matchable_words, stems
from reqlens.ranking.untraced.naming import Naming

# A term that is this like a requirement's word is the same word, spelt otherwise.
_LEAST_LIKENESS = 0.55
_LONG_WORD = 8

# A requirement that has a word of a line, before or after the colon, speaks of those before it.
_SYNONYMS = """
    export download: csv excel spreadsheet
    import upload: attach
    backup restore: recover
    delete remove: cancel crud erase maintain manage
    login logon signin auth authenticate: credential
    logout signout:
    display show view: browse list see
    edit modify: change crud maintain manage update
    buy purchase: bought checkout
    send: sent
    pay: paid
    sell: sold
    register registration signup:
"""
# Nothing does one of these in passing. `exportPhoneNumbers` matches a rule for phone numbers well,
# and yet is a feature of its own.
_DEEDS = ("export", "import", "backup", "archive")


def foreign_terms(naming: Naming, queries: Queries, texts: Iterable[str]) -> Floats:
    """By column: the term's worth, or 0. `texts` are those of all requirements, ranked or not."""
    checkpoint()
    column_of, foreign = naming.corpus.vocabulary.column_of, naming.worth.copy()
    terms = _terms_in_all(tuple(texts))
    foreign[np.flatnonzero([term in terms for term in naming.corpus.vocabulary.terms])] = 0
    checkpoint()
    like = queries.terms(HAS_LIKE)
    spoken = like.indices[like.data >= _LEAST_LIKENESS]
    foreign[spoken] = 0
    for line in _SYNONYMS.strip().splitlines():
        same, _, wider = (stems(each.split()) for each in line.partition(":"))
        if any(term in terms or column_of.get(term, -1) in spoken for term in same + wider):
            foreign[[column_of[term] for term in same if term in column_of]] = 0
    return np.asarray(foreign)


def named_by_foreign_deeds(naming: Naming, foreign: Floats) -> Flags:
    """By number: code whose name, or whose type's, says that it does what nobody asked for."""
    catalogue, columns = naming.corpus.catalogue, naming.corpus.vocabulary.columns(_DEEDS)
    is_deed = np.zeros(len(foreign), np.bool_)
    is_deed[columns[columns >= 0]] = True
    is_named = naming.names @ (foreign * is_deed) > 0
    # A method's verb comes first: `listArchived` archives nothing.
    for number in np.flatnonzero(is_named & catalogue.facts["is_method"]).tolist():
        is_named[number] = catalogue.simple_name(number).startswith(_DEEDS)
    tops = catalogue.facts["top"]
    return np.asarray(is_named | (is_named[tops] & (tops >= 0)))


@lru_cache(maxsize=2)
def _terms_in_all(texts: tuple[str, ...]) -> frozenset[str]:
    return frozenset[str]().union(*map(_terms_in, texts))


@lru_cache(maxsize=1 << 14)
def _terms_in(text: str) -> tuple[str, ...]:
    """Code writes `JUnit`, `e-mail` and `logs in` as one word, and cuts long words short."""
    checkpoint()
    words = split_words(text)
    joined = map("".join, (*pairwise(words), *zip(stems(words), words[1:], strict=False)))
    cut = (word[:end] for word in words if len(word) >= _LONG_WORD for end in (3, 4, 5))
    return tuple(map(intern, stems({*words, *matchable_words(text), *joined, *cut})))
