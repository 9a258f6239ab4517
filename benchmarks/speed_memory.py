"""The peak memory of a process and all its children."""

import threading
from contextlib import suppress
from typing import Self

import psutil

SECONDS_BETWEEN_SAMPLES = 0.2


class PeakMemory:
    """Sums resident sizes, so a library that two processes share counts twice."""

    def __init__(self, pid: int) -> None:
        self._process, self._done = psutil.Process(pid), threading.Event()
        self.megabytes = 0.0

    def __enter__(self) -> Self:
        threading.Thread(target=self._sample, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()

    def _sample(self) -> None:
        while not self._done.wait(SECONDS_BETWEEN_SAMPLES):
            with suppress(psutil.Error):
                tree = [self._process, *self._process.children(recursive=True)]
                size = sum(each.memory_info().rss for each in tree)
                self.megabytes = max(self.megabytes, size / 2**20)
