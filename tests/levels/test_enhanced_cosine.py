"""What the paper promises of its similarity."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array, eye_array

from reqlens.embedding.encoder import Encoder
from reqlens.ranking.levels.enhanced_cosine import EnhancedCosine, word_similarities

WORDS = 7

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
texts = arrays(np.float32, (4, WORDS), elements=st.sampled_from([0, 0, 0.25, 1, 3, 40]))
vectors = arrays(np.float32, (WORDS, 3), elements=st.integers(-3, 3))
thresholds = st.floats(0, 1)


def unit(rows):
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def compare(some, others, similarities):
    return EnhancedCosine(csr_array(others), similarities)(csr_array(some))


@seeded
@given(texts, texts, vectors, thresholds, thresholds)
def test_it_is_symmetric_and_bounded(some, others, words, least, most):
    similarities = word_similarities(unit(words), least, most)
    scores = compare(some, others, similarities)
    assert scores == pytest.approx(compare(others, some, similarities).T, abs=1e-5)
    assert ((scores >= 0) & (scores <= 1 + 1e-5)).all()


@seeded
@given(texts, texts)
def test_under_the_identity_it_is_the_plain_cosine(some, others):
    scores = compare(some, others, eye_array(WORDS, dtype=np.float32, format="csr"))
    assert scores == pytest.approx(unit(some) @ unit(others).T, abs=1e-5)


@seeded
@given(vectors, thresholds, thresholds)
def test_both_thresholds_hold(words, least, most):
    related = word_similarities(unit(words), least, most).toarray() - np.eye(WORDS)
    assert related.diagonal() == pytest.approx(0)
    assert not related[unit(words) @ unit(words).T < least - 1e-5].any()
    assert (related.sum(axis=1) <= most + 1e-5).all()


def test_a_worked_example():
    words = np.array([[1, 0], [0.8, 0.6], [0, 1]], np.float32)
    # The second word's relations, .8 and .6, are scaled from 1.4 down to .7.
    similarities = word_similarities(words, 0.5, 0.7)
    expected = [[1, 0.7, 0], [0.4, 1, 0.3], [0, 0.6, 1]]
    assert similarities.toarray() == pytest.approx(np.array(expected))
    [[score]] = compare([[1.0, 0, 0]], [[0, 1.0, 0]], similarities)
    assert score == pytest.approx((0.7 / np.sqrt(1.85) + 0.4 / np.sqrt(1.16)) / 2)


def test_many_words_are_compared_in_blocks_and_kept_sparse():
    words = unit(np.random.default_rng(0).normal(size=(1200, 16)).astype(np.float32))
    similarities = word_similarities(words, 0.7, 1000)
    cosines = words @ words.T
    assert np.allclose(similarities.toarray(), np.where(cosines >= 0.7, cosines, 0), atol=1e-5)
    assert similarities.nnz < 5 * len(words)


def test_the_papers_login_example():
    pytest.importorskip("simplemma")
    from reqlens_encoder.evaluation.plain_enhanced_cosine import PlainEnhancedCosine, Thresholds

    phrases = ["use authentication", "add login", "play football"]
    scores = PlainEnhancedCosine(phrases, phrases, Encoder()).scores(Thresholds())
    assert scores[0, 1] > max(scores[0, 2], scores[1, 2])
