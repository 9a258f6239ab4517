"""The server's state. The event loop owns it; the indexing thread only hands over new views."""

import asyncio
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import FeatureNotificationError
from pygls.lsp.server import LanguageServer

from reqlens.base.problems import InputError
from reqlens.base.text import decode, unify_line_ends
from reqlens.engine.host import Host
from reqlens.engine.snapshot import Snapshot, Stage
from reqlens.engine.sources import Sources
from reqlens.features.decisions.ledger import LEDGER_FOLDER, Written
from reqlens.features.editor.view import View, view_of
from reqlens.features.requirements import no_requirements
from reqlens.lsp.convert import Columns, path_of, relative_path, uri_of
from reqlens.lsp.hover import as_message
from reqlens.lsp.progress import ProgressBar
from reqlens.lsp.publishing import DiagnosticsPublisher, LensRefresher
from reqlens.lsp.wire import Wire


@dataclass(frozen=True)
class Document:
    """A file as one folder's snapshot knows it."""

    snapshot: Snapshot
    path: str
    # "" unless it is open.
    text: str


class Session(LanguageServer):
    host: Host
    protocol: Wire

    def __init__(self, default_root: Path, named: list[Path]) -> None:
        # pygls splits lines at characters that the protocol does not, so it may apply no edits.
        full = types.TextDocumentSyncKind.Full
        super().__init__("reqlens", version("reqlens"), full, protocol_cls=Wire)
        self.default_root, self.named = default_root, named
        self.columns = Columns("utf-16")
        self.views: dict[Path, View] = {}
        self.buffers: dict[Path, str] = {}
        # Of the open files, as the client spells them.
        self._uris: dict[Path, str] = {}
        # The editor's settings, for all folders and for single ones.
        self.overrides: dict[Path | None, Mapping[str, Any]] = {}
        # The decisions that can be taken back, and the requirements that a review has gone past.
        self.written: list[Written] = []
        self.writing = asyncio.Lock()
        self.passed: set[tuple[Path, str]] = set()
        self._diagnostics = DiagnosticsPublisher(self, self._owner, self.uri_for)
        self._lenses = LensRefresher(self)
        self._progress = ProgressBar(self)
        self._read = self._settled = 0
        self._told: set[Path] = set()
        self._advanced = asyncio.Event()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._is_announced = False
        self._last_status: object = None

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.host = Host(self, watches_code=True, named=self.named)

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls would show a pop-up for each, though the user can do nothing about them."""
        if source is FeatureNotificationError:
            logging.getLogger("pygls").error("A notification failed: %s", error)

    # What handlers ask.

    def can(self, capability: str) -> Any:  # noqa: ANN401
        """By its dotted path. None if the client does not state it."""
        with suppress(AttributeError):
            return attrgetter(capability)(self.client_capabilities)
        return None

    def file_at(self, uri: str) -> Path | None:
        """As its folder spells it, where only one of the two was opened through a link."""
        file = path_of(uri)
        if file and not self._owner(file):
            real = Path(os.path.realpath(file))
            for root in self.views:
                if real.is_relative_to(real_root := os.path.realpath(root)):
                    return root / real.relative_to(real_root)
        return file

    def uri_for(self, file: Path) -> str:
        return self._uris.get(file) or uri_of(file)

    def document(self, uri: str) -> Document | None:
        if (file := self.file_at(uri)) and (root := self._owner(file)):
            return Document(
                self.views[root].snapshot, relative_path(file, root), self.buffers.get(file, "")
            )
        return None

    def text_of(self, file: Path) -> str:
        """As the editor has it or would open it. "" if it cannot be read."""
        try:
            return self.buffers[file] if file in self.buffers else decode(file.read_bytes())
        except (OSError, InputError):
            return ""

    def snapshots(self, root_uri: str = "") -> list[Snapshot]:
        """Of the folder with this URI, or of all."""
        wanted = self.file_at(root_uri)
        return [view.snapshot for root, view in self.views.items() if wanted in (None, root)]

    def overrides_for(self, root: Path) -> Mapping[str, Any]:
        return self.overrides.get(root) or self.overrides.get(None, {})

    async def buffers_read(self) -> None:
        """Wait until snapshots show the open files as they are now."""
        wanted = self.host.submitted
        await self._until(lambda: self._read >= wanted)

    async def caught_up(self) -> None:
        """Wait until snapshots show all changes so far, ranked or not, and all the code."""
        wanted = self.host.submitted
        await self._until(lambda: self._read >= wanted and self._is_past(wanted, "skimmed"))

    async def searchable(self) -> None:
        wanted = self.host.submitted
        await self._until(lambda: self._is_past(wanted, "opening"))

    async def settled(self) -> None:
        await self._until(lambda: self._settled == self.host.submitted)

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(type=kind, message=as_message(message)))

    def tell_soon(self, message: str, kind: types.MessageType) -> None:
        """From any thread."""
        self._soon(self.tell, message, kind)

    def keep(self, task: asyncio.Task[Any]) -> None:
        """The loop holds only weak references to tasks."""
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    # What the client reports.

    def add_folder(self, root: Path) -> None:
        self.views.setdefault(root, view_of(Snapshot(Sources(root))))
        self.host.add_folder(root)
        self.configure(root)
        for file, text in self.buffers.items():
            self._hand_over(root, file, text)
        self._changed()

    def remove_folder(self, root: Path) -> None:
        if self.views.pop(root, None):
            self._told.discard(root)
            self.host.remove_folder(root)
            self._diagnostics.publish(root, (), self.columns)
            self._changed()

    def configure(self, root: Path) -> None:
        self.host.configure(root, self.overrides_for(root))
        self._changed()

    def set_buffer(self, uri: str, text: str | None) -> None:
        if not (file := self.file_at(uri)):
            return
        if text is None:
            self.buffers.pop(file, None)
            self._uris.pop(file, None)
        else:
            self._uris[file] = uri
            text = self.buffers[file] = unify_line_ends(text).removeprefix("\ufeff")
        for root in self.views:
            if self._hand_over(root, file, text):
                self._diagnostics.resend(file)
                self._changed()

    def touch(self, file: Path) -> None:
        for root, path in self._concerned(file):
            self.host.touch(root, path)
            self._changed()

    async def ledger_changed(self, root: Path) -> None:
        self.touch(root / LEDGER_FOLDER)
        await self.caught_up()

    def send_status(self) -> None:
        self._is_announced = self._settled != self.host.submitted
        views = self.views.values()
        stages = {view.snapshot.stage for view in views}
        is_searchable = stages & {"skimmed", "searchable"} and "opening" not in stages
        state = "searchable" if is_searchable else "indexing"
        states = sum((view.states for view in views), Counter[str]())
        status = {
            "state": state if self._is_announced else "ready",
            "requirements": sum(len(v.snapshot.sources.requirements.requirements) for v in views),
            "methods": sum(view.methods for view in views),
            "embedded": self.host.embedded,
            "states": dict(states),
            "untraced": sum(view.untraced.methods for view in views),
            "significant": sum(view.untraced.significant for view in views),
        }
        if status != self._last_status:
            self._last_status = status
            self.protocol.notify("reqlens/status", status)

    # What the indexing thread and the watcher report.

    def on_snapshot(self, snapshot: Snapshot) -> None:
        earlier = self.views.get(snapshot.sources.root)
        self._soon(self._show, view_of(snapshot, earlier))

    def on_read(self, changes: int) -> None:
        self._soon(self._advance, changes, self._settled)

    def on_settled(self, changes: int) -> None:
        self._soon(self._advance, changes, changes)

    def on_progress(self, stage: str, done: int, total: int) -> None:
        self._progress.update(stage, done, total)

    def on_file_event(self, path: Path) -> None:
        # A build writes thousands of files, which are better sifted off the event loop.
        if any(self._concerned(path)):
            self._soon(self.touch, path)

    def _owner(self, file: Path) -> Path | None:
        """Of the folders that hold or read a file, the innermost that has requirements."""
        claims = []
        for root, view in self.views.items():
            read, holds_it = view.snapshot.sources.requirements, file.is_relative_to(root)
            reads_it = relative_path(file, root) in read.files
            if holds_it or reads_it:
                claims.append((reads_it, bool(read.requirements), holds_it, len(root.parts), root))
        return max(claims)[-1] if claims else None

    def _concerned(self, file: Path) -> Iterator[tuple[Path, str]]:
        paths = ((root, relative_path(file, root)) for root in list(self.views))
        return ((root, path) for root, path in paths if self.host.cares_about(root, path))

    def _hand_over(self, root: Path, file: Path, text: str | None) -> bool:
        """Which other files hold requirements may be unknown yet, so the reader gets them all."""
        is_foreign = file.suffix == ".java" and not file.is_relative_to(root)
        if not is_foreign:
            self.host.set_buffer(root, relative_path(file, root), text)
        return not is_foreign

    def _changed(self) -> None:
        if not self._is_announced:
            self.send_status()
            self._progress.start(at_once=self._settled == 0)

    def _soon(self, callback: Callable[..., object], *arguments: object) -> None:
        # The loop is closed once the client has gone.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(callback, *arguments)

    def _show(self, view: View) -> None:
        sources, stage = view.snapshot.sources, view.snapshot.stage
        if sources.root not in self.views:
            return
        self.views[sources.root] = view
        if stage != "edited":
            open_paths = {relative_path(file, sources.root) for file in self.buffers}
            self._diagnostics.publish(sources.root, view.shown(open_paths), self.columns)
        self._lenses.refresh()
        # That a change is done is said by `_advance`, once all folders are ready.
        if stage != "ready" or not self._is_announced:
            self.send_status()
        self._wake()
        if stage == "ready":
            self._tell_if_no_requirements(sources)

    def _tell_if_no_requirements(self, sources: Sources) -> None:
        read = sources.requirements
        # That a named file does not exist has a message of its own.
        is_explained = (self.named or sources.settings.requirement_paths) and not read.files
        is_lacking = sources.codebase.java_paths and not read.requirements and not is_explained
        if is_lacking and sources.root not in self._told:
            self._told.add(sources.root)
            self.tell(no_requirements(sources))

    def _advance(self, read: int, settled: int) -> None:
        self._read, self._settled = read, max(settled, self._settled)
        if self._settled == self.host.submitted and self._is_announced:
            self._progress.finish()
            self.send_status()
        self._wake()

    def _is_past(self, changes: int, stage: Stage) -> bool:
        stages = {view.snapshot.stage for view in self.views.values()}
        return stages.isdisjoint({"opening", stage}) or self._settled >= changes

    def _wake(self) -> None:
        self._advanced.set()
        self._advanced = asyncio.Event()

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            await self._advanced.wait()
