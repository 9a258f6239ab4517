"""Which of the code's terms a word is like: by meaning, or as its abbreviation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.embedding.batches import quantised
from reqlens.ranking.arrays import Embed, Floats, Ints
from reqlens.ranking.term_index import TermIndex
from reqlens.ranking.terms import stems
from reqlens.ranking.vectors import Vectors, centre_of
from reqlens.ranking.vocabulary import Vocabulary

_MOST_LIKE_WORDS = 6
_LEAST_COSINE = 0.35
_WORDS_PER_BLOCK = 64

# How much each column's term is like a word, in 0..1.
Likeness = dict[int, float]


@dataclass(frozen=True, eq=False)
class Thesaurus:
    # The columns of the terms in names, and their words' vectors less the centre of those.
    named: Ints
    vectors: Vectors
    centre: Floats

    @classmethod
    def of(cls, index: TermIndex, embed: Embed) -> "Thesaurus":
        named = index.named_terms
        meanings = embed([index.vocabulary.words[column] for column in named])
        centre = centre_of(meanings)
        return cls(named, Vectors.of(quantised(meanings - centre)), centre)

    def like(self, words: Sequence[str], meanings: Floats, terms: Vocabulary) -> list[Likeness]:
        """For each word, given with its vector."""
        found = [dict(terms.spelt_alike(term)) for term in stems(words)]
        for start in range(0, len(words), _WORDS_PER_BLOCK):
            checkpoint()
            block = slice(start, start + _WORDS_PER_BLOCK)
            cosines = self.vectors.cosines(Vectors.of(quantised(meanings[block] - self.centre)))
            for likeness, row in zip(found[block], cosines, strict=True):
                near = np.flatnonzero(row > _LEAST_COSINE)
                best = near[np.argsort(-row[near], kind="stable")[:_MOST_LIKE_WORDS]]
                for column, cosine in zip(
                    self.named[best].tolist(), row[best].tolist(), strict=True
                ):
                    nearness = min((cosine - _LEAST_COSINE) / (1 - _LEAST_COSINE), 1)
                    likeness[column] = max(likeness.get(column, 0), nearness)
        return found
