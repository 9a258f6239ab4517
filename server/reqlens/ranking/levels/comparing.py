"""Several measures of how alike a higher and a lower requirement are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reqlens.embedding.text import prose_text
from reqlens.ranking.arrays import (
    Embed,
    Floats,
    Ints,
    Sparse,
    counts,
    row_values,
    unit_rows,
    with_data,
)
from reqlens.ranking.documents import damping
from reqlens.ranking.levels.enhanced_cosine import EnhancedCosine, word_similarities
from reqlens.ranking.queries import Question
from reqlens.ranking.terms import matchable_words
from reqlens.ranking.vectors import centred
from reqlens.ranking.vocabulary import Vocabulary

_SIMILARITY_THRESHOLD = 0.55
_SYNONYM_THRESHOLD = 0.7
_LENGTH_PENALTY = 0.5
# Of the likeness in meaning. The rest is by the workspace's model, which may know its language.
_SENTENCE_SHARE = 0.75


class Encoders(NamedTuple):
    own: Embed
    # Without it, meaning counts for less and words for more.
    sentences: Embed | None


class Comparison:
    def __init__(
        self, upper: Sequence[Question], lower: Sequence[Question], encoders: Encoders
    ) -> None:
        both = [*upper, *lower]
        self._split = len(upper)
        words = [matchable_words(each.whole) for each in both]
        vocabulary = Vocabulary.of(word for each in words for word in each)
        sequences = [vocabulary.columns(each) for each in words]
        titles = [vocabulary.columns(matchable_words(each.title[:1000])) for each in both]
        title_counts = _counts_by_row(titles, len(vocabulary.terms))
        term_counts = _counts_by_row(sequences, len(vocabulary.terms)) + title_counts
        terms = _tf_idf(term_counts)
        similarities = word_similarities(
            centred(encoders.own(vocabulary.words)), _SIMILARITY_THRESHOLD, _SYNONYM_THRESHOLD
        )
        self._terms = terms
        self._enhanced = EnhancedCosine(terms[self._split :], similarities)
        pairs = [_phrases(each, len(vocabulary.terms)) for each in sequences]
        distinct = np.unique(np.concatenate([np.zeros(0, np.int64), *pairs]))
        numbered = [np.searchsorted(distinct, each) for each in pairs]
        phrases = _tf_idf(_counts_by_row(numbered, len(distinct)))
        present = _saturated(term_counts)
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
        texts = [prose_text(each.whole) for each in both]
        shares = ((encoders.sentences, _SENTENCE_SHARE), (encoders.own, 1 - _SENTENCE_SHARE))
        # The product of two such rows is the weighted sum of the models' cosines.
        self._centred = np.hstack(
            [centred(embed(texts)) * share**0.5 for embed, share in shares if embed]
        )
        self._words = vocabulary.words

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


def _phrases(terms: Ints, width: int) -> Ints:
    """A number for each two different neighbours, in any order: "account is locked" has one."""
    low, high = np.minimum(terms[:-1], terms[1:]), np.maximum(terms[:-1], terms[1:])
    return np.asarray((low.astype(np.int64) * width + high)[low != high])


def _counts_by_row(rows: Sequence[Ints], width: int) -> Sparse:
    """How often each column is listed in each row."""
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    return counts(owners, np.concatenate(rows), (len(rows), width))


def _saturated(totals: Sparse) -> Sparse:
    """BM25's term frequencies, in 0..1."""
    lengths = np.diff(totals.indptr)
    usual_length = (totals.nnz + 1) / (len(lengths) + 1)
    dampings = np.repeat(damping(lengths / usual_length, _LENGTH_PENALTY), lengths)
    return with_data(totals, totals.data / (totals.data + dampings))


def _tf_idf(totals: Sparse) -> Sparse:
    holders = np.bincount(totals.indices, minlength=totals.shape[1])
    rarity = np.log((totals.shape[0] + 2) / (holders + 1))
    return unit_rows(with_data(totals, np.log1p(totals.data) * rarity[totals.indices]))
