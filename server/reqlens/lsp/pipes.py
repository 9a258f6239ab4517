"""The two pipes to the client."""

import os
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

_SECONDS_TO_DRAIN = 2


class Outbox:
    """Writes on a thread of its own, so that a client that is slow to read is still heard."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._waiting: SimpleQueue[bytes | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="writing", daemon=True)
        self._thread.start()

    def write(self, data: bytes) -> None:
        self._waiting.put(data)

    def flush(self) -> None:
        """pygls calls this after each message, which is on its way already."""

    def close(self) -> None:
        self._waiting.put(None)
        self._thread.join(_SECONDS_TO_DRAIN)

    def _run(self) -> None:
        # A client that has gone closes the other pipe too, which ends the server.
        with suppress(OSError):
            while (data := self._waiting.get()) is not None:
                self._stream.write(data)
                self._stream.flush()


def take_standard_streams() -> tuple[BinaryIO, Outbox]:
    """Moves them to where no child inherits them, and no library's `print` can garble them.

    On Windows a worker would hang at its start while the server waits on an inherited pipe.
    """
    incoming = os.fdopen(os.dup(0), "rb")
    outgoing = os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return incoming, Outbox(outgoing)
