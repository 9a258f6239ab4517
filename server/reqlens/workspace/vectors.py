"""Holds the encoder's vectors by text, so that no text is ever embedded twice."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from reqlens.embedding.encoder import Encoder
from reqlens.ranking.arrays import Floats, Ints
from reqlens.ranking.corpus import LevelName
from reqlens.ranking.vectors import CodeVectors, as_unit_vectors, inverse_lengths, quantised
from reqlens.workspace.cache import Cache
from reqlens.workspace.workers import Progress, Workers, batched

_TEXTS_PER_BATCH = 64
_KEYS_PER_LOAD = 8192


def text_key(text: str) -> int:
    digest = hashlib.sha256(text.encode(errors="replace")).digest()
    return int.from_bytes(digest[:8], signed=True)


@lru_cache(maxsize=4)
def shared_encoder(folder: Path | None, stamp: object = None) -> Encoder:
    """One loaded model for each process. A new `stamp` reads the folder again."""
    return Encoder(folder)


class VectorStore:
    """Rows are only ever added to a matrix, so a snapshot can keep using the one that it has."""

    def __init__(self, model: Path | None, stamp: object, cache: Cache, workers: Workers) -> None:
        self.encoder = shared_encoder(model, stamp)
        self._work = partial(_embed_batch, model=model, stamp=stamp)
        self._cache, self._workers = cache, workers
        self._prefix = bytes.fromhex(self.encoder.identity[:16])
        self._rows: dict[int, int] = {}
        self._matrix = np.zeros((1, self.encoder.dimensions), np.int8)
        self._inverse_lengths = np.ones(1, np.float32)

    def for_ranking(self, rows: Mapping[LevelName, Ints]) -> CodeVectors:
        matrix, encoder = self._matrix[: len(self._rows) + 1], self.encoder
        floor, scale = encoder.similarity_floor, encoder.similarity_scale
        return CodeVectors(matrix, self._inverse_lengths, rows, floor, scale)

    def rows(self, keys: Iterable[int]) -> Ints:
        """0 for a text that has no vector yet."""
        return np.array([self._rows.get(key, 0) for key in keys], np.int32)

    def load(self, keys: Iterable[int], progress: Progress) -> list[int]:
        """Take what the cache has, and return the keys that are still missing."""
        wanted = [key for key in dict.fromkeys(keys) if key not in self._rows]
        self._reserve(len(wanted))
        size = self.encoder.dimensions
        for number, batch in enumerate(batched(wanted, _KEYS_PER_LOAD)):
            progress("Loading vectors", number * _KEYS_PER_LOAD, len(wanted))
            by_name = {self._name(key): key for key in batch}
            found = {n: v for n, v in self._cache.get(list(by_name)).items() if len(v) == size}
            self._add([by_name[name] for name in found], b"".join(found.values()))
        return [key for key in wanted if key not in self._rows]

    def embed(
        self,
        keys: Sequence[int],
        text_of: Callable[[int], str],
        done: Callable[[Sequence[int]], None],
    ) -> None:
        """`done` hears of each finished batch, and may raise to cancel the rest."""
        self._reserve(len(keys))
        batches = ({key: text_of(key) for key in some} for some in batched(keys, _TEXTS_PER_BATCH))
        size, is_large = self.encoder.dimensions, len(keys) > _TEXTS_PER_BATCH
        for texts, data in self._workers.map(self._work, batches, is_large, frees_interpreter=True):
            self._add(list(texts), data)
            self._cache.put(
                {self._name(key): data[n * size : (n + 1) * size] for n, key in enumerate(texts)}
            )
            done(list(texts))

    def vectors_of(self, texts: Sequence[str], progress: Progress) -> Floats:
        keys = [text_key(text) for text in texts]
        missing, before = self.load(keys, progress), len(self._rows)
        by_key = dict(zip(keys, texts, strict=True))

        def report(_: Sequence[int]) -> None:
            progress("Embedding requirements", len(self._rows) - before, len(missing))

        self.embed(missing, by_key.__getitem__, report)
        return as_unit_vectors(self._matrix[self.rows(keys)])

    def shed(self, in_use: Sequence[int]) -> None:
        """Let go of other vectors once they are many. The cache still has them."""
        if len(self._rows) > len(in_use) * 1.2 + 2000:
            kept = [key for key in dict.fromkeys(in_use) if key in self._rows]
            rows = np.append(0, self.rows(kept))
            self._matrix, self._inverse_lengths = self._matrix[rows], self._inverse_lengths[rows]
            self._rows = {key: row for row, key in enumerate(kept, 1)}

    def _name(self, key: int) -> bytes:
        return self._prefix + key.to_bytes(8, signed=True)

    def _reserve(self, more: int) -> None:
        used = len(self._rows) + 1
        if used + more > len(self._matrix):
            # Untouched pages of the spare rows take no memory.
            larger = np.zeros((int((used + more) * 1.25) + 2048, self._matrix.shape[1]), np.int8)
            larger[:used] = self._matrix[:used]
            self._matrix = larger
            self._inverse_lengths = np.resize(self._inverse_lengths, len(larger))

    def _add(self, keys: list[int], data: bytes) -> None:
        first = len(self._rows) + 1
        vectors = np.frombuffer(data, np.int8).reshape(len(keys), self.encoder.dimensions)
        self._matrix[first : first + len(keys)] = vectors
        self._inverse_lengths[first : first + len(keys)] = inverse_lengths(vectors)
        self._rows.update(zip(keys, range(first, first + len(keys)), strict=True))


def _embed_batch(texts: dict[int, str], model: Path | None, stamp: object) -> bytes:
    """Runs in a worker."""
    return quantised(shared_encoder(model, stamp).embed(list(texts.values()))).tobytes()
