"""Keeps Python's housekeeping out of the way of requests, and memory from piling up."""

import ctypes
import gc
import platform


def collect_rarely() -> None:
    """A full collection stops all threads for 0.1 s in a large workspace, so none runs unasked."""
    gc.set_threshold(10_000, 10, 2**30)


def give_back() -> None:
    """For when a pass has ended."""
    gc.collect()
    # glibc keeps what is freed between blocks in use, which comes to a fifth of all.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
