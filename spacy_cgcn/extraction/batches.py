"""Grouping texts under a budget, so that memory does not depend on the input's length."""

from collections.abc import Iterable, Iterator

from ..errors import InputError
from ..io.texts import Text

BATCH_CHARACTERS = 50_000
BATCH_TEXTS = 2_000


def batched(texts: Iterable[Text | None]) -> Iterator[list[Text] | None]:
    """A longer text goes alone. `None`, a pause in the input, ends a batch and is passed on."""
    # An empty batch loads the model, so that a wrong one is reported before any input is typed.
    yield []
    batch: list[Text] = []
    size = 0
    try:
        for text in texts:
            if batch and (text is None or _overflows(batch, size + len(text.text))):
                yield batch
                batch, size = [], 0
            if text is None:
                yield None
            else:
                batch.append(text)
                size += len(text.text)
    except InputError:
        yield batch  # What precedes a bad line is still answered.
        raise
    if batch:
        yield batch


def _overflows(batch: list[Text], size: int) -> bool:
    return size > BATCH_CHARACTERS or len(batch) == BATCH_TEXTS
