"""The enhanced cosine as Mohammad, Sonbol and Rebdawi published it, with nothing added."""

from collections.abc import Sequence

import numpy as np
import simplemma
from msgspec import Struct
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from reqlens.base.problems import InputError
from reqlens.base.words import split_words
from reqlens.embedding.encoder import Encoder
from reqlens.ranking.arrays import Floats
from reqlens.ranking.levels.enhanced_cosine import EnhancedCosine, word_similarities


class Thresholds(Struct, frozen=True):
    """The paper gives no values. These are what `benchmarks/levels_paper.py` chooses."""

    similarity_threshold: float = 0.3
    synonym_threshold: float = 1.0


class PlainEnhancedCosine:
    def __init__(self, upper: Sequence[str], lower: Sequence[str], encoder: Encoder) -> None:
        documents = [lemmas(text) for text in (*upper, *lower)]
        if not any(documents):
            raise InputError("the requirements have no words to match")
        weigher = TfidfVectorizer(analyzer=list, dtype=np.float32)
        weights = csr_array(weigher.fit_transform(documents))
        self._upper = weights[: len(upper)]
        self._lower = weights[len(upper) :]
        self._word_vectors = encoder.embed(weigher.get_feature_names_out().tolist())

    def scores(self, thresholds: Thresholds) -> Floats:
        """Higher x lower requirements."""
        similarities = word_similarities(
            self._word_vectors, thresholds.similarity_threshold, thresholds.synonym_threshold
        )
        return EnhancedCosine(self._lower, similarities)(self._upper)


def lemmas(text: str) -> list[str]:
    words = (word for word in split_words(text) if len(word) > 1 and word not in ENGLISH_STOP_WORDS)
    return [simplemma.lemmatize(word, lang="en").lower() for word in words]
