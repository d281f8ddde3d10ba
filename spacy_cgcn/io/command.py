"""What every command and workflow step shares: one-line errors, exit statuses and signals."""

import argparse
import errno
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from ..errors import InputError, missing_module


class Parser(argparse.ArgumentParser):
    """Reports a usage mistake in one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class _Terminated(KeyboardInterrupt):
    """SIGTERM or SIGHUP. Its argument is the signal's number."""


def run_reporting_errors(action: Callable[[], object], *, extra: str | None = None) -> int:
    """Run `action` and return an exit status; what the user can mend becomes one line.

    `extra` is the one that the command needs, if any.
    """
    try:
        with _terminated_like_ctrl_c():
            action()
    except InputError as error:
        return _fail(str(error))
    except BrokenPipeError:
        # The reader, such as `head`, has left; keep Python from flushing to it at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(_describe(error))
    except ModuleNotFoundError as error:
        return _fail(str(missing_module(error, extra)))
    except _Terminated as stop:
        return _fail("terminated", status=128 + stop.args[0])
    except KeyboardInterrupt:
        return _fail("interrupted", status=130)
    return 0


@contextmanager
def _terminated_like_ctrl_c() -> Iterator[None]:
    def stop(number: int, frame: object) -> NoReturn:
        raise _Terminated(number)

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for name in ("SIGTERM", "SIGHUP"):
                number = getattr(signal, name, None)
                if number and signal.getsignal(number) == signal.SIG_DFL:  # Not under nohup
                    stack.callback(signal.signal, number, signal.signal(number, stop))
        yield


def _describe(error: OSError) -> str:
    where = f"{error.filename}: " if error.filename else ""
    if error.errno == errno.ENOSPC:
        return f"{where}the disk is full; free some space, or write to another disk"
    if error.errno in (errno.EDQUOT, errno.EFBIG):
        return f"{where}{error.strerror}; raise the limit, or write to another disk"
    return f"{where}{error.strerror or error}; check the path and its permissions"


def _fail(message: str, status: int = 1) -> int:
    print("cgcn:", " ".join(message.splitlines()), file=sys.stderr)
    return status
