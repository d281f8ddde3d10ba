"""What the user sees: results on standard output; notes and progress on standard error."""

import sys
from collections.abc import Iterable
from typing import TextIO, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(
    items: Iterable[Item], description: str, *, unit: str, total: int | None = None
) -> Iterable[Item]:
    """A bar, if standard error is a terminal."""
    return tqdm(items, description, total, unit=f" {unit}", disable=None, leave=False, delay=0.5)


def say(result: str) -> None:
    """Print what the command was run for."""
    _print(result, sys.stdout)


def note(message: str) -> None:
    """Print a remark on the way: what is being done, was left out, or is worth a look."""
    _print(message, sys.stderr)


def _print(text: str, stream: TextIO) -> None:
    """Escape what the locale's encoding lacks rather than fail on it."""
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)
