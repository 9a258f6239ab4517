"""The words in names that no requirement speaks of."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from os.path import commonprefix

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.code.catalogue import Catalogue
from reqlens.ranking.arrays import Floats, Ints, Sparse, row_values, with_data
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.counting import IN_NAME, IN_OWNER, count_of
from reqlens.ranking.queries import HAS_LIKE, Queries
from reqlens.ranking.terms import matchable_words, stems
from reqlens.ranking.untraced.plumbing import PLUMBING_TERMS

# A term that is this like a requirement's word is the same word, spelt otherwise.
_LEAST_LIKENESS = 0.55
_SHORTEST_TERM = 3


class ForeignWords:
    def __init__(self, corpus: Corpus, queries: Queries, texts: Iterable[str]) -> None:
        """`texts` are those of all requirements, ranked or not."""
        checkpoint()
        self._corpus = corpus
        terms, column_of = corpus.vocabulary.terms, corpus.vocabulary.column_of
        # By column: the term's rarity, if it can name a subject at all,
        self._worth = np.zeros(corpus.vocabulary.width, np.float32)
        self._worth[: len(terms)] = [
            len(term) >= _SHORTEST_TERM and term.isalpha() for term in terms
        ]
        checkpoint()
        common = PLUMBING_TERMS | _terms_in(_product_name(corpus.catalogue))
        self._worth[[column_of[term] for term in common if term in column_of]] = 0
        self._worth *= corpus.statistics.rarity
        # and if no requirement has it.
        self._foreign = self._worth.copy()
        checkpoint()
        spoken = frozenset[str]().union(*map(_terms_in, texts))
        self._foreign[[column_of[term] for term in spoken if term in column_of]] = 0
        like = queries.terms(HAS_LIKE)
        self._foreign[like.indices[like.data >= _LEAST_LIKENESS]] = 0

    @property
    def spoken_subjects(self) -> Ints:
        """The columns of the terms that can name a subject, and that a requirement has."""
        return np.flatnonzero(self._worth > self._foreign)

    def shares(self, numbers: Ints) -> Floats:
        """How much of each one's name is foreign."""
        checkpoint()
        terms = self._corpus.terms_of(numbers)
        names = with_data(terms, terms.data & IN_NAME > 0)
        return np.asarray(names @ self._foreign / (names @ self._worth + 1e-9))

    def in_names(self, numbers: Ints) -> Sparse:
        """These x terms: whether each one's own name has that foreign term."""
        checkpoint()
        terms = self._corpus.terms_of(numbers)
        return with_data(terms, (terms.data & IN_NAME > 0) & (self._foreign[terms.indices] > 0))

    def of(self, numbers: Iterable[int]) -> list[str]:
        """The most telling first: those in their own names, then those in types' members' names."""
        in_names, in_members = Counter[int](), Counter[int]()
        for number in numbers:
            documents, row = self._corpus.row_of(number)
            is_type = not self._corpus.catalogue.facts["is_method"][number]
            for column, entry in row_values(documents.terms, row).items():
                if int(entry) & IN_NAME:
                    in_names[column] += 1
                elif int(entry) & IN_OWNER and is_type:
                    in_members[column] += count_of(int(entry))
        columns = [column for column in in_names | in_members if self._foreign[column]]
        columns.sort(key=lambda each: (-in_names[each], -in_members[each] * self._foreign[each]))
        return [self._corpus.vocabulary.words[column] for column in columns]


def _product_name(catalogue: Catalogue) -> str:
    """The package that all production types are in."""
    facts = catalogue.facts
    is_top = facts["top"] == np.arange(len(facts))
    names = [catalogue.names[each] for each in np.flatnonzero(is_top & ~facts["is_test"]).tolist()]
    return commonprefix(names).rpartition(".")[0]


@lru_cache(maxsize=1 << 14)
def _terms_in(text: str) -> frozenset[str]:
    return frozenset(stems(matchable_words(text)))
