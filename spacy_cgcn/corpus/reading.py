"""What the readers of one file share: the user's choices, and the record of what was done."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..errors import InputError

OnError = Literal["stop", "repair", "skip"]


class Fault(Exception):
    """A sentence cannot be read as it stands."""

    def __init__(self, problem: str, line: int, remedy: str = "--on-error skip") -> None:
        super().__init__(f"{problem}; mend it, or convert with {remedy}")
        self.line = line


@dataclass
class Reading:
    """The reading of one file. Whatever is changed or left out is counted in `notes`."""

    path: Path
    on_error: OnError = "stop"
    iob1: bool = False
    tag_column: int | None = None
    offsets: str | None = None
    layout: str = ""
    notes: Counter[str] = field(default_factory=Counter)
    first_lines: dict[str, int] = field(default_factory=dict)

    def note(self, what: str, line: int) -> None:
        self.notes[what] += 1
        self.first_lines.setdefault(what, line)

    def repair(self, problem: str, line: int, *, done: str, hint: str = "") -> None:
        """Return if the user allows repairs, so that the caller makes this one; else raise."""
        if self.on_error != "repair":
            raise Fault(problem, line, hint or "--on-error repair or --on-error skip")
        self.note(done, line)

    @contextmanager
    def sentence(self) -> Iterator[None]:
        """Around the reading of one sentence: a fault stops everything, or skips the sentence."""
        try:
            yield
        except Fault as fault:
            if self.on_error == "stop":
                raise self.error(str(fault), fault.line) from None
            self.note("faulty sentences skipped", fault.line)

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(message, self.path, line)


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, keep U+2028 and its kin: a corpus may label them."""
    return re.split(r"\r*\n|\r", text)


def quote(value: object) -> str:
    """A value for a message: escaped, and short whatever the file holds."""
    shown = repr(value)
    return shown if len(shown) <= 42 else f"{shown[:40]}…"
