"""Top-level functions for the tests, in a module that worker processes can import."""

import os
import signal
import time
from pathlib import Path

from spacy_cgcn import InputError
from spacy_cgcn.workers import load_once


def square(number):
    time.sleep(0.02 * (number % 3 == 0))  # so that batches finish out of order
    return number * number


def die_once(marker, number):
    if number == 5 and not Path(marker).exists():
        Path(marker).touch()
        die(number)
    return square(number)


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)


def refuse(number):
    if number == 2:
        raise InputError("坏行; mend it", "a.csv", 7)
    return number


def _load(model):
    return os.getpid(), time.monotonic_ns(), os.environ["OMP_NUM_THREADS"]


def loaded(model, _):
    time.sleep(0.01)
    return load_once(_load, model)
