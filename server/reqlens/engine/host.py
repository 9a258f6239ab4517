"""The one thread that reads, embeds and ranks for all folders, so that requests never wait."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from reqlens.base.cancellation import CancelledError, checkpoint, observed_by
from reqlens.base.paths import is_folder
from reqlens.base.problems import InputError
from reqlens.base.settings import Settings
from reqlens.engine.reader import SourceReader
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.workspace import Workspace
from reqlens.links.store import FOLDER
from reqlens.runtime.cache import Cache, cache_folder
from reqlens.runtime.memory import Trimmer
from reqlens.runtime.watcher import Watcher
from reqlens.runtime.workers import Workers

_SECONDS_OF_PAUSE = 0.15
# After this long without a change, statistics that edits have left behind are measured again.
_IDLE_SECONDS = 120
_NICENESS = 5
_MOST_WATCHED_FOLDERS = 48
# Git appends to it at every commit, which changes no other file.
_COMMIT_LOG = ".git/logs/HEAD"

log = logging.getLogger(__name__)


class Listener(Protocol):
    """All of these are called on other threads than the event loop's."""

    def on_snapshot(self, snapshot: Snapshot) -> None: ...

    def on_read(self, changes: int) -> None:
        """Snapshots show the text after so many changes, though not yet its ranking."""

    def on_settled(self, changes: int) -> None: ...
    def on_progress(self, stage: str, done: int, total: int) -> None: ...
    def on_file_event(self, path: Path) -> None: ...


class Host:
    """Its public methods are for one other thread, and return at once."""

    def __init__(self, listener: Listener, watches_code: bool, named: Sequence[Path]) -> None:
        """`named` are requirement files and folders that win over every folder's settings."""
        self._named = named
        self._listener, self._watches_code = listener, watches_code
        self._cache, self._workers = Cache(cache_folder()), Workers(niceness=_NICENESS)
        self._watcher, self._trimmer = Watcher(listener.on_file_event), Trimmer()
        self._changes: SimpleQueue[Callable[[], None]] = SimpleQueue()
        # How many changes were handed in, and how many of them have been applied.
        self.submitted = self._applied = 0
        self._readers: dict[Path, SourceReader] = {}
        self._workspaces: dict[Path, Workspace] = {}
        self._unsettled: dict[Path, None] = {}
        self._embedded_before = 0
        self._is_settled = True
        # Whether a refresh has left something to save, and garbage.
        self._is_untidy = False
        self._complaints: dict[Path, str] = {}
        threading.Thread(target=self._run, name="indexing", daemon=True).start()

    @property
    def embedded(self) -> int:
        """How many methods have been through the encoder."""
        workspaces = list(self._workspaces.values())
        return self._embedded_before + sum(workspace.embedded for workspace in workspaces)

    def add_folder(self, root: Path) -> None:
        reader = self._readers[root] = SourceReader(root, self._named, self._cache, self._workers)
        self._submit(
            root, lambda: self._replace(root, Workspace(reader, self._listener.on_snapshot))
        )

    def remove_folder(self, root: Path) -> None:
        self._readers.pop(root, None)
        self._submit(root, lambda: self._replace(root, None))

    def clear_cache(self) -> None:
        self._submit(None, self._cache.clear)

    def cares_about(self, root: Path, path: str) -> bool:
        """Safe to call from any thread."""
        reader = self._readers.get(root)
        return path == _COMMIT_LOG or (reader is not None and reader.cares_about(path))

    def complaint_about(self, root: Path) -> str:
        """Why the folder's last snapshot is not final, though all has settled. Else empty."""
        return self._complaints.get(root, "")

    def touch(self, root: Path, path: str) -> None:
        reader = self._readers[root]
        self._submit(root, lambda: None if path == _COMMIT_LOG else reader.touch(path))

    def set_buffer(self, root: Path, path: str, text: str | None) -> None:
        reader = self._readers[root]
        self._submit(root, lambda: reader.set_buffer(path, text))

    def configure(self, root: Path, overrides: Mapping[str, Any]) -> None:
        reader = self._readers[root]
        self._submit(root, lambda: reader.configure(overrides))

    def _submit(self, root: Path | None, change: Callable[[], object]) -> None:
        """A change returns False if it turns out to need no work."""

        def apply() -> None:
            if change() is not False and root in self._workspaces:
                # The folder that was touched last goes first.
                self._unsettled = {root: None} | self._unsettled

        self.submitted += 1
        self._changes.put(apply)

    def _replace(self, root: Path, workspace: Workspace | None) -> None:
        if old := self._workspaces.pop(root, None):
            self._embedded_before += old.embedded
        self._unsettled.pop(root, None)
        self._complaints.pop(root, None)
        if workspace:
            self._workspaces[root] = workspace

    def _run(self) -> None:
        if sys.platform == "linux":
            # Only there does this lower one thread and leave the event loop as it is.
            with suppress(OSError):
                os.nice(_NICENESS)
        while True:
            try:
                change = self._changes.get(timeout=self._pause())
            except Empty:
                with suppress(CancelledError), observed_by(self._cancel_for_changes):
                    if self._is_settled:
                        self._refresh_drifted()
                    self._settle()
            else:
                self._take_in(change)

    def _pause(self) -> float | None:
        """How long to wait for more changes before going to work. None if there is no work."""
        if self._is_settled:
            has_drifted = any(each.has_drifted for each in self._workspaces.values())
            return _IDLE_SECONDS if has_drifted else None
        if all(each.snapshot.stage == "opening" for each in self._workspaces.values()):
            return 0
        return _SECONDS_OF_PAUSE

    def _take_in(self, change: Callable[[], None]) -> None:
        """Apply all waiting changes, and show their effect on the open files."""
        self._is_settled = False
        with suppress(Empty):
            while True:
                self._applied += 1
                self._guarded(None, change)
                change = self._changes.get_nowait()
        for root in list(self._unsettled):
            self._guarded(root, self._workspaces[root].update)
        self._listener.on_read(self._applied)

    def _settle(self) -> None:
        self._guarded(None, self._watch)
        for root in list(self._unsettled):
            self._guarded(root, partial(self._settle_folder, root))
            self._unsettled.pop(root, None)
        self._workers.stop()
        self._listener.on_settled(self._applied)
        self._tidy_up()
        self._is_settled = True

    def _settle_folder(self, root: Path) -> None:
        workspace = self._workspaces[root]
        if workspace.needs_refresh():
            self._is_untidy = True
            applied, settings = self._applied, workspace.reader.settings
            # Starting again at each keystroke, a long refresh would never end.
            with observed_by(partial(self._serve_changes, workspace, settings)):
                workspace.refresh()
            if self._applied != applied:
                raise CancelledError
        workspace.finish()
        if workspace.reader.settings_error:
            raise workspace.reader.settings_error
        self._complaints.pop(root, None)

    def _refresh_drifted(self) -> None:
        for root, workspace in self._workspaces.items():
            if workspace.has_drifted:
                self._is_untidy = True
                self._guarded(root, workspace.refresh)
                self._unsettled[root] = None

    def _tidy_up(self) -> None:
        if self._is_untidy:
            for root, workspace in self._workspaces.items():
                self._guarded(root, workspace.save)
            checkpoint()
            self._trimmer.after_refresh()
            self._is_untidy = False

    def _cancel_for_changes(self, stage: str, done: int, total: int) -> None:
        if not self._changes.empty():
            raise CancelledError
        if stage:
            self._listener.on_progress(stage, done, total)

    def _serve_changes(
        self, refreshing: Workspace, settings: Settings, stage: str, done: int, total: int
    ) -> None:
        if not self._changes.empty():
            with observed_by(None):
                self._take_in(self._changes.get())
            is_open = refreshing in self._workspaces.values()
            if not is_open or refreshing.reader.settings != settings:
                raise CancelledError
        self._trimmer.now_and_then()
        if stage:
            self._listener.on_progress(stage, done, total)

    def _guarded(self, root: Path | None, work: Callable[[], object]) -> None:
        """Whatever goes wrong in one folder, the server goes on, and says so once."""
        try:
            work()
        except CancelledError:
            raise
        except Exception as error:
            is_users = isinstance(error, InputError)
            message = str(error) if is_users else f"Indexing failed: {error!r}. See the log."
            if self._complaints.get(root or Path()) != message:
                self._complaints[root or Path()] = message
                log.error("%s", message, exc_info=not is_users)

    def _watch(self) -> None:
        if self._watcher.watch(self._folders_to_watch()):
            # A file may have come between the last look at a folder and its new watch.
            for root in self._unsettled:
                self._workspaces[root].reader.touch("")

    def _folders_to_watch(self) -> dict[Path, bool]:
        """Each with whether all below it is meant too."""
        shallow: list[Path] = []
        deep: list[Path] = []
        for root, workspace in self._workspaces.items():
            shallow.append((root / _COMMIT_LOG).parent)
            # These may be ignored, lie outside the root or behind a link, where nothing else looks.
            for path in (Path(os.path.normpath(p)) for p in workspace.reader.requirement_paths):
                if is_folder(path):
                    deep.append(path)
                shallow.append(path.parent)
            if self._watches_code:
                # A watch on the whole root would also cover `.git` and `node_modules`.
                inside = [root / name for name in (*workspace.reader.top_folders, FOLDER)]
                deep += inside if len(inside) <= _MOST_WATCHED_FOLDERS else [root]
                shallow.append(root)
        return dict.fromkeys(shallow, False) | dict.fromkeys(deep, True)
