"""Malformed and cancelled requests, and a long stream of notifications."""

import asyncio
import gc
import threading
import weakref
from concurrent.futures import Future
from pathlib import Path

import pytest
from lsprotocol import types

from reqlens.lsp.publishing import LensRefresher
from reqlens.lsp.session import Session
from support.client import TIMEOUT, Client, RequestError
from support.projects import LOANS, RENEW


def test_every_bad_request_gets_its_error_and_nothing_else_happens(library, capfd):
    with Client(library) as client:
        for body in (b"{nonsense", b"[1]", b"7", b"\xff\xfe\xfd", b'{"id": {}}', b"{}"):
            client.send_bytes(body)
        client.notify("textDocument/didChange", textDocument=3)
        client.change("Unopened.java", "class A {}")
        client.notify("$/unknown")
        client.notify("$/cancelRequest", id=999)
        client.send({"id": "unasked", "result": None})
        for code, method, params in [
            (-32601, "textDocument/unknown", {}),
            (-32602, "textDocument/hover", {"position": "here"}),
            (-32602, "textDocument/codeLens", {}),
            (-32602, "workspace/executeCommand", {"command": "reqlens.unknown"}),
            (-32602, "workspace/executeCommand", {"command": "reqlens.confirm", "arguments": [1]}),
        ]:
            with pytest.raises(RequestError, match=str(code)):
                client.request(method, **params)
        client.open("Odd.java", "class Odd { /* \ud83d */ void m() {} }")
        client.open(LOANS)
        client.ready()
        assert client.at("textDocument/hover", LOANS, 10**6, 10**6) is None
        found = client.command("findCode", query="renew a loan \ud83d", jsonrpc="2.0")
        assert found[0]["method"] == RENEW
        assert client.messages == []
    assert "Traceback" not in capfd.readouterr().err


def test_a_cancelled_request_is_answered_and_an_unreadable_answer_ends_the_wait(library, capfd):
    with Client(library) as client:
        subject = {"uri": client.uri(LOANS), "name": RENEW}

        # The request waits for this answer, so it cannot end before it is cancelled.
        def cancel(_):
            client.notify("$/cancelRequest", id=started.result(TIMEOUT).id)

        started, client.answers["window/showMessageRequest"] = Future(), cancel
        started.set_result(
            client.start_request(
                "workspace/executeCommand", command="reqlens.link", arguments=[subject]
            )
        )
        with pytest.raises(RequestError, match="-32800"):
            started.result().result(TIMEOUT)
        client.answers["window/showMessageRequest"] = lambda _: {"no title": 1}
        with pytest.raises(RequestError):
            client.command("link", **subject)
        assert client.ready()["requirements"] == 20
    assert not (library / ".reqlens").exists()
    assert capfd.readouterr().err == ""


def test_edits_leave_nothing_behind():
    def futures():
        gc.collect()
        return weakref.WeakSet(each for each in gc.get_objects() if type(each) is Future)

    def handle(method, **message):
        session.protocol.handle_message({"jsonrpc": "2.0", "method": method, **message})

    session, document = Session(Path.cwd(), []), {"uri": "file:///A.java", "version": 0}
    handle(types.INITIALIZE, id=1, params={"capabilities": {}})
    opened = document | {"languageId": "java", "text": ""}
    handle(types.TEXT_DOCUMENT_DID_OPEN, params={"textDocument": opened})
    before = len(futures())
    for number in range(200):
        change = {"textDocument": document, "contentChanges": [{"text": str(number)}]}
        handle(types.TEXT_DOCUMENT_DID_CHANGE, params=change)
    assert session.workspace.get_text_document(document["uri"]).source == "199"
    assert len(futures()) <= before


def test_a_client_that_does_not_read_is_still_heard(library):
    reading = threading.Event()
    answers = {"workspace/codeLens/refresh": lambda _: reading.wait(TIMEOUT) and None}
    with Client(library, answers=answers) as client:
        client.wait_for(lambda: client.sent("workspace/codeLens/refresh"))
        # The answers fill the pipe from the server, and then the padding the one to it.
        for _ in range(200):
            last = client.start_request("workspace/symbol", query="REQ")
            client.notify("$/padding", text=" " * 5000)
        reading.set()
        assert len(last.result(TIMEOUT)) == 20


def test_one_lens_refresh_is_in_flight_however_much_changes():
    async def run():
        asked = []

        def ask(_):
            asked.append(asyncio.get_running_loop().create_future())
            return asked[-1]

        session = Session(Path(), [])
        lenses = types.CodeLensWorkspaceClientCapabilities(refresh_support=True)
        workspace = types.WorkspaceClientCapabilities(code_lens=lenses)
        session.protocol.client_capabilities = types.ClientCapabilities(workspace=workspace)
        session.workspace_code_lens_refresh_async = ask
        refresher, counts = LensRefresher(session), []
        for changes in (50, 0, 0):
            for step in range(60):
                if step < changes:
                    refresher.refresh()
                await asyncio.sleep(0)
            counts.append(len(asked))
            if not asked[-1].done():
                asked[-1].set_result(None)
        return counts

    assert asyncio.run(run()) == [1, 2, 2]
