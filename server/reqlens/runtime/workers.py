"""Runs batches of parsing and embedding: here if they are few, else on all cores."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
)
from contextlib import suppress
from typing import TypeVar

# An editor's user wants cores left over.
_MOST_WORKERS = 6
_JOBS_PER_SLOT = 3

Batch = TypeVar("Batch")
Label = TypeVar("Label")
Result = TypeVar("Result")
log = logging.getLogger(__name__)


def batched(items: Sequence[Batch], size: int) -> list[Sequence[Batch]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


class Workers:
    """The processes start with the first large job, and `stop` ends them."""

    is_local = True

    def __init__(self, slots: int | None = None, niceness: int = 0) -> None:
        """`slots` is how many batches run at once, and `niceness` how far they stand back."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.slots = slots or min(cores or 1, _MOST_WORKERS)
        self._pool: Executor | None = None
        self._size = 0
        self._niceness = niceness

    def map(
        self,
        function: Callable[[Batch], Result],
        jobs: Iterable[tuple[Label, Batch]],
        is_large: bool,
        joins_in: bool = False,
    ) -> Iterator[tuple[Label, Result]]:
        """Each job's label with its result. Jobs are drawn only as they are needed.

        If the caller `joins_in`, it takes the place of one worker. That saves the memory of a
        process, and suits work that leaves the interpreter free for other threads.
        """
        pool = self._pool_for(is_large, self.slots - 1 if joins_in else self.slots)
        waiting: deque[tuple[Label, Batch, Future[Result]]] = deque()

        def finish() -> tuple[Label, Result]:
            label, batch, future = waiting.popleft()
            try:
                return label, self._result(future)
            except (BrokenExecutor, CancelledError):
                self._give_up(pool)
                return label, function(batch)

        try:
            for label, batch in jobs:
                while waiting and waiting[0][2].done():
                    yield finish()
                if len(waiting) >= _JOBS_PER_SLOT * self.slots and not (joins_in and self.is_local):
                    yield finish()
                is_full = len(waiting) >= _JOBS_PER_SLOT * self.slots
                if not is_full and (future := self._submit(pool, function, batch)):
                    waiting.append((label, batch, future))
                else:
                    yield label, function(batch)
            while waiting:
                yield finish()
        finally:
            for _, _, future in waiting:
                future.cancel()
        if pool and joins_in:
            self.rest()

    def rest(self) -> None:
        """Frees this machine's memory until the next large job."""
        if self.is_local:
            self.stop()

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def _pool_for(self, is_large: bool, size: int) -> Executor | None:
        if not is_large or self.slots == 1:
            return None
        if size != self._size:
            self.stop()
        if not self._pool:
            # A fork would copy locks that other threads hold.
            context = multiprocessing.get_context("spawn")
            # Some containers have no shared memory for its locks.
            with suppress(OSError, NotImplementedError):
                self._pool = ProcessPoolExecutor(size, context, _become_worker, (self._niceness,))
                self._size = size
        return self._pool

    def _result(self, future: Future[Result]) -> Result:
        """Raises `BrokenExecutor` if it will never come."""
        return future.result()

    def _submit(
        self, pool: Executor | None, function: Callable[[Batch], Result], batch: Batch
    ) -> Future[Result] | None:
        try:
            return pool.submit(function, batch) if pool and pool is self._pool else None
        except (BrokenExecutor, OSError):
            self._give_up(pool)
            return None

    def _give_up(self, pool: Executor | None) -> None:
        if pool is self._pool:
            log.warning("A worker ended unexpectedly. Its work is being done without it.")
            self.stop()


def _become_worker(niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
