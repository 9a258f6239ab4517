"""The terms of all code, which is all that a search by keywords needs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.code.catalogue import Catalogue
from reqlens.ranking.arrays import Ints
from reqlens.ranking.counting import IN_NAME, count_terms
from reqlens.ranking.documents import Documents, TermStatistics
from reqlens.ranking.file_terms import FileTerms
from reqlens.ranking.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class TermIndex:
    """A declaration's row is its number."""

    catalogue: Catalogue
    vocabulary: Vocabulary
    statistics: TermStatistics
    documents: Documents

    @classmethod
    def of(cls, catalogue: Catalogue, files: Sequence[FileTerms]) -> "TermIndex":
        words: set[str] = set()
        for file in files:
            checkpoint("Counting words")
            words.update(file.words.split())
        vocabulary = Vocabulary.of(words)
        is_method, tops = catalogue.facts["is_method"], catalogue.facts["top"]
        terms = count_terms(files, vocabulary, is_method, tops)
        statistics = TermStatistics.of(terms, is_method, tops == np.arange(len(tops)))
        documents = Documents.of(files, terms, is_method, statistics)
        return cls(catalogue, vocabulary, statistics, documents)

    @property
    def named_terms(self) -> Ints:
        """The columns of the terms that stand in names."""
        terms = self.documents.terms
        return np.unique(terms.indices[terms.data & IN_NAME > 0])
