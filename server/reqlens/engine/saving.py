"""Puts a step's result into the cache, arrays and all."""

from ast import literal_eval
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
from msgspec.msgpack import Ext
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from scipy.sparse import csr_array

from reqlens.base.cancellation import checkpoint
from reqlens.runtime.cache import KEY_BYTES, Cache, key_for

# Large arrays go in pieces, which takes little memory and lets a keystroke in between.
_PIECE_BYTES = 2**21
_DENSE, _SPARSE = range(2)

Value = TypeVar("Value")


class _GoneError(Exception):
    """A piece was dropped, or belongs to another result."""


class Slot:
    """A root has one for each step, and a newer result replaces the older. So none pile up."""

    def __init__(self, cache: Cache, root: Path, step: str) -> None:
        self._cache = cache
        self._name = (step, str(root))
        self._key = b""
        self._pieces = 0

    def read(self, key: bytes | None, kind: type[Value]) -> Value | None:
        """With no key, whatever is there."""
        try:
            self._key = b""
            self._key = bytes(self._get(0))
            if key not in (None, self._key):
                return None
            return msgspec.msgpack.decode(self._get(1), type=kind, ext_hook=self._unpack)
        except (_GoneError, msgspec.DecodeError):
            return None

    def write(self, key: bytes, value: object) -> None:
        self._key, self._pieces = key, 1
        # A file's name need not be valid Unicode, which MessagePack insists on.
        with suppress(UnicodeEncodeError):
            self._put(1, msgspec.msgpack.encode(value, enc_hook=self._pack))
            self._put(0, key)

    def _pack(self, value: object) -> Ext:
        if not isinstance(value, np.ndarray):
            assert isinstance(value, csr_array)
            parts = (value.shape, value.data, value.indices, value.indptr)
            return Ext(_SPARSE, msgspec.msgpack.encode(parts, enc_hook=self._pack))
        data = value.ravel().view(np.uint8)
        first = self._pieces + 1
        whole_pieces = len(data) - len(data) % _PIECE_BYTES
        for start in range(0, whole_pieces, _PIECE_BYTES):
            self._pieces += 1
            self._put(self._pieces, data[start : start + _PIECE_BYTES].tobytes())
        kind = repr(dtype_to_descr(value.dtype)) if value.dtype.names else value.dtype.str
        rest = data[whole_pieces:].data
        return Ext(_DENSE, msgspec.msgpack.encode((value.shape, kind, first, rest)))

    def _unpack(self, code: int, packed: memoryview) -> object:
        shape, *parts = msgspec.msgpack.decode(packed, ext_hook=self._unpack)
        if code == _SPARSE:
            return csr_array(tuple(parts), tuple(shape))
        kind, first, rest = parts
        value = np.empty(shape, descr_to_dtype(literal_eval(kind)) if kind[0] == "[" else kind)
        data = value.ravel().view(np.uint8)
        whole_pieces = len(data) - len(rest)
        for number, start in enumerate(range(0, whole_pieces, _PIECE_BYTES), first):
            data[start : start + _PIECE_BYTES] = np.frombuffer(self._get(number), np.uint8)
        data[whole_pieces:] = np.frombuffer(rest, np.uint8)
        return value

    def _put(self, number: int, data: bytes) -> None:
        checkpoint("Saving the index")
        # Each piece is marked, since another process may write another result in the same places.
        self._cache.put({key_for(*self._name, str(number)): self._key + data})

    def _get(self, number: int) -> memoryview:
        checkpoint("Loading the index")
        place = key_for(*self._name, str(number))
        data = self._cache.get([place]).get(place)
        if data is None or not data.startswith(self._key):
            raise _GoneError
        return memoryview(data)[KEY_BYTES:]
