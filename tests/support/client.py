"""A small LSP client that talks to the real server over stdio. Benchmarks use it too."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from pygls.uris import to_fs_path

TIMEOUT = 120

LITERAL_ACTIONS = {
    "textDocument": {
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}
    }
}
FULL_CLIENT = {
    **LITERAL_ACTIONS,
    "window": {"workDoneProgress": True, "showDocument": {"support": True}},
    "workspace": {"codeLens": {"refreshSupport": True}, "workspaceFolders": True},
}
WATCHING_CLIENT = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}


class RequestError(Exception):
    pass


class Client:
    """Paths are relative to the first root. Every wait is for an event, with a time limit."""

    def __init__(
        self,
        *roots,
        capabilities=FULL_CLIENT,
        options=None,
        environment=None,
        launcher=(),
        answers=None,
    ):
        """`launcher` is a command that runs the server's command, such as `nice`."""
        self.root = roots[0]
        self.process = subprocess.Popen(
            [*launcher, sys.executable, "-m", "reqlens", "serve", "--stdio"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **(environment or {})},
        )
        # Everything that the server sent unasked, as (method, params).
        self.received = []
        # Answers to the server's requests, by method: a function of the params.
        self.answers = {"window/showDocument": lambda params: {"success": True}}
        self.answers |= answers or {}
        self.diagnostics = {}
        self.statuses = []
        self._arrived = threading.Condition()
        self._writing = threading.Lock()
        self._pending = {}
        self._next_id = self._version = 0
        threading.Thread(target=self._read, daemon=True).start()
        folders = [{"uri": root.as_uri(), "name": root.name} for root in roots]
        self.capabilities = self.request(
            "initialize",
            processId=os.getpid(),
            rootUri=self.root.as_uri(),
            workspaceFolders=folders,
            capabilities=capabilities,
            initializationOptions=options,
        )["capabilities"]
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        with suppress(BrokenPipeError):
            self.process.stdin.close()

    def uri(self, path):
        """A drive letter is in lower case, as in VS Code and in the server's answers."""
        uri = (self.root / path).as_uri()
        return uri[:9].lower() + uri[9:] if self.root.drive else uri

    def send(self, message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def send_bytes(self, body):
        with self._writing:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            self.process.stdin.flush()

    def notify(self, method, **params):
        self.send({"method": method, "params": params})

    def start_request(self, method, **params):
        self._next_id += 1
        future = self._pending[self._next_id] = Future()
        future.id = self._next_id
        self.send({"id": self._next_id, "method": method, "params": params or None})
        return future

    def request(self, method, **params):
        return self.start_request(method, **params).result(TIMEOUT)

    def command(self, command, /, **argument):
        return self.request(
            "workspace/executeCommand", command=f"reqlens.{command}", arguments=[argument]
        )

    def at(self, method, path, line, character, **more):
        position = {"line": line, "character": character}
        return self.request(method, textDocument={"uri": self.uri(path)}, position=position, **more)

    def open(self, path, text=None):
        text = (self.root / path).read_bytes().decode() if text is None else text
        document = {"uri": self.uri(path), "languageId": "java", "version": 0, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)
        return text

    def change(self, path, text):
        self._version += 1
        document = {"uri": self.uri(path), "version": self._version}
        self.notify(
            "textDocument/didChange", textDocument=document, contentChanges=[{"text": text}]
        )

    def close(self, path):
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(path)})

    def lenses(self, path):
        return self.request("textDocument/codeLens", textDocument={"uri": self.uri(path)})

    def titles(self, path):
        """Of a file's lenses."""
        return [lens["command"]["title"] for lens in self.lenses(path)]

    def actions(self, path, line):
        """The code actions on a line, by title."""
        point = {"line": line, "character": 0}
        found = self.request(
            "textDocument/codeAction",
            textDocument={"uri": self.uri(path)},
            range={"start": point, "end": point},
            context={"diagnostics": []},
        )
        return {action["title"]: action for action in found}

    def flagged(self, path, code):
        """The messages of a file's diagnostics with this code."""
        return [each["message"] for each in self.diagnostics.get(path, ()) if each["code"] == code]

    @property
    def messages(self):
        return [params["message"] for params in self.sent("window/showMessage")]

    def sent(self, method):
        return [params for name, params in self.received if name == method]

    def wait_for(self, condition, timeout=TIMEOUT):
        """Until a condition on what was received holds."""
        with self._arrived:
            assert self._arrived.wait_for(condition, timeout), self.received[-5:]

    def ready(self, timeout=TIMEOUT):
        """Until everything that this client has sent is settled. Returns the status."""
        # The server answers in order, so after this round trip it has announced all changes.
        self.request("workspace/symbol", query="\0")
        self.wait_for(lambda: self.statuses and self.statuses[-1]["state"] == "ready", timeout)
        return self.statuses[-1]

    def eventually(self, condition):
        """For changes on disk: checks a condition, which may send requests, at each `ready`."""
        while True:
            self.ready()
            seen = len(self.statuses)
            if condition():
                # It may have become true in the middle of a pass.
                self.ready()
                return
            self.wait_for(lambda seen=seen: len(self.statuses) > seen)

    def _read(self):
        # A server that is killed leaves half a message, or a question that cannot be answered.
        with self.process.stdout as stream, suppress(ValueError, BrokenPipeError):
            while header := stream.readline():
                while stream.readline().strip():
                    pass
                self._handle(json.loads(stream.read(int(header.split(b":")[1]))))

    def _handle(self, message):
        method, params = message.get("method"), message.get("params")
        if method is None:
            future = self._pending.pop(message["id"])
            if "error" in message:
                future.set_exception(RequestError(message["error"]))
            else:
                future.set_result(message.get("result"))
            return
        with self._arrived:
            self.received.append((method, params))
            if method == "reqlens/status":
                self.statuses.append(params)
            elif method == "textDocument/publishDiagnostics":
                path = Path(os.path.relpath(to_fs_path(params["uri"]), self.root))
                self.diagnostics[path.as_posix()] = params["diagnostics"]
            self._arrived.notify_all()
        if "id" in message:
            answer = self.answers.get(method, lambda params: None)
            self.send({"id": message["id"], "result": answer(params)})
