"""What the user sees: messages, and progress bars on a terminal's standard error."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(
    items: Iterable[Item], description: str, *, unit: str, total: int | None = None
) -> Iterable[Item]:
    return tqdm(items, description, total, unit=f" {unit}", disable=None, leave=False, delay=0.5)


def say(message: str) -> None:
    """Print, escaping what the locale's encoding lacks rather than failing on it."""
    encoding = sys.stdout.encoding or "utf-8"
    print(message.encode(encoding, "backslashreplace").decode(encoding))
