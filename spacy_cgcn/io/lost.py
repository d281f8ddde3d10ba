"""Rows, records and archive members that could not be read, and how the user hears of them."""

import logging
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from ..errors import InputError

Item = TypeVar("Item")

logger = logging.getLogger(__name__)


class Lost(NamedTuple):
    """`reason` gives the cause and the remedy."""

    source: str
    reason: str
    line: int | None = None

    @property
    def place(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"

    def error(self) -> InputError:
        return InputError(self.reason, self.source, self.line)


def counting_lost(items: Iterable[Item | Lost], source: object) -> Iterator[Item]:
    """The other items. Losses are counted on standard error; to lose everything is an error."""
    first, count, any_read = None, 0, False
    for item in items:
        if isinstance(item, Lost):
            first, count = first or item, count + 1
        else:
            any_read = any_read or item is not None
            yield item
    if first and not any_read:
        raise first.error()
    if first:
        what = "row" if count == 1 else "rows"
        logger.warning("%s: %s %s not read; first %s", source, f"{count:,}", what, first.error())
