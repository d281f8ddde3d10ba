"""What every reader produces: plain text and character offsets."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Span(NamedTuple):
    """An entity. Offsets count code points, and `end` is exclusive."""

    start: int
    end: int
    label: str


class Task(NamedTuple):
    """Which text of an annotation project a sentence is, and where it was read."""

    id: str
    path: Path
    line: int
    lists_unseen: bool  # The export has the text even if this annotator never opened it.


@dataclass(frozen=True)
class Sentence:
    """One labelled text. `unknown` holds the (start, end) stretches that nobody has judged."""

    text: str
    spans: tuple[Span, ...] = ()
    unknown: tuple[tuple[int, int], ...] = ()
    task: Task | None = field(default=None, compare=False, repr=False)

    def gaps(self) -> tuple[tuple[int, int], ...]:
        """The stretches that no entity covers."""
        starts = [0, *(span.end for span in self.spans)]
        ends = [*(span.start for span in self.spans), len(self.text)]
        return tuple((start, end) for start, end in zip(starts, ends, strict=True) if start < end)
