"""Hidden folders in which output is drafted. A killed run's folder goes with the next run."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..errors import InputError

_PREFIX = ".cgcn-draft-"
_LOCK = ".lock"
# Made once the lock is held. It shows that the folder is ours, and that a free lock means death.
_LOCKED = ".locked"
_FULL_DISK_BYTES = 1 << 16


@contextmanager
def scratch_for(target: Path) -> Iterator[Path]:
    """Yield an empty folder on the disk of `target`, a resolved path: in it, or else beside it."""
    from filelock import FileLock

    home = target if target.is_dir() else target.parent
    for folder in {home, target.parent}:
        _sweep(folder)
    with ExitStack() as stack:
        for folder in reversed([path for path in (home, *home.parents) if not path.exists()]):
            folder.mkdir(exist_ok=True)
            stack.callback(_remove_if_empty, folder)
        scratch = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=home))
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        with suppress(NotImplementedError, OSError):  # Some network file systems have no locks.
            stack.enter_context(FileLock(scratch / _LOCK))
            (scratch / _LOCKED).touch()
        try:
            (scratch / "work").mkdir()
            yield scratch / "work"
        except Exception as error:
            if _is_full_disk(error, scratch):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(target)) from error
            raise


def _sweep(folder: Path) -> None:
    from filelock import FileLock

    with suppress(OSError):
        for marker in folder.glob(f"{_PREFIX}*/{_LOCKED}"):
            with suppress(NotImplementedError, OSError):  # A live run's lock times out.
                with FileLock(marker.with_name(_LOCK), timeout=0):
                    pass
                shutil.rmtree(marker.parent)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _is_full_disk(error: Exception, scratch: Path) -> bool:
    if isinstance(error, OSError) and error.errno:
        named = Path(str(error.filename or scratch))
        return error.errno == errno.ENOSPC and named.is_relative_to(scratch)
    # NumPy, torch and safetensors report a short write without its error number.
    return not isinstance(error, InputError) and shutil.disk_usage(scratch).free < _FULL_DISK_BYTES
