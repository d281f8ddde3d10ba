"""The checks that come before any work: may this be written, and can it be?"""

import os
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from .ownership import Recogniser

Inputs = Collection[str | os.PathLike[str] | None]


def check_file(path: Path, inputs: Inputs = (), *, is_ours: bool = False) -> None:
    """For a file that the user named: it may replace anything but an input.

    Every file in an input folder is an input, unless it `is_ours`: an earlier run's output.
    """
    if path.is_dir():
        raise InputError("is a folder; name a file to write", path)
    if path.is_file():
        places = [path] if is_ours else [path, *path.resolve().parents, *path.absolute().parents]
        if any(is_input(place, inputs) for place in places):
            raise InputError("is both read and written; choose another output", path)
    check_writable(path)


def check_folder(
    folder: Path, ours: Recogniser, names: Iterable[str] = (), inputs: Inputs = ()
) -> None:
    """For a folder that gets `names` (a subfolder's ends in /): only our own files are replaced."""
    if folder.exists() and not folder.is_dir():
        raise InputError("a file, not a folder; name a folder to write", folder)
    check_writable(folder)
    earlier = set(ours(folder))
    names = list(names)
    for path in sorted(earlier.union(folder / name for name in names)):
        if path.is_file():
            check_file(path, inputs, is_ours=True)
    for given in map(Path, filter(None, inputs)):
        if given.is_file() and any(is_input(given.parent, [path]) for path in earlier - {folder}):
            raise InputError("lies among the output, which could replace it; move it away", given)
    for name in names:
        path, is_subfolder = folder / name, name.endswith("/")
        if not os.path.lexists(path):
            continue
        if path.is_dir() != is_subfolder:
            raise InputError("is in the way of the output; move it away", path)
        if not is_subfolder and not earlier & {path, *path.parents}:
            remedy = "move it away, or choose another output folder"
            raise InputError(f"would be replaced, but cgcn did not write it; {remedy}", path)
        check_writable(path)


def check_writable(path: Path) -> None:
    real = Path(os.path.realpath(path))
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError("is write-protected; allow writing, or choose another output", path)
    if is_stream(path):
        return
    home = next(place for place in (real, *real.parents) if place.exists())
    if home == real and real.is_file():
        home = real.parent
    if not home.is_dir():
        raise InputError(f"{home} is a file, not a folder; choose another output", path)
    if not os.access(home, os.W_OK | os.X_OK):
        raise InputError(f"no permission to write in {home}; choose another output", path)


def is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/null, which is written to and never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def is_input(path: Path, inputs: Inputs) -> bool:
    """Whether `path` is one of `inputs` under any name, or is redirected to the input `-`."""
    for given in filter(None, inputs):
        with suppress(OSError, ValueError):
            status = os.fstat(sys.stdin.fileno()) if str(given) == "-" else os.stat(given)
            if os.path.samestat(status, path.stat()):
                return True
    return False
