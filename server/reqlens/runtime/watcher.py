"""Tells which paths changed on disk, with watchdog."""

import logging
import os
import stat
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserver

_POLLING_SECONDS = 3
_SECONDS_BETWEEN_LOOKS = 1
# Reading a file raises events too, and indexing would answer its own.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent,
    events.FileMovedEvent, events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent,
    events.EventsLostEvent,
]  # fmt: skip

log = logging.getLogger(__name__)


class Watcher:
    """`notify` is called on another thread, with each path that should be looked at again."""

    def __init__(self, notify: Callable[[Path], None]) -> None:
        self._notify = notify
        self._observer: BaseObserver | None = None
        self._watches: dict[tuple[Path, bool], ObservedWatch] = {}
        # A folder that is made anew, as in a switch of branches, needs a new watch.
        self._deleted: set[Path] = set()
        # Each wanted folder as it was last seen.
        self._identities: dict[Path, int | None] = {}
        self._looking = threading.Lock()
        threading.Thread(target=self._look_at_folders, name="folders", daemon=True).start()

    def watch(self, folders: Mapping[Path, bool]) -> bool:
        """Watch just these folders, each with or without all below it. True if any is new."""
        with self._looking:
            before, self._identities = self._identities, {f: _identity(f) for f in folders}
            deleted, self._deleted = self._deleted, set()
            changed = {f for f, now in self._identities.items() if before.get(f, now) != now}
            wanted = {entry for entry in folders.items() if self._identities[entry[0]] is not None}
        for key in [
            key for key in self._watches if key not in wanted or key[0] in deleted | changed
        ]:
            with suppress(KeyError):
                assert self._observer
                self._observer.unschedule(self._watches.pop(key))
        has_new = bool(changed or wanted - self._watches.keys())
        try:
            self._schedule(wanted, _native_observer)
        except OSError as error:
            log.warning(
                "Files cannot be watched (%s), so they are checked every %d seconds.",
                error.strerror or error,
                _POLLING_SECONDS,
            )
            if self._observer:
                self._observer.stop()
            self._observer, self._watches = None, {}
            self._schedule(wanted, lambda: PollingObserver(timeout=_POLLING_SECONDS))
        return has_new

    def _look_at_folders(self) -> None:
        """No watch tells that a missing folder is back, or that one above it was moved."""
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            with self._looking:
                now = {folder: _identity(folder) for folder in self._identities}
                changed = [folder for folder in now if now[folder] != self._identities[folder]]
                self._identities = now
                self._deleted.update(changed)
            for folder in changed:
                self._notify(folder)

    def _on_change(self, path: Path, is_gone: bool) -> None:
        if is_gone:
            with self._looking:
                self._deleted.add(path)
        self._notify(path)

    def _schedule(self, wanted: set[tuple[Path, bool]], make: Callable[[], BaseObserver]) -> None:
        if not self._observer:
            self._observer = make()
            self._observer.start()
        for folder, is_deep in wanted - self._watches.keys():
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                # The last separator lets the folder itself be a link, though none inside it.
                self._watches[folder, is_deep] = self._observer.schedule(
                    _Handler(folder, self._on_change),
                    f"{folder}{os.sep}",
                    recursive=is_deep,
                    event_filter=_CHANGES,
                )


class _Handler(events.FileSystemEventHandler):
    def __init__(self, folder: Path, on_change: Callable[[Path, bool], None]) -> None:
        self._folder, self._real, self._on_change = folder, folder.resolve(), on_change

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.DirModifiedEvent):
            return
        is_gone = isinstance(event, events.DirDeletedEvent | events.DirMovedEvent)
        self._on_change(self._as_named(event.src_path), is_gone)
        if event.dest_path:
            self._on_change(self._as_named(event.dest_path), False)

    def _as_named(self, reported: bytes | str) -> Path:
        """macOS reports paths with their links resolved."""
        path = Path(os.fsdecode(reported))
        if path.is_relative_to(self._folder) or not path.is_relative_to(self._real):
            return path
        return self._folder / path.relative_to(self._real)


def _identity(folder: Path) -> int | None:
    with suppress(OSError):
        if stat.S_ISDIR((status := folder.stat()).st_mode):
            return status.st_ino
    return None


def _native_observer() -> BaseObserver:
    if Observer.__module__ != "watchdog.observers.fsevents":
        return Observer()
    from reqlens.runtime import macos_events

    return macos_events.Observer()
