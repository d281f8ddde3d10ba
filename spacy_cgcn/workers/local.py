"""Worker processes on this machine.

Each has a pipe of its own. With the shared queues of `ProcessPoolExecutor`, one killed worker
breaks the whole pool, and one killed while it answers hangs it.
"""

import multiprocessing
import pickle
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from ..errors import InputError
from .task import open_answer, run_task

_ATTEMPTS = 3


class _Child:
    def __init__(self) -> None:
        # Never forked: a fork hangs in torch's thread pool and cannot use the parent's GPU.
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self.process.start()
        far_end.close()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    with suppress(EOFError, OSError):  # The parent has gone.
        while True:
            pipe.send_bytes(run_task(pipe.recv_bytes()))


class Processes:
    """One thread here serves each child, and replaces it if it dies."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._threads = ThreadPoolExecutor(count)
        self._children: dict[int, _Child] = {}
        self._lock = threading.Lock()
        self._closed = False

    def size(self) -> int:
        return self._count

    def submit(self, task: Callable[[], Any]) -> Callable[[], Any]:
        return self._threads.submit(self._run, pickle.dumps(task)).result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children.values():
                child.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for thread in list(self._children):
            self._reap(thread)

    def _run(self, task: bytes) -> Any:
        for _ in range(_ATTEMPTS):
            pipe = self._own_child().pipe
            try:
                pipe.send_bytes(task)
                answer = pipe.recv_bytes()
            except (EOFError, OSError):
                self._reap(threading.get_ident())
            else:
                return open_answer(answer)
        raise InputError(
            f"{_ATTEMPTS} workers died on the same batch; if memory is short, lower --workers; "
            'a script must start workers under `if __name__ == "__main__":`'
        )

    def _own_child(self) -> _Child:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise RuntimeError("the pool is closed")
            if thread not in self._children:
                self._children[thread] = _Child()
            return self._children[thread]

    def _reap(self, thread: int) -> None:
        with self._lock:
            child = self._children.pop(thread)
            child.process.kill()
            child.process.join()
            child.pipe.close()
