"""Sentences together with the account of how they were read."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from .reader_state import Reading
from .sentence import Sentence

_FILES_LISTED = 12
_NOTES_LISTED = 40
_EXAMPLES = 4
_EXAMPLE_LENGTH = 24


class Corpus(list[Sentence]):
    """A list of sentences. `notes` tells of everything that was changed or left out."""

    def __init__(self, sentences: Iterable[Sentence] = ()) -> None:
        super().__init__(sentences)
        self.notes: list[str] = []
        self.files: list[tuple[Reading, int]] = []

    def summary(self) -> str:
        """The layout, the counts, and some covered texts, in which a shifted offset shows."""
        notes = [f"Note: {note}" for note in self.notes[:_NOTES_LISTED]]
        if len(self.notes) > len(notes):
            notes.append(f"... and {len(self.notes) - len(notes):,} more notes")
        return "\n".join([*self._layouts(), self._totals(), *self._types(), *notes])

    def _layouts(self) -> list[str]:
        if len(self.files) <= _FILES_LISTED:
            return [f"{r.path}: {r.layout}; {count:,} sentences" for r, count in self.files]
        layouts = Counter(reading.layout for reading, _ in self.files)
        return [f"{count:,} files: {layout}" for layout, count in layouts.items()]

    def _totals(self) -> str:
        lengths = [len(sentence.text) for sentence in self]
        entities = sum(len(sentence.spans) for sentence in self)
        unknown = sum(end - start for sentence in self for start, end in sentence.unknown)
        return (
            f"{len(self):,} sentences (the longest has {max(lengths, default=0):,} characters), "
            f"{entities:,} entities" + (f", {unknown:,} characters unknown" if unknown else "")
        )

    def _types(self) -> list[str]:
        covered: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in self:
            for start, end, label in sentence.spans:
                covered[label][sentence.text[start:end]] += 1
        width = max(map(len, covered), default=0)
        return [
            f"  {label:<{width}} {texts.total():>7,}  "
            + " ".join(_shorten(text) for text, _ in texts.most_common(_EXAMPLES))
            for label, texts in sorted(covered.items())
        ]


def _shorten(text: str) -> str:
    return repr(text if len(text) <= _EXAMPLE_LENGTH else f"{text[:11]}…{text[-11:]}")
