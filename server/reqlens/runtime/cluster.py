"""Runs the batches on a Dask cluster. Reading files, ranking and the cache stay here."""

import logging
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from functools import partial
from pathlib import Path
from typing import Any

from reqlens.base.problems import InputError
from reqlens.base.text import shorten
from reqlens.embedding.encoder import model_stamp, shared_encoder
from reqlens.runtime.cache import key_for
from reqlens.runtime.workers import Result, Workers

try:
    import distributed
    from distributed.comm.addressing import get_address_host_port
except ImportError as error:
    raise InputError(
        '--cluster needs Dask, the extra `cluster`: pip install "dask[distributed]"'
    ) from error

_SECONDS_TO_CONNECT = 10
_SECONDS_BETWEEN_HEAD_COUNTS = 5


class ClusterWorkers(Workers):
    """Dask hands a lost worker's batches to the others. With none left, the work is done here."""

    is_local = False

    def __init__(self, address: str, model: Path | None) -> None:
        expected = _version(model)
        # It logs tracebacks of the same faults that are told here in one line.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            get_address_host_port(address)
            client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                address, timeout=_SECONDS_TO_CONNECT, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"no Dask scheduler at {address}: {shorten(str(error), 120)}"
            ) from error
        self._client, threads = client, sum(client.nthreads().values())
        if not threads:
            client.close()
            raise InputError(f"the Dask cluster at {address} has no workers")
        super().__init__(slots=threads)
        self._pool = _CheckingExecutor(client.get_executor(pure=False), model, expected)

    def stop(self) -> None:
        self._pool = None
        self._client.close()

    def _pool_for(self, is_large: bool, size: int) -> Executor | None:
        return self._pool

    def _result(self, future: Future[Result]) -> Result:
        # The scheduler would wait for ever for a new worker to join.
        while self._pool and not wait([future], _SECONDS_BETWEEN_HEAD_COUNTS).done:
            if not self._has_workers():
                break
        try:
            return future.result(timeout=0)
        except ImportError as error:
            raise InputError(f"a Dask worker lacks reqlens: {error}") from error
        except (distributed.KilledWorker, OSError) as error:
            raise BrokenExecutor from error

    def _has_workers(self) -> bool:
        try:
            return self._client.status == "running" and bool(self._client.nthreads())
        except OSError:
            return False


class _CheckingExecutor(Executor):
    """Checks with each batch, since workers can join at any time."""

    def __init__(self, executor: Executor, model: Path | None, expected: bytes) -> None:
        self._executor, self._run = executor, partial(_run_checked, model, expected)

    def submit(self, function: Any, /, *arguments: Any, **named: Any) -> Future[Any]:  # noqa: ANN401
        try:
            # Bound like this, Dask does not search a batch for tasks and futures of its own.
            return self._executor.submit(self._run, partial(function, *arguments, **named))
        except distributed.client.ClosedClientError as error:
            raise BrokenExecutor from error


def _run_checked(model: Path | None, expected: bytes, work: partial[Result]) -> Result:
    """Runs in a worker. Results of other code or another model must not get into the cache."""
    if _version(model) != expected:
        raise InputError("a Dask worker has another version of reqlens or of the model")
    return work()


def _version(model: Path | None) -> bytes:
    return key_for(shared_encoder(model, model_stamp(model)).identity)
