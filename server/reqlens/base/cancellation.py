"""Lets long work report its progress and be cancelled, with no parameter for either."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Hears of a stage, and how many of how many items are done. It raises to cancel the work.
Observer = Callable[[str, int, int], None]

_observer: ContextVar[Observer | None] = ContextVar("observer", default=None)


class CancelledError(Exception):
    """Newer input is waiting. Finished steps are kept, so little is lost."""


def checkpoint(stage: str = "", done: int = 0, total: int = 0) -> None:
    """Long work calls this every hundredth of a second or so. With no stage, the last goes on."""
    if observer := _observer.get():
        observer(stage, done, total)


@contextmanager
def observed_by(observer: Observer | None) -> Iterator[None]:
    """For the work in this block, on this thread. Under None nothing can cancel it."""
    token = _observer.set(observer)
    try:
        yield
    finally:
        _observer.reset(token)
