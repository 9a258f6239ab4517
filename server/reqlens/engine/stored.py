"""A workspace's counted and ranked index in the cache, so that a restart need not work it out."""

from array import array
from collections.abc import Callable
from pathlib import Path

import msgspec
import numpy as np
from msgspec.msgpack import Ext
from scipy.sparse import csr_array

from reqlens.code.relations import Relations
from reqlens.ranking.arrays import Floats, Ints
from reqlens.ranking.corpus import Level, LevelName
from reqlens.ranking.first_stage import Yardsticks
from reqlens.ranking.lexicon import Lexicon
from reqlens.ranking.queries import Queries
from reqlens.ranking.shortlist import Pool, Shortlist
from reqlens.runtime.cache import Cache, key_for

# Arrays go in pieces, which takes little memory and lets a keystroke in between.
_PIECE_BYTES = 2**21
_DENSE, _SPARSE, _NUMBERS = range(3)


class Pass(msgspec.Struct, frozen=True):
    """The fields of a `Corpus` and of `Matches` that take time to work out."""

    corpus: tuple[Lexicon, dict[LevelName, Level], Ints, Ints]
    relations: Relations
    # None after a search, which ranks no requirements.
    matches: tuple[Queries, Yardsticks, dict[Pool, Shortlist], dict[Pool, Floats]] | None


class _GoneError(Exception):
    """A piece was dropped, or is of another pass."""


class StoredPass:
    """Each root has one, and a newer one takes its place. So edits never fill the cache."""

    def __init__(
        self, cache: Cache, root: Path, essence: bytes, checkpoint: Callable[[], None]
    ) -> None:
        """`essence` stands for all that the pass depends on."""
        self._cache, self._root, self._checkpoint = cache, str(root), checkpoint
        self._essence = essence
        self._pieces = 0

    def read(self) -> Pass | None:
        try:
            return msgspec.msgpack.decode(self._get(0), type=Pass, ext_hook=self._unpack)
        except (_GoneError, msgspec.DecodeError):
            return None

    def write(self, found: Pass) -> None:
        self._put(0, msgspec.msgpack.encode(found, enc_hook=self._pack))

    def _pack(self, value: object) -> Ext:
        parts: object
        if isinstance(value, np.ndarray):
            data, first = value.ravel().view(np.uint8), self._pieces + 1
            for start in range(0, len(data), _PIECE_BYTES):
                self._pieces += 1
                self._put(self._pieces, data[start : start + _PIECE_BYTES].tobytes())
            kind, parts = _DENSE, (value.shape, value.dtype.str, first)
        elif isinstance(value, csr_array):
            kind, parts = _SPARSE, (value.shape, value.data, value.indices, value.indptr)
        else:
            kind, parts = _NUMBERS, (np.array(value),)
        return Ext(kind, msgspec.msgpack.encode(parts, enc_hook=self._pack))

    def _unpack(self, kind: int, packed: memoryview) -> object:
        parts = msgspec.msgpack.decode(packed, ext_hook=self._unpack)
        if kind == _SPARSE:
            return csr_array(tuple(parts[1:]), tuple(parts[0]))
        if kind == _NUMBERS:
            return array("i", parts[0].tobytes())
        value = np.empty(*parts[:2])
        data = value.ravel().view(np.uint8)
        for number, start in enumerate(range(0, len(data), _PIECE_BYTES), parts[2]):
            data[start : start + _PIECE_BYTES] = np.frombuffer(self._get(number), np.uint8)
        return value

    def _put(self, number: int, data: bytes) -> None:
        self._checkpoint()
        # Each piece is marked, since another process may write another pass in the same places.
        self._cache.put({self._key(number): self._essence + data})

    def _get(self, number: int) -> memoryview:
        self._checkpoint()
        key = self._key(number)
        if not (data := self._cache.get([key]).get(key, b"")).startswith(self._essence):
            raise _GoneError
        return memoryview(data)[len(self._essence) :]

    def _key(self, number: int) -> bytes:
        return key_for("pass", self._root, str(number))
