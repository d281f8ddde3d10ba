"""A task and its answer travel as bytes, so a failure of the task is told from one of transport."""

import os
import pickle
import sys
import threading
import traceback
from typing import Any

# A Dask worker may have several threads, but they would share pipelines that are not thread-safe.
_one_at_a_time = threading.Lock()


def run_task(pickled_task: bytes) -> bytes:
    with _one_at_a_time:
        # Before unpickling, which may import the numeric libraries.
        _use_one_thread()
        try:
            return pickle.dumps((pickle.loads(pickled_task)(), None))
        except Exception as error:
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
            return pickle.dumps((None, error))


def open_answer(answer: bytes) -> Any:
    """The task's result, or its error raised again."""
    result, error = pickle.loads(answer)
    if error is not None:
        raise error
    return result


def _use_one_thread() -> None:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
