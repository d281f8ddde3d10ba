"""The ordered, bounded map, whatever runs the batches."""

import argparse
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, Protocol, TypeVar

from ..errors import InputError, missing_module

MAX_WORKERS = 256
# Enough that a worker always has its next batch while an earlier, slower one is awaited.
_IN_FLIGHT_PER_WORKER = 4

Batch = TypeVar("Batch")
Result = TypeVar("Result")


class Backend(Protocol):
    def size(self) -> int:
        """The number of workers now."""

    def submit(self, task: Callable[[], Any]) -> Callable[[], Any]:
        """Start `task`; the returned function waits for its result."""

    def close(self) -> None: ...


class Pool:
    """Made by `open_pool`. It serves any number of maps, and its workers keep their models."""

    def __init__(self, backend: Backend | None) -> None:
        self._backend = backend

    def map(
        self, function: Callable[[Batch], Result], batches: Iterable[Batch | None]
    ) -> Iterator[Result]:
        """Yield `function(batch)` in order, reading only a few batches per worker ahead.

        `function` is a top-level function or a `partial` of one, and may run twice on a batch
        if a worker dies. `None` in place of a batch says that the input is about to wait, so
        the results in flight are delivered first.
        """
        if self._backend is None:
            return (function(batch) for batch in batches if batch is not None)
        return _map_ahead(self._backend, function, iter(batches))


def _map_ahead(
    backend: Backend, function: Callable[[Batch], Result], batches: Iterator[Batch | None]
) -> Iterator[Result]:
    pending: deque[Callable[[], Result]] = deque()
    while True:
        try:
            batch = next(batches)
        except Exception as end:
            # As in one process, whatever precedes the end or a bad line is delivered.
            yield from (wait() for wait in pending)
            if isinstance(end, StopIteration):
                return
            raise
        if batch is not None:
            pending.append(backend.submit(partial(function, batch)))
        allowed = 0 if batch is None else _IN_FLIGHT_PER_WORKER * backend.size()
        while len(pending) > allowed:
            yield pending.popleft()()


@contextmanager
def open_pool(*, workers: int = 1, scheduler: str | None = None) -> Iterator[Pool]:
    """Work in this process, in `workers` local ones, or on the Dask cluster at `scheduler`."""
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"--workers is {workers}; give a number from 1 to {MAX_WORKERS}")
    if scheduler is not None and workers != 1:
        raise InputError("give --workers or --scheduler, not both: a cluster has its own workers")
    if scheduler is None and workers == 1:
        yield Pool(None)
        return
    with closing(_start(workers, scheduler)) as backend:
        yield Pool(backend)


def _start(workers: int, scheduler: str | None) -> Backend:
    # Imported here: Dask is optional, and `--help` needs neither.
    if scheduler is None:
        from .local import Processes

        return Processes(workers)
    try:
        from .cluster import Cluster
    except ModuleNotFoundError as error:
        raise missing_module(error, "dask") from None
    return Cluster(scheduler)


def add_worker_arguments(parser: argparse.ArgumentParser) -> None:
    """Add `--workers` and `--scheduler`, the two arguments of `open_pool`."""
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--workers", type=int, default=1, metavar="N", help="local processes to use (default: 1)"
    )
    group.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on the Dask cluster at tcp://HOST:PORT"
    )
