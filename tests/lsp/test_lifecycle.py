import os
import signal

import pytest

from support.client import TIMEOUT, Client, RequestError
from support.projects import LOANS, RENEW


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_whole_run_writes_only_to_its_cache_folder_and_ends_cleanly(
    library, tmp_path, monkeypatch, capfd
):
    home, temporary, before = tmp_path / "home", tmp_path / "temporary", files_in(library)
    home.mkdir()
    temporary.mkdir()
    for name in [name for name in os.environ if name.startswith(("XDG_", "ORT_"))]:
        monkeypatch.delenv(name)
    with Client(library, environment={"HOME": str(home), "TMPDIR": str(temporary)}) as client:
        client.open(LOANS)
        client.ready()
        assert client.command("findCode", query="renew a loan")[0]["method"] == RENEW
        assert client.request("shutdown") is None
        with pytest.raises(RequestError, match="shut down"):
            client.lenses(LOANS)
        client.send({"method": "exit"})
        assert client.process.wait(TIMEOUT) == 0
    assert (files_in(home), files_in(temporary), files_in(library)) == ({}, {}, before)
    assert capfd.readouterr().err == ""


ENDS = {
    "exit without shutdown": (lambda client: client.send({"method": "exit"}), 1),
    "the client goes away": (lambda client: client.process.stdin.close(), 0),
    "an interrupt": (lambda client: client.process.send_signal(signal.SIGINT), -signal.SIGINT),
}


@pytest.mark.parametrize(("end", "status"), ENDS.values(), ids=ENDS)
def test_other_ends_while_indexing(library, capfd, end, status):
    with Client(library, capabilities={}) as client:
        end(client)
        assert client.process.wait(TIMEOUT) == status
    assert capfd.readouterr().err == ""


def test_rebuilding_embeds_everything_again(library):
    with Client(library) as client:
        embedded, titles = client.ready()["embedded"], client.titles(LOANS)
        client.command("rebuild")
        assert (client.ready()["embedded"], client.titles(LOANS)) == (2 * embedded, titles)
