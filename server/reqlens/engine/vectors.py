"""Holds the encoder's vectors by text, so that no text is ever embedded twice."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from reqlens.embedding.encoder import shared_encoder
from reqlens.ranking.arrays import Floats, Ints
from reqlens.ranking.vectors import CodeVectors, as_unit_vectors, inverse_lengths, quantised
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Progress, Workers, batched

_TEXTS_PER_BATCH = 64
_KEYS_PER_LOAD = 4096


def text_key(text: str) -> int:
    digest = hashlib.sha256(text.encode(errors="replace")).digest()
    return int.from_bytes(digest[:8], signed=True)


def keys_of(texts: Sequence[str]) -> Ints:
    return np.array([text_key(text) for text in texts], np.int64)


class _Rows:
    """Each key's row, counted from 1 in the order of adding. A dict would take seven times more."""

    def __init__(self) -> None:
        self.count = 0
        self._keys: Ints = np.zeros(0, np.int64)
        self._rows: Ints = np.zeros(0, np.int32)
        self._unsorted: list[Ints] = []

    def add(self, keys: Ints) -> None:
        self._unsorted.append(keys)
        self.count += len(keys)

    def of(self, keys: Ints) -> Ints:
        """0 for a key that has none."""
        if not self.count:
            return np.zeros(len(keys), np.int32)
        if self._unsorted:
            added = np.concatenate(self._unsorted)
            order = np.argsort(added)
            places = np.searchsorted(self._keys, added[order])
            self._rows = np.insert(self._rows, places, order + len(self._keys) + 1)
            self._keys, self._unsorted = np.insert(self._keys, places, added[order]), []
        places = np.searchsorted(self._keys, keys).clip(max=self.count - 1)
        return np.asarray(self._rows[places] * (self._keys[places] == keys))


class VectorStore:
    """Rows are only ever added to a matrix, so a snapshot can keep using the one that it has."""

    def __init__(self, model: Path | None, stamp: object, cache: Cache, workers: Workers) -> None:
        self.encoder = shared_encoder(model, stamp)
        self._work = partial(_embed_batch, model=model, stamp=stamp)
        self._cache, self._workers = cache, workers
        self._prefix = bytes.fromhex(self.encoder.identity[:16])
        self._rows = _Rows()
        self._matrix = np.zeros((1, self.encoder.dimensions), np.int8)
        self._inverse_lengths = np.ones(1, np.float32)

    def for_ranking(self, keys: Mapping[str, Ints]) -> CodeVectors:
        matrix, encoder = self._matrix[: self._rows.count + 1], self.encoder
        rows = {name: self._rows.of(each) for name, each in keys.items()}
        floor, scale = encoder.similarity_floor, encoder.similarity_scale
        return CodeVectors(matrix, self._inverse_lengths, rows, floor, scale)

    def load(self, keys: Ints, progress: Progress) -> list[int]:
        """Take what the cache has, and return the keys that are still missing."""
        # In order, they lie side by side in the cache's index.
        wanted, missing = np.unique(keys[self._rows.of(keys) == 0]), list[int]()
        self._reserve(len(wanted))
        size = self.encoder.dimensions
        for start in range(0, len(wanted), _KEYS_PER_LOAD):
            progress("Loading vectors", start, len(wanted))
            by_name = {self._name(key): key for key in wanted[start:][:_KEYS_PER_LOAD].tolist()}
            found = {n: v for n, v in self._cache.get(list(by_name)).items() if len(v) == size}
            self._add([by_name[name] for name in found], b"".join(found.values()))
            missing += [key for name, key in by_name.items() if name not in found]
        return missing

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
        keys = keys_of(texts)
        missing, before = self.load(keys, progress), self._rows.count
        by_key = dict(zip(keys.tolist(), texts, strict=True))

        def report(_: Sequence[int]) -> None:
            progress("Embedding requirements", self._rows.count - before, len(missing))

        self.embed(missing, by_key.__getitem__, report)
        return as_unit_vectors(self._matrix[self._rows.of(keys)])

    def shed(self, in_use: Ints) -> None:
        """Let go of other vectors once they are many. The cache still has them."""
        if self._rows.count > len(in_use) * 1.2 + 2000:
            kept = np.unique(in_use[self._rows.of(in_use) > 0])
            rows = np.append(0, self._rows.of(kept))
            self._matrix, self._inverse_lengths = self._matrix[rows], self._inverse_lengths[rows]
            self._rows = _Rows()
            self._rows.add(kept)

    def _name(self, key: int) -> bytes:
        return self._prefix + key.to_bytes(8, signed=True)

    def _reserve(self, more: int) -> None:
        used = self._rows.count + 1
        if used + more > len(self._matrix):
            # Untouched pages of the spare rows take no memory.
            larger = np.zeros((int((used + more) * 1.25) + 2048, self._matrix.shape[1]), np.int8)
            larger[:used] = self._matrix[:used]
            self._matrix = larger
            self._inverse_lengths = np.resize(self._inverse_lengths, len(larger))

    def _add(self, keys: list[int], data: bytes) -> None:
        first = self._rows.count + 1
        vectors = np.frombuffer(data, np.int8).reshape(len(keys), self.encoder.dimensions)
        self._matrix[first : first + len(keys)] = vectors
        self._inverse_lengths[first : first + len(keys)] = inverse_lengths(vectors)
        self._rows.add(np.array(keys, np.int64))


def _embed_batch(texts: dict[int, str], model: Path | None, stamp: object) -> bytes:
    """Runs in a worker."""
    return quantised(shared_encoder(model, stamp).embed(list(texts.values()))).tobytes()
