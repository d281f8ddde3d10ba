"""Progress bars: on standard error, and only on a terminal."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(
    items: Iterable[Item], description: str, *, unit: str, total: int | None = None
) -> Iterable[Item]:
    return tqdm(items, description, total, unit=f" {unit}", disable=None, leave=False, delay=0.5)
