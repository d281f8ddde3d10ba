"""What the readers of one file share: the user's choices, and the record of what was done."""

import io
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal

from ..errors import InputError

OnError = Literal["stop", "repair", "skip"]

# Layouts are recognised from this many lines at the top of a file.
SAMPLE_LINES = 200


class NotACorpus(InputError):
    """The file holds no annotation that we know. In a folder, it is named and passed over."""

    def __init__(self, reason: str, remedy: str, path: Path) -> None:
        super().__init__(f"{reason}; {remedy}", path)
        self.reason = reason


class Fault(Exception):
    """A sentence cannot be read as it stands."""

    def __init__(self, problem: str, line: int, remedy: str = "--on-error skip") -> None:
        super().__init__(f"{problem}; mend it, or use cgcn convert {remedy}")
        self.line = line


@dataclass(frozen=True)
class Options:
    """The choices that readers see; `read_corpus` explains them."""

    on_error: OnError = "stop"
    iob1: bool = False
    tag_column: int | None = None
    offsets: str | None = None
    inclusive_ends: bool = False
    sheet: str | None = None


@dataclass
class Reading:
    """The reading of one file. Whatever is changed or left out is counted in `notes`."""

    path: Path
    options: Options = Options()
    layout: str = ""
    notes: Counter[str] = field(default_factory=Counter)
    first_lines: dict[str, int] = field(default_factory=dict)

    def note(self, what: str, line: int) -> None:
        self.notes[what] += 1
        self.first_lines.setdefault(what, line)

    def describe_notes(self) -> list[str]:
        return [
            f"{self.path}: {what}: {count:,} (first at line {self.first_lines[what]})"
            for what, count in self.notes.items()
        ]

    def repair(self, problem: str, line: int, *, done: str, hint: str = "") -> None:
        """Return if the user allows repairs, so that the caller makes this one; else raise."""
        if self.options.on_error != "repair":
            raise Fault(problem, line, hint or "--on-error repair (or skip)")
        self.note(done, line)

    @contextmanager
    def sentence(self) -> Iterator[None]:
        """Around the reading of one sentence: a fault stops everything, or skips the sentence."""
        try:
            yield
        except Fault as fault:
            if self.options.on_error == "stop":
                raise self.error(str(fault), fault.line) from None
            self.note("faulty sentences skipped", fault.line)

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(message, self.path, line)


def lines_of(text: str) -> Iterator[str]:
    """Unlike `str.splitlines`, keep U+2028 and its kin: a corpus may label them."""
    # Python's csv module leaves CR CR LF on Windows, and joined files keep their BOMs.
    text = text.replace("\r\r\n", "\n")
    for line in io.StringIO(text, newline=None):
        line = line.removesuffix("\n")
        yield line[1:] if line[:1] == "\ufeff" and not line[1:2].isspace() else line


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    return ((number, line) for number, line in enumerate(lines_of(text), 1) if line.strip())


def sample_lines(text: str) -> list[str]:
    return [line for _, line in islice(filled_lines(text[:1_000_000]), SAMPLE_LINES)]


def quote(value: object) -> str:
    """A value for a message: escaped, and short whatever the file holds."""
    shown = repr(value)
    return shown if len(shown) <= 42 else f"{shown[:40]}…"
