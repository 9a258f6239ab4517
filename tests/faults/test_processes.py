"""Kills, crashed workers, and a cluster that loses a machine."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import psutil
import pytest

from reqlens.base.cancellation import observed_by
from reqlens.base.problems import InputError
from reqlens.embedding.encoder import SHIPPED_MODEL
from reqlens.engine.reader import SourceReader
from reqlens.engine.workspace import Workspace
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers
from support.client import TIMEOUT, Client
from support.projects import edit, made_up_code, write

KILLED_AT = """
import os, signal, sys, reqlens.engine.memo
from pathlib import Path
from reqlens.base.cancellation import observed_by
from reqlens.runtime.cache import Cache, cache_folder
from reqlens.engine.reader import SourceReader
from reqlens.runtime.workers import Workers
from reqlens.engine.workspace import Workspace

def progress(stage, done, total):
    if stage == sys.argv[2] and done > total / 2:
        os.kill(os.getpid(), signal.SIGKILL)

reqlens.engine.memo._BYTES_PER_WRITE = 0
with observed_by(progress):
    Workspace(SourceReader(Path(sys.argv[1]), [], Cache(cache_folder()), Workers())).settle()
"""


def indexed(root, cache, workers):
    """The suggestions, and how many methods had to be embedded for them."""
    workspace = Workspace(SourceReader(root, [], cache, workers))
    snapshot = workspace.settle()
    workers.stop()
    assert snapshot.suggestions.items
    return snapshot.suggestions.items, workspace.embedded


def test_the_start_after_a_kill_resumes(library, cache_folder):
    write(library, made_up_code(30, methods=5))
    for stage in ("Parsing Java", "Reading words", "Embedding code"):
        killed = subprocess.run([sys.executable, "-c", KILLED_AT, library, stage], check=False)
        assert killed.returncode == -signal.SIGKILL
    resumed, embedded = indexed(library, Cache(cache_folder), Workers())
    fresh, all_methods = indexed(library, Cache(None), Workers())
    assert resumed == fresh
    assert 0 < embedded < all_methods


def test_the_work_of_a_crashed_worker_is_still_done(library, caplog):
    write(library, made_up_code(800))
    batches = count()

    def crash(stage, *_):
        if stage == "Parsing Java" and next(batches) == 3:
            os.kill(multiprocessing.active_children()[0].pid, signal.SIGKILL)

    def parsed(workers, progress):
        with observed_by(progress):
            files = SourceReader(library, [], Cache(None), workers).read().codebase.files
        workers.stop()
        return files

    assert parsed(Workers(slots=2), crash) == parsed(Workers(slots=1), None)
    assert caplog.messages == ["A worker ended unexpectedly. Its work is being done without it."]
    assert not multiprocessing.active_children()


@pytest.mark.skipif(Workers().slots < 2, reason="one core needs no workers")
@pytest.mark.parametrize("end", ["the client goes away", "a kill"])
def test_no_worker_outlives_the_server(library, end):
    write(library, made_up_code(800, methods=10))
    with Client(library) as client:
        server = psutil.Process(client.process.pid)
        # Progress is reported all the time, and wakes this wait. One child only tracks locks.
        client.wait_for(lambda: len(server.children()) > 2)
        children = server.children()
        assert client.request("workspace/symbol", query="REQ-11")
        pipes = {
            os.fstat(end.fileno()).st_ino for end in (client.process.stdin, client.process.stdout)
        }
        assert not pipes & {
            Path(f"/proc/{c.pid}/fd/{n}").stat().st_ino for c in children for n in (0, 1)
        }
        client.process.kill() if end == "a kill" else client.process.stdin.close()
        client.process.wait(TIMEOUT)
    for _ in range(TIMEOUT * 10):
        # Where nothing collects orphans, an ended process stays listed.
        children = [each for each in psutil.wait_procs(children, 0.1)[1] if is_running(each)]
        if not children:
            break
    assert children == []


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path / "dask",
        memory_limit=None,
    ) as started:
        yield started


def test_a_cluster_gives_the_same_result_though_it_loses_its_workers(
    cluster, library, command, cache_folder, caplog
):
    from reqlens.runtime.cluster import ClusterWorkers

    write(library, made_up_code(60, methods=10))
    expected = indexed(library, Cache(None), Workers(slots=1))
    assert command("index", "--root", library, "--cluster", cluster.scheduler_address).status == 0
    assert indexed(library, Cache(cache_folder), Workers()) == (expected[0], 0)
    assert cluster.scheduler.n_tasks > 10

    model = shutil.copytree(SHIPPED_MODEL, library / "model")
    with_an_older_model = ClusterWorkers(cluster.scheduler_address, model)
    edit(model / "model.json", "{", " {")
    with pytest.raises(InputError, match="another version of reqlens or of the model"):
        indexed(library, Cache(None), with_an_older_model)
    with_an_older_model.stop()

    nannies = list(cluster.workers.values())

    def losing_a_worker():
        batches = count()

        def progress(stage, *_):
            if stage == "Embedding code" and next(batches) == 3:
                nanny = nannies.pop()
                nanny.status = type(nanny.status).closing_gracefully  # Or it would start another.
                os.kill(nanny.pid, signal.SIGKILL)

        with observed_by(progress):
            return indexed(library, Cache(None), ClusterWorkers(cluster.scheduler_address, None))

    assert losing_a_worker() == expected
    assert len(cluster.scheduler.workers) == 1
    assert "without it" not in caplog.text
    assert losing_a_worker() == expected
    assert caplog.text.count("without it") == 1
    outcome = command("index", "--root", library, "--cluster", cluster.scheduler_address)
    assert (outcome.status, outcome.err.strip().endswith("has no workers")) == (2, True)


def test_without_dask_one_line_says_what_to_install(command, library, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "reqlens.runtime.cluster", raising=False)
    status, _, err = command("index", "--root", library, "--cluster", "tcp://127.0.0.1:0")
    assert (status, err.count("\n")) == (2, 1)
    assert 'pip install "dask[distributed]"' in err


def test_a_malformed_address_gives_one_line(command, library):
    pytest.importorskip("distributed")
    status, _, err = command("index", "--root", library, "--cluster", "tpc://127.0.0.1:0")
    assert (status, err.count("\n"), "unknown address scheme" in err) == (2, 1, True)
