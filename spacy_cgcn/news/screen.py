"""Scoring texts with a spaCy text classifier, by default the built-in sports screen."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

from ..errors import InputError

BUILT_IN = Path(__file__).parent.parent / "pretrained" / "screen"
THRESHOLD = 0.5
# News says what it is about at the start.
MAX_CHARACTERS = 600

_BATCH = 64
_MAX_STRINGS = 100_000


class Screen:
    """`model` is any pipeline with a text classifier; the score sums the classes to `keep`."""

    def __init__(self, model: str | Path | None = None, keep: Sequence[str] = ("sports",)) -> None:
        from ..pipeline.loading import load_pipeline

        self._nlp = nlp = load_pipeline(BUILT_IN if model is None else model)
        self._keep = [keep] if isinstance(keep, str) else list(dict.fromkeys(keep))
        classifiers = [n for n in nlp.pipe_names if "doc.cats" in nlp.get_pipe_meta(n).assigns]
        classes = [label for name in classifiers for label in nlp.pipe_labels.get(name, ())]
        if not classes:
            raise InputError("has no text classifier; give --screen a trained textcat", model)
        for label in self._keep:
            if label not in classes:
                message = f"the screen has no class {label!r}; give --keep one of: "
                raise InputError(message + ", ".join(classes), model)

    def scores(self, texts: Iterable[str]) -> list[float]:
        """From 0 to 1 for each text: a headline, or a title and its article."""
        openings, scores = (text.strip()[:MAX_CHARACTERS] for text in texts), []
        while batch := list(islice(openings, _BATCH)):
            # spaCy keeps every word that it meets, except those met in a memory zone.
            is_full = len(self._nlp.vocab.strings) > _MAX_STRINGS
            with self._nlp.memory_zone() if is_full else nullcontext():
                docs = self._nlp.pipe(batch, batch_size=_BATCH)
                scores += [sum(doc.cats[label] for label in self._keep) for doc in docs]
        return [round(min(score, 1.0), 4) for score in scores]
