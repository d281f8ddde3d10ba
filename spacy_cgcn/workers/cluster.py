"""Workers on a Dask cluster."""

import asyncio
import logging
import pickle
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import distributed
from distributed import Client, Future, KilledWorker, Security, rpc

from ..errors import InputError
from .task import open_answer, run_task

CONNECT_SECONDS = 10.0
# Time for a restarted or newly started worker to join.
WORKER_SECONDS = 30.0

_PACKAGE = "spacy-cgcn"
# Checked here, because Dask takes 20 s and a traceback to refuse a malformed address.
_ADDRESS = re.compile(r"(?:(?:tcp|tls|wss?)://)?(?:[\w.-]+|\[[\w:.%]+\]):(\d{1,5})")


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A lost scheduler is reported once, by `InputError`."""
    return not str(record.msg).startswith("Failed to reconnect")


class Cluster:
    def __init__(self, address: str) -> None:
        parts = _ADDRESS.fullmatch(address)
        if parts is None or int(parts[1]) > 65535:
            raise InputError(f"--scheduler is {address!r}; write it as tcp://HOST:PORT")
        self._address = address
        try:
            self._check_dask()
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, TypeError):
            remedy = "start `dask scheduler` and give the address that it prints, tcp://HOST:PORT"
            raise InputError(f"no Dask scheduler answers; {remedy}", address) from None
        logging.getLogger("distributed.client").addFilter(_is_worth_logging)
        try:
            with self._connected():
                self._await_workers()
                self._check_versions()
        except BaseException:
            self.close()
            raise

    def size(self) -> int:
        with self._connected():
            return max(1, len(self._client.nthreads()))

    def submit(self, task: Callable[[], Any]) -> Callable[[], Any]:
        # As bytes, so that Dask neither searches the batch for keys nor the scheduler unpacks it.
        with self._connected():
            future = self._client.submit(run_task, pickle.dumps(task), pure=False)
        return partial(self._result, future)

    def close(self) -> None:
        self._client.close()
        logging.getLogger("distributed.client").removeFilter(_is_worth_logging)

    def _result(self, future: Future) -> Any:
        with self._connected():
            answer = self._answer(future)
        return open_answer(answer)

    def _answer(self, future: Future) -> bytes:
        while True:
            try:
                return future.result(timeout=WORKER_SECONDS)
            except TimeoutError:
                # Dask itself would wait for ever once the last worker has gone.
                self._await_workers()
            except KilledWorker:
                message = "several workers died on the same batch; give them more memory"
                raise InputError(message, self._address) from None

    def _await_workers(self) -> None:
        deadline = time.monotonic() + WORKER_SECONDS
        while not self._client.nthreads():
            if time.monotonic() > deadline:
                remedy = f"start some with `dask worker {self._address}`"
                raise InputError(f"the cluster has no workers; {remedy}", self._address)
            time.sleep(0.1)

    def _check_dask(self) -> None:
        """Asked without a client, which cannot even start if Dask's protocol has changed."""

        async def ask() -> Any:
            security = Security().get_connection_args("client")
            async with rpc(self._address, timeout=CONNECT_SECONDS, connection_args=security) as end:
                return await asyncio.wait_for(end.versions(), 2 * CONNECT_SECONDS)

        with ThreadPoolExecutor(1) as thread:  # In a notebook, this thread already runs a loop.
            theirs = thread.submit(asyncio.run, ask()).result()["packages"]["distributed"]
        if theirs != distributed.__version__:
            raise self._mismatch("the scheduler", "Dask", theirs, distributed.__version__)

    def _check_versions(self) -> None:
        """Another version has another built-in model, and would give other answers."""
        found = self._client.run(version, _PACKAGE, on_error="return")
        try:
            found["the scheduler"] = self._client.run_on_scheduler(version, _PACKAGE)
        except PackageNotFoundError as error:
            found["the scheduler"] = error
        for machine, theirs in found.items():
            # A worker that died meanwhile answers with an OSError, and is replaced.
            if theirs != version(_PACKAGE) and not isinstance(theirs, OSError):
                raise self._mismatch(machine, _PACKAGE, theirs, version(_PACKAGE))

    def _mismatch(self, machine: str, name: str, theirs: object, ours: str) -> InputError:
        instead = f" but version {theirs}" if isinstance(theirs, str) else ""
        problem = f"{machine} does not have {name} {ours}{instead}"
        return InputError(f"{problem}; install the same version on every machine", self._address)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                message = "lost the connection to the scheduler; restart it and run again"
                raise InputError(message, self._address) from None
            raise
