"""The enhanced cosine of Mohammad, Sonbol and Rebdawi (arXiv:2406.14310).

It is the cosine of TF-IDF vectors, in which a word also counts a little for the words like it.
"""

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from reqlens.ranking.arrays import Floats, Sparse, scale_rows, unit_rows

_WORDS_PER_BLOCK = 512


def word_similarities(
    vectors: Floats, similarity_threshold: float, synonym_threshold: float
) -> Sparse:
    """Words x words, from their unit vectors, with 1 on the diagonal.

    Cosines below the first threshold are dropped. Where those left of a word sum to more than the
    second, they are scaled down to it: related words add to exact matches and never replace them.
    """
    blocks = [csr_array((0, len(vectors)), dtype=np.float32)]
    for start in range(0, len(vectors), _WORDS_PER_BLOCK):
        cosines = vectors[start : start + _WORDS_PER_BLOCK] @ vectors.T
        np.fill_diagonal(cosines[:, start:], 0)
        cosines[cosines < max(similarity_threshold, 0)] = 0
        blocks.append(csr_array(cosines))
    related = vstack(blocks, format="csr")
    excess = np.maximum(related.sum(axis=1) / max(synonym_threshold, 1e-9), 1)
    return (scale_rows(related, excess) + eye_array(len(vectors), dtype=np.float32)).tocsr()


class EnhancedCosine:
    """(cos(A, S B) + cos(B, S A)) / 2, between any texts A and some fixed texts B."""

    def __init__(self, texts: Sparse, similarities: Sparse) -> None:
        self._spread = similarities.T.tocsr()
        self._plain = unit_rows(texts).T.tocsr()
        self._widened = unit_rows(texts @ self._spread).T.tocsr()

    def __call__(self, others: Sparse) -> Floats:
        """Others x texts."""
        one_way = (unit_rows(others) @ self._widened).toarray()
        other_way = (unit_rows(others @ self._spread) @ self._plain).toarray()
        return np.asarray((one_way + other_way) / 2)
