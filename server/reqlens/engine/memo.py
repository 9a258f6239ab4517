"""All that is derived in a workspace is a step, which runs again only when its inputs differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, Generic, TypeVar

from reqlens.base.cancellation import checkpoint
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers

_TASKS_PER_LOOK_UP = 200
# Each write rewrites a part of the cache's index, so results are collected up to this size.
_BYTES_PER_WRITE = 2**20

Value = TypeVar("Value")
Item = TypeVar("Item")
Input = TypeVar("Input")
# An item, the key of all that its result depends on, and what gives its input if it is needed.
Task = tuple[Item, bytes, Callable[[], Input]]


@dataclass(frozen=True)
class BatchStep(Generic[Input]):
    """One that runs for many items, such as files, and has its results in the cache."""

    # As a progress bar shows it.
    name: str
    # It may run in another process, or on another machine.
    work: Callable[[list[Input]], list[bytes]]
    batch_size: int
    least_for_workers: int
    # As `Workers.map` has it.
    joins_in: bool = False


class Memo:
    """Used from one thread."""

    def __init__(self, root: Path, cache: Cache, workers: Workers) -> None:
        self.root = root
        self.cache = cache
        # How often each step has run. A batch step counts its items.
        self.runs = Counter[str]()
        self.workers = workers
        self._last: dict[str, tuple[object, Any]] = {}
        self._unsaved: dict[str, bytes] = {}

    def get(self, step: str, inputs: object, compute: Callable[[], Value]) -> Value:
        """A result that equals the last one is the same object, which spares the steps after it."""
        last = self._last.get(step)
        value: Value
        if last and last[0] == inputs:
            value = last[1]
        else:
            value = compute()
            self.runs[step] += 1
            if last and last[1] == value:
                value = last[1]
        self._last[step] = (inputs, value)
        return value

    def saved(
        self, step: str, key: bytes, kind: type[Value], compute: Callable[[], Value]
    ) -> Value:
        """The same for a step whose last result outlives the process, once `save` is called."""
        if (value := self.find(step, key, kind)) is None:
            value = self.get(step, key, compute)
            self._unsaved[step] = key
        return value

    def find(self, step: str, key: bytes | None, kind: type[Value]) -> Value | None:
        """A saved step's result, if it need not run. With no key, the one on disk will do."""
        # Verdicts use the memo too, and must not wait for numpy to load.
        from reqlens.engine.saving import Slot

        value: Value | None
        if step in self._last and self._last[step][0] == key:
            value = self._last[step][1]
        elif (value := Slot(self.cache, self.root, step).read(key, kind)) is not None and key:
            self._last[step] = (key, value)
            self._unsaved.pop(step, None)
        return value

    def save(self) -> None:
        from reqlens.engine.saving import Slot

        for step, key in list(self._unsaved.items()):
            if self.cache.is_on_disk:
                Slot(self.cache, self.root, step).write(key, self._last[step][1])
            del self._unsaved[step]
        self.cache.trim()

    def each(
        self,
        step: BatchStep[Input],
        tasks: Iterable[Task[Item, Input]],
        total: int,
        take: Callable[[Item, bytes], object],
    ) -> None:
        """Hands each item's result to `take`, in no particular order."""
        done = 0

        def finish(item: Item, result: bytes) -> None:
            nonlocal done
            take(item, result)
            done += 1

        def missing() -> Iterator[Task[Item, Input]]:
            for some in _in_lists(tasks, _TASKS_PER_LOOK_UP):
                checkpoint(step.name, done, total)
                found = self.cache.get([key for _, key, _ in some])
                for task in some:
                    if (result := found.get(task[1])) is None:
                        yield task
                    else:
                        finish(task[0], result)

        batches = _in_lists(missing(), step.batch_size)
        if not (first := next(batches, None)):
            return
        is_large = len(first) == step.batch_size and total >= step.least_for_workers
        jobs = ((batch, [task[2]() for task in batch]) for batch in chain([first], batches))
        unwritten: dict[bytes, bytes] = {}
        size = 0
        try:
            for batch, results in self.workers.map(step.work, jobs, is_large, step.joins_in):
                for (item, key, _), result in zip(batch, results, strict=True):
                    finish(item, result)
                    unwritten[key] = result
                    size += len(result)
                self.runs[step.name] += len(batch)
                if size > _BYTES_PER_WRITE:
                    self.cache.put(unwritten)
                    unwritten, size = {}, 0
                checkpoint(step.name, done, total)
        finally:
            self.cache.put(unwritten)


def _in_lists(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while some := list(islice(rest, size)):
        yield some
