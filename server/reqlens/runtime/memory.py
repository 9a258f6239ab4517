"""Keeps Python's housekeeping out of the way of requests, and memory from piling up."""

import ctypes
import gc
import platform
import time

_SECONDS_BETWEEN_TRIMS = 0.3


def collect_rarely() -> None:
    """A full collection stops all threads for 0.1 s in a large workspace, so none runs unasked."""
    gc.set_threshold(10_000, 10, 2**30)


class Trimmer:
    """glibc keeps what is freed between blocks in use, which would come to a fifth of all."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
        self._last = time.monotonic()

    def now_and_then(self) -> None:
        if time.monotonic() > self._last + _SECONDS_BETWEEN_TRIMS:
            self._trim()

    def after_refresh(self) -> None:
        gc.collect()
        self._trim()

    def _trim(self) -> None:
        if self._library:
            self._library.malloc_trim(0)
        self._last = time.monotonic()
