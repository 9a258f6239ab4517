"""How the code uses each term. That tells what a product is about from how it is built."""

from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from reqlens.base.cancellation import checkpoint
from reqlens.ranking.arrays import Flags, Floats, Ints, Sparse, stacked
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.counting import IN_NAME, IN_OWNER
from reqlens.ranking.documents import Documents
from reqlens.ranking.signals import Signals
from reqlens.ranking.terms import matchable_words
from reqlens.ranking.untraced.plumbing import PLUMBING_TERMS

# A longer term is several words run together.
_SHORTEST_TERM, _LONGEST_TERM = 3, 15
# A term in more types than both of these is the whole product's, whatever the requirements call it.
_MOST_USERS, _MOST_SHARE_OF_USERS = 4, 0.25


@dataclass(frozen=True, eq=False)
class Naming:
    corpus: Corpus

    @cached_property
    def names(self) -> Sparse:
        """Numbers x terms: 1 where its own name has that term."""
        checkpoint()
        return stacked([self._usage.names, _names_in(self.corpus.patch)])[self.corpus.rows]

    @cached_property
    def worth(self) -> Floats:
        """By column: the term's rarity if it can name a feature at all, else 0."""
        vocabulary = self.corpus.vocabulary
        can_name = self._usage.can_name.copy()
        later = slice(vocabulary.sorted_count, len(vocabulary.terms))
        can_name[later] = [*map(_can_name, vocabulary.terms[later])]
        return np.asarray(self.corpus.statistics.rarity * can_name)

    @property
    def is_contained(self) -> Flags:
        """By column: whether most types that use the term have it in a name of their own."""
        return np.asarray(2 * (self._usage.namers + 1) > self._usage.users + 1)

    @cached_property
    def signals(self) -> Signals:
        """By column. What a product is about gets types and tests named after it."""
        facts = self.corpus.catalogue.facts
        is_live, is_test = facts["is_live"], facts["is_test"]
        kinds = {
            "named_types": is_live & ~is_test & (facts["top"] == np.arange(len(facts))),
            "named_methods": facts["is_significant"],
            "named_tests": is_live & is_test,
        }
        signals = {name: np.log1p(flags @ self.names) for name, flags in kinds.items()}
        return signals | {"using_types": np.log1p(self._usage.users)}

    def in_names_of(self, numbers: Ints) -> Flags:
        """By column."""
        return np.asarray(np.bincount(self.names[numbers].indices, minlength=len(self.worth)) > 0)

    @property
    def _usage(self) -> "_Usage":
        if self.corpus.base not in _usages:
            _usages[self.corpus.base] = _Usage.of(self.corpus)
        return _usages[self.corpus.base]


@dataclass(frozen=True, eq=False)
class _Usage:
    """As of the last refresh: a pass over all terms is too much for an edit."""

    names: Sparse
    # By column: how many types with logic have it anywhere, and in their own or a member's name.
    users: Ints
    namers: Ints
    can_name: Flags

    @classmethod
    def of(cls, corpus: Corpus) -> "_Usage":
        checkpoint()
        vocabulary, facts = corpus.vocabulary, corpus.catalogue.facts[: len(corpus.base)]
        tops = facts["top"][facts["is_significant"] | facts["is_triggered"]]
        types = np.unique(tops[tops >= 0])
        terms = corpus.base.terms[types]
        users = np.bincount(terms.indices, minlength=vocabulary.width)
        in_names = terms.indices[terms.data & (IN_NAME | IN_OWNER) > 0]
        checkpoint()
        can_name = np.zeros(vocabulary.width, np.bool_)
        can_name[: len(vocabulary.terms)] = [*map(_can_name, vocabulary.terms)]
        can_name &= users <= max(_MOST_USERS, _MOST_SHARE_OF_USERS * len(types))
        product = commonprefix([corpus.catalogue.names[each] for each in types.tolist()])
        own = vocabulary.columns(matchable_words(product.rpartition(".")[0]))
        can_name[own[own >= 0]] = False
        namers = np.bincount(in_names, minlength=vocabulary.width)
        return cls(_names_in(corpus.base), users, namers, can_name)


_usages = WeakKeyDictionary[Documents, _Usage]()


def _names_in(documents: Documents) -> Sparse:
    checkpoint()
    terms = documents.terms
    places = np.flatnonzero(terms.data & IN_NAME)
    starts = np.searchsorted(places, terms.indptr).astype(np.int32)
    return csr_array((np.ones(len(places), np.float32), terms.indices[places], starts), terms.shape)


def _can_name(term: str) -> bool:
    is_word = _SHORTEST_TERM <= len(term) <= _LONGEST_TERM and term.isalpha()
    return is_word and term not in PLUMBING_TERMS
