"""Finds each foreign word's English words."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from torch import Tensor

from reqlens.ranking.terms import stems
from reqlens_encoder.glossary.words import words_in
from reqlens_encoder.pairs import Pair
from reqlens_encoder.training.loop import fast_precision

_WORDS_PER_BLOCK = 2048
_CANDIDATES = 20
_MOST_SENSES = 4
_LEAST_COSINE = 0.5
# How far a further sense may lie behind the first.
_MARGIN = 0.2
# What it is worth that translators chose the word, and that software speaks of it at all.
_TRANSLATORS, _USE = 0.3, 0.02


def senses(
    foreign: Sequence[str], english: Sequence[str], vectors: Tensor, pairs: Sequence[Pair]
) -> Iterator[tuple[str, list[str]]]:
    """`vectors` has a row for each English word, and then for each foreign one."""
    targets, sources = vectors[: len(english)], vectors[len(english) :]
    together, uses = _translators_choices(foreign, english, pairs)
    # Some words lie near everything, and would translate too much.
    sample = sources[:: len(sources) // 8192 + 1]
    crowding = (targets @ sample.T).topk(min(10, len(sample))).values.mean(dim=1)
    prior = _USE * torch.from_numpy(np.log1p(uses).clip(max=3)) - 0.25 * crowding
    terms = stems(english)
    for start in range(0, len(foreign), _WORDS_PER_BLOCK):
        block = slice(start, start + _WORDS_PER_BLOCK)
        with fast_precision(vectors.device):
            cosines = (sources[block] @ targets.T).float()
        cosines += _TRANSLATORS * torch.from_numpy(together[block].toarray())
        scores, columns = (cosines + prior).topk(min(_CANDIDATES, len(english)))
        is_kept = (scores >= scores[:, :1] - _MARGIN) & (
            cosines.gather(1, columns) >= _LEAST_COSINE
        )
        for word, row, kept in zip(foreign[block], columns.numpy(), is_kept.numpy(), strict=True):
            by_term: dict[str, str] = {}
            for column in row[kept].tolist():
                by_term.setdefault(terms[column], english[column])
            if by_term:
                yield word, list(by_term.values())[:_MOST_SENSES]


def _translators_choices(
    foreign: Sequence[str], english: Sequence[str], pairs: Sequence[Pair]
) -> tuple[csr_array, np.ndarray]:
    """Foreign x English: the share of a word's messages whose original has the other, less for an
    English word that is common anyway. And in how many messages each English word is."""

    def holders(words: Sequence[str], texts: list[str]) -> csr_array:
        counter = CountVectorizer(
            analyzer=words_in, vocabulary=words, binary=True, dtype=np.float32
        )
        return csr_array(counter.transform(texts))

    sources = holders(foreign, [pair.query for pair in pairs])
    targets = holders(english, [pair.target for pair in pairs])
    uses = targets.sum(axis=0)
    shares = (sources.T @ targets) / (sources.sum(axis=0)[:, None] + 1)
    return csr_array(shares * (100 / (uses + 100)) ** 0.25, dtype=np.float32), uses
