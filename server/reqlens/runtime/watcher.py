"""Tells which paths changed on disk, with watchdog."""

import logging
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserver

from reqlens.base.paths import is_folder

_POLLING_SECONDS = 3
# Reading a file raises events too, and indexing would answer its own.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent,
    events.FileMovedEvent, events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent,
    events.EventsLostEvent,
]  # fmt: skip

log = logging.getLogger(__name__)


class Watcher(events.FileSystemEventHandler):
    """`notify` is called on another thread, with each path that should be looked at again."""

    def __init__(self, notify: Callable[[Path], None]) -> None:
        self._notify = notify
        self._observer: BaseObserver | None = None
        self._watches: dict[tuple[Path, bool], ObservedWatch] = {}
        # A folder that is made anew, as in a switch of branches, needs a new watch.
        self._deleted: set[Path] = set()

    def watch(self, folders: Mapping[Path, bool]) -> bool:
        """Watch just these folders, each with or without all below it. True if any is new."""
        wanted = {entry for entry in folders.items() if is_folder(entry[0])}
        deleted, self._deleted = self._deleted, set()
        for key in [key for key in self._watches if key not in wanted or key[0] in deleted]:
            with suppress(KeyError):
                assert self._observer
                self._observer.unschedule(self._watches.pop(key))
        has_new = bool(wanted - self._watches.keys())
        try:
            self._schedule(wanted, Observer)
        except OSError as error:
            log.warning(
                "Files cannot be watched (%s), so they are checked every %d seconds.",
                error.strerror or error,
                _POLLING_SECONDS,
            )
            self.stop()
            self._schedule(wanted, lambda: PollingObserver(timeout=_POLLING_SECONDS))
        return has_new

    def stop(self) -> None:
        if self._observer:
            self._observer.stop()
        self._observer, self._watches = None, {}

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.DirDeletedEvent | events.DirMovedEvent):
            self._deleted.add(Path(os.fsdecode(event.src_path)))
        if not isinstance(event, events.DirModifiedEvent):
            for path in filter(None, (event.src_path, event.dest_path)):
                self._notify(Path(os.fsdecode(path)))

    def _schedule(self, wanted: set[tuple[Path, bool]], make: Callable[[], BaseObserver]) -> None:
        if not self._observer:
            self._observer = make()
            self._observer.start()
        for key in wanted - self._watches.keys():
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                # The last separator lets the folder itself be a link, though none inside it.
                self._watches[key] = self._observer.schedule(
                    self, f"{key[0]}{os.sep}", recursive=key[1], event_filter=_CHANGES
                )
