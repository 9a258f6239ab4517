"""Where pygls's handling of messages falls short: every request gets its answer, quietly."""

import asyncio
import json
import logging
from enum import Enum, EnumType
from json import JSONDecodeError
from typing import Any

import msgspec
from lsprotocol import types
from pygls import exceptions
from pygls.protocol import LanguageServerProtocol


class Wire(LanguageServerProtocol):
    # The protocol wants 1 from an `exit` that no `shutdown` came before.
    exit_status = 0

    def __init__(self, *arguments: Any) -> None:  # noqa: ANN401
        super().__init__(*arguments)
        for kind in vars(types).values():
            if isinstance(kind, EnumType):
                self._converter.register_structure_hook(kind, _member_or_value)
        self._commands: dict[int | str, asyncio.Task[Any]] = {}

    def as_workspace_edit(self, data: object) -> types.WorkspaceEdit:
        try:
            return self._converter.structure(data, types.WorkspaceEdit)
        except ExceptionGroup as error:
            raise exceptions.JsonRpcInvalidParams("bad argument: no workspace edit") from error

    def stop_on_cancel(self) -> None:
        """For a command's task. pygls would answer "cancelled", and let the task run on."""
        task, key = asyncio.current_task(), self.msg_id
        if not task or key is None or key not in self._request_futures:
            raise asyncio.CancelledError
        self._commands[key] = task
        task.add_done_callback(lambda _: self._commands.pop(key, None))

    def ignore_cancel(self) -> None:
        """Once a command begins to write, it ends and gives its true answer."""
        if self.msg_id is not None:
            self._request_futures.pop(self.msg_id, None)

    def _handle_cancel_notification(self, msg_id: int | str) -> None:
        if msg_id in self._request_futures and msg_id in self._commands:
            self._commands[msg_id].cancel()
        super()._handle_cancel_notification(msg_id)

    def structure_message(self, data: dict[str, Any]) -> dict[str, Any]:
        """pygls calls this for every object inside a message too, so the work is done below."""
        return data

    def handle_message(self, message: Any) -> None:  # noqa: ANN401
        # pygls keeps the finished future of each notification and command.
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]
        if not isinstance(message, dict) or not isinstance(message.get("id", 0), int | str):
            return
        try:
            structured = self._structured(message)
        except exceptions.JsonRpcException as error:
            self._refuse(message, error)
            return
        if message.get("method") == types.EXIT:
            self.exit_status = 0 if self._shutdown else 1
        super().handle_message(structured)

    def _send_data(self, data: Any) -> None:  # noqa: ANN401
        """pygls would copy each value of a long list in Python before it wrote any."""
        rows = getattr(data, "result", None)
        first = rows[0] if rows and isinstance(rows, list) else rows
        if self.writer and isinstance(first, msgspec.Struct):
            body = _as_json({"jsonrpc": self.VERSION, "id": data.id, "result": rows})
            self.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        else:
            super()._send_data(data)

    def _structured(self, message: dict[str, Any]) -> Any:  # noqa: ANN401
        method = message.get("method")
        if message.get("jsonrpc") != self.VERSION:
            raise exceptions.JsonRpcInvalidRequest("not JSON-RPC 2.0")
        if self._shutdown and method != types.EXIT:
            raise exceptions.JsonRpcInvalidRequest("the server has shut down")
        if self._workspace is None and method not in (types.INITIALIZE, types.EXIT):
            raise exceptions.JsonRpcServerNotInitialized
        is_known = method in (*self.fm.features, *self.fm.builtin_features, types.CANCEL_REQUEST)
        if "method" in message and not is_known:
            raise exceptions.JsonRpcMethodNotFound.of(str(method))
        return super().structure_message(message)

    def _refuse(self, message: dict[str, Any], error: exceptions.JsonRpcException) -> None:
        if "id" in message and "method" in message:
            self._send_response(message["id"], error=error.to_response_error())
        elif "id" in message:
            # An answer that cannot be read must still end the wait for it.
            self._handle_response(message["id"], error=error.to_response_error())


def _member_or_value(value: object, kind: type[Enum]) -> object:
    """The protocol's lists of values grow, and one that is unknown must not fail a message."""
    try:
        return kind(value)
    except ValueError:
        return value


def _as_json(message: object) -> bytes:
    try:
        return msgspec.json.encode(message)
    except UnicodeEncodeError:
        # A file's name need not be valid Unicode, and only the slower library escapes it.
        return json.dumps(msgspec.to_builtins(message)).encode()


def quieten_pygls() -> None:
    """Only our own faults belong in the log. The client hears of its mistakes in the answer."""

    def is_our_fault(record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        return bool(error) and not isinstance(error, exceptions.JsonRpcException)

    def shorten_unreadable(record: logging.LogRecord) -> bool:
        if record.exc_info and isinstance(record.exc_info[1], JSONDecodeError | UnicodeError):
            record.msg, record.exc_info = "Ignored a message that is not JSON.", None
        return True

    logging.getLogger("pygls.protocol.json_rpc").addFilter(is_our_fault)
    logging.getLogger("pygls.server").addFilter(shorten_unreadable)
