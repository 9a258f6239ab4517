"""The encoder with the cache in front of it, so that no text is embedded twice."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np

from reqlens.code.model import Declaration
from reqlens.embedding.batches import embed_batch
from reqlens.embedding.encoder import SENTENCE_MODEL, shared_encoder
from reqlens.embedding.text import CodeWords, code_words, text_key
from reqlens.engine.memo import BatchStep, Memo
from reqlens.ranking.arrays import Floats, Ints
from reqlens.ranking.vectors import Bytes, Vectors
from reqlens.runtime.cache import key_for

# In `Memo.runs`.
METHODS_EMBEDDED = "methods embedded"

_TEXTS_PER_BATCH = 128
_TEXTS_WORTH_WORKERS, _WORDS_WORTH_WORKERS = 4000, 30_000
_SENTENCES_PER_BATCH, _SENTENCES_WORTH_WORKERS = 16, 500
_RECENT_TEXTS = 1024

_Text = str | CodeWords


class Embedder:
    def __init__(self, memo: Memo, model: Path | None, stamp: object) -> None:
        self.encoder = shared_encoder(model, stamp)
        self._memo = memo
        # A search is sent again at each key, with nearly the same words.
        self._recent = lru_cache(_RECENT_TEXTS)(lambda text: self.encoder.embed([text])[0])
        self._prefix = key_for("vectors", self.encoder.identity)[:8]
        work = partial(embed_batch, model=model, stamp=stamp)
        self._step = BatchStep(
            "Embedding code", work, _TEXTS_PER_BATCH, _TEXTS_WORTH_WORKERS, joins_in=True
        )

    def code(self, declaration_at: Callable[[int], Declaration], keys: Ints) -> Vectors:
        """A row for each key of a declaration's text. A key of 0 gets no vector."""

        def text_at(row: int) -> CodeWords:
            declaration = declaration_at(row)
            self._memo.runs[METHODS_EMBEDDED] += declaration.is_method
            return code_words(declaration)

        return Vectors.of(self._rows(self._step, keys, text_at))

    def prose(self, texts: Sequence[str]) -> Floats:
        return self._units(texts, "Embedding words", _TEXTS_PER_BATCH, _WORDS_WORTH_WORKERS)

    def sentences(self, texts: Sequence[str]) -> Floats:
        """By the sentence model, which only a workspace with levels ever loads."""
        return self._of_sentences._units(
            texts, "Embedding requirements", _SENTENCES_PER_BATCH, _SENTENCES_WORTH_WORKERS
        )

    def for_search(self, texts: Sequence[str]) -> Floats:
        """It leaves out the cache, so any thread may call it."""
        return np.array([self._recent(text) for text in texts])

    @cached_property
    def _of_sentences(self) -> "Embedder":
        return Embedder(self._memo, SENTENCE_MODEL, None)

    def _units(self, texts: Sequence[str], name: str, batch: int, worth_workers: int) -> Floats:
        keys = np.array([text_key(text) for text in texts], np.int64)
        step = replace(self._step, name=name, batch_size=batch, least_for_workers=worth_workers)
        return Vectors.of(self._rows(step, keys, texts.__getitem__)).units()

    def _rows(self, step: BatchStep[_Text], keys: Ints, text_at: Callable[[int], _Text]) -> Bytes:
        size = self.encoder.dimensions
        rows = np.zeros((len(keys), size), np.int8)
        data = rows.ravel().view(np.uint8).data

        def take(row: int, vector: bytes) -> None:
            data[row * size : (row + 1) * size] = vector

        _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
        wanted = np.sort(firsts[keys[firsts] != 0])
        tasks = (
            (row, self._prefix + keys[row].tobytes(), partial(text_at, row))
            for row in map(int, wanted)
        )
        self._memo.each(step, tasks, len(wanted), take)
        repeated = np.flatnonzero((firsts[kinds] != np.arange(len(keys))) & (keys != 0))
        rows[repeated] = rows[firsts[kinds[repeated]]]
        return rows
