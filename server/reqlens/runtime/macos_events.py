"""Where watchdog's observer for macOS falls short. It can be imported only there."""

from pathlib import Path
from typing import Any

from watchdog.events import EventsLostEvent, FileSystemEvent
from watchdog.observers.api import BaseObserver, EventEmitter
from watchdog.observers.fsevents import FSEventsEmitter, FSEventsObserver


class Emitter(FSEventsEmitter):
    def queue_events(self, timeout: float, events: list[Any]) -> None:  # type: ignore[override]
        """The system flags that it dropped events, and watchdog does not pass that on."""
        if any(each.must_scan_subdirs for each in events):
            EventEmitter.queue_event(self, EventsLostEvent(self.watch.path))
        super().queue_events(timeout, events)

    def queue_event(self, event: FileSystemEvent) -> None:
        """Of a folder's own entries, watchdog would report only the files."""
        if (
            event.is_directory
            and Path(str(event.src_path)).parent == Path(self.watch.path).resolve()
        ):
            EventEmitter.queue_event(self, event)
        else:
            super().queue_event(event)


class Observer(FSEventsObserver):
    def __init__(self) -> None:
        BaseObserver.__init__(self, Emitter)
