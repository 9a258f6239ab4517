"""Work-done progress. It appears only for work that takes long enough to be noticed."""

import asyncio
import uuid

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_REPORTS = 0.25


class ProgressBar:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._latest = ("Reading", 0, 0)
        self._done = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self, at_once: bool) -> None:
        window = self._server.client_capabilities.window
        if window and window.work_done_progress and not self._task:
            self._done = asyncio.Event()
            self._task = asyncio.create_task(
                self._show(self._done, 0 if at_once else _QUIET_SECONDS)
            )

    def update(self, stage: str, done: int, total: int) -> None:
        """Safe to call from any thread, and cheap."""
        self._latest = (stage, done, total)

    def finish(self) -> None:
        self._done.set()
        self._task = None

    async def _show(self, done: asyncio.Event, delay: float) -> None:
        if delay and await _is_set_within(done, delay):
            return
        token, progress = f"reqlens-{uuid.uuid4()}", self._server.work_done_progress
        try:
            await progress.create_async(token)
        except JsonRpcException:
            return
        progress.begin(token, types.WorkDoneProgressBegin(title="reqlens", percentage=0))
        try:
            while not await _is_set_within(done, _SECONDS_BETWEEN_REPORTS):
                stage, finished, total = self._latest
                message = f"{stage} {finished:,}/{total:,}" if total else stage
                percentage = 100 * finished // total if total else None
                progress.report(
                    token, types.WorkDoneProgressReport(message=message, percentage=percentage)
                )
        finally:
            progress.end(token, types.WorkDoneProgressEnd())
            progress.tokens.pop(token, None)


async def _is_set_within(event: asyncio.Event, seconds: float) -> bool:
    try:
        return await asyncio.wait_for(event.wait(), seconds)
    except TimeoutError:
        return False
