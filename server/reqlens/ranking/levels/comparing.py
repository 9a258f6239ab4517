"""Several measures of how alike a higher and a lower requirement are."""

from collections.abc import Sequence

import numpy as np

from reqlens.embedding.text import prose_text
from reqlens.ranking.arrays import (
    Embed,
    Floats,
    Sparse,
    counts_by_row,
    row_values,
    unit_rows,
    with_data,
)
from reqlens.ranking.corpus import saturated
from reqlens.ranking.counting import phrase_columns
from reqlens.ranking.levels.enhanced_cosine import EnhancedCosine, word_similarities
from reqlens.ranking.lexicon import Lexicon
from reqlens.ranking.queries import Question
from reqlens.ranking.terms import matchable_words
from reqlens.ranking.vectors import centred

_SIMILARITY_THRESHOLD = 0.55
_SYNONYM_THRESHOLD = 0.7


class Comparison:
    def __init__(self, upper: Sequence[Question], lower: Sequence[Question], embed: Embed) -> None:
        both, self._split = [*upper, *lower], len(upper)
        words = [matchable_words(each.whole) for each in both]
        lexicon = Lexicon.of(word for each in words for word in each)
        sequences = [lexicon.columns(each) for each in words]
        titles = [lexicon.columns(matchable_words(each.title[:1000])) for each in both]
        title_counts = counts_by_row(titles, len(lexicon))
        term_counts = counts_by_row(sequences, len(lexicon)) + title_counts
        terms = _tf_idf(term_counts)
        similarities = word_similarities(
            centred(embed(lexicon.words)), _SIMILARITY_THRESHOLD, _SYNONYM_THRESHOLD
        )
        self._terms, self._enhanced = terms, EnhancedCosine(terms[self._split :], similarities)
        pairs = [phrase_columns(each[:-1], each[1:], len(lexicon)) for each in sequences]
        distinct = np.unique(np.concatenate([np.zeros(0, np.int64), *pairs]))
        numbered = [np.searchsorted(distinct, each[each >= 0]) for each in pairs]
        phrases = _tf_idf(counts_by_row(numbered, len(distinct)))
        present = saturated(term_counts, (term_counts.nnz + 1) / (len(both) + 1), 0.5)
        title_terms = _tf_idf(title_counts)
        # For each measure by words: the higher side's vectors, and the lower side's.
        self._by_words = {
            name: (higher[: self._split], lower_side[self._split :].T.tocsr())
            for name, (higher, lower_side) in {
                "phrases": (phrases, phrases),
                "covered": (terms, present),
                "covering": (present, terms),
                "titles": (title_terms, title_terms),
            }.items()
        }
        self._centred = centred(embed([prose_text(each.whole) for each in both]))
        self._words = lexicon.words

    @property
    def shape(self) -> tuple[int, int]:
        return self._split, len(self._centred) - self._split

    def measures(self, rows: slice) -> dict[str, Floats]:
        """Each is some of the higher requirements x all lower ones."""
        split = self._split
        found = {name: (a[rows] @ b).toarray() for name, (a, b) in self._by_words.items()}
        found["enhanced"] = self._enhanced(self._terms[:split][rows])
        found["meaning"] = self._centred[:split][rows] @ self._centred[split:].T
        return found

    def shared_words(self, upper: int, lower: int) -> list[str]:
        """The telling ones first."""
        one, other = row_values(self._terms, upper), row_values(self._terms, self._split + lower)
        shared = sorted(
            one.keys() & other.keys(), key=lambda term: (-one[term] * other[term], term)
        )
        return [self._words[term] for term in shared]


def _tf_idf(counts: Sparse) -> Sparse:
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    rarity = np.log((counts.shape[0] + 2) / (holders + 1))
    return unit_rows(with_data(counts, np.log1p(counts.data) * rarity[counts.indices]))
