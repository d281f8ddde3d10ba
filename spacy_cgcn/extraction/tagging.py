"""A worker's share: tagging one batch and serialising it, so that the parent only copies bytes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..io.texts import Text
from ..pretrained import resolve
from ..workers import load_once
from .json_lines import to_json_lines
from .values import Values

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span

    from ..model.results.statement import Result

# Strings that a pipeline may keep for good: the common ones, which are costly to make again.
MAX_NEW_STRINGS = 50_000

# Half an emoji, as JSON cut to a length holds it. spaCy cannot store one.
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Job:
    """Called with a batch, it returns the batch's JSON lines."""

    model: str | None
    threshold: float | None
    gpu_id: int
    values: Values | None = None
    with_uncertainty: bool = False
    with_results: bool = False

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"--threshold is {self.threshold}; give a number from 0 to 1")

    def __call__(self, batch: list[Text]) -> bytes:
        return load_once(_Tagger, self.model, self.gpu_id).tag(batch, self)

    def link(self, records: Sequence[dict[str, Any]]) -> list[list[Result]]:
        """The results in tagged records, as numbers of their `ents`."""
        return load_once(_Tagger, self.model, self.gpu_id).link(records)


class _Tagger:
    def __init__(self, model: str | None, gpu_id: int) -> None:
        from ..pipeline.loading import load_pipeline, use_gpu
        from .without_docs import lone_tagger

        use_gpu(gpu_id)
        self._name = model
        self._nlp = nlp = load_pipeline(resolve(model))
        self._ours, self._lone = _our_pipes(nlp), lone_tagger(nlp)
        self._spans_key = _only_spans_key(nlp, self._ours)
        self._string_budget = len(nlp.vocab.strings) + MAX_NEW_STRINGS

    def tag(self, batch: list[Text], job: Job) -> bytes:
        self._check_lengths(batch)
        with self._thresholded(job.threshold), self._bounded_memory():
            records = list(map(self._record, batch, self._entities(batch)))
        if job.values:
            for record in records:
                job.values.add_to(record)
        if job.with_results:
            self._add_results(records)
        if job.with_uncertainty:
            for record, uncertainty in zip(records, self._uncertainties(batch), strict=True):
                record["uncertainty"] = round(uncertainty, 4)
        return to_json_lines(records)

    @cached_property
    def _linker(self) -> Any:
        """The pipeline's own `cgcn_results`, or else the built-in one."""
        own = _our_pipes(self._nlp, "cgcn_results")
        return own[0] if own else self._nlp.create_pipe("cgcn_results")

    def link(self, records: Sequence[dict[str, Any]]) -> list[list[Result]]:
        from ..chinese.alphabet import fold
        from ..model.results.statement import Statement

        spans = ([(e["start"], e["end"], e["label"]) for e in r["ents"]] for r in records)
        return self._linker.find(list(map(Statement, (fold(r["text"]) for r in records), spans)))

    def _add_results(self, records: list[dict[str, Any]]) -> None:
        from ..pipeline.results.records import to_record

        if not {"SPER", "STeam"} & set(chain.from_iterable(self._nlp.pipe_labels.values())):
            problem = "finds no SPER or STeam, which results are made of"
            raise InputError(f"{problem}; use --model sports, or leave out --results", self._name)
        for record, results in zip(records, self.link(records), strict=True):
            texts = [entity["text"] for entity in record["ents"]]
            record["results"] = [to_record(result, texts.__getitem__) for result in results]

    def _uncertainties(self, batch: list[Text]) -> list[float]:
        from .uncertainty import uncertainties

        if not self._ours:
            problem = "has no cgcn_ner, so no confidences"
            raise InputError(f"{problem}; leave out --uncertain", self._name)
        return uncertainties(self._ours[0], [text.text for text in batch])

    def _check_lengths(self, batch: list[Text]) -> None:
        for text in batch:
            if len(text.text) > self._nlp.max_length:
                problem = f"longer than the pipeline's limit of {self._nlp.max_length:,} characters"
                raise InputError(f"{problem}; split the text, or use --lines", text.source)

    def _bounded_memory(self) -> AbstractContextManager[Any]:
        """spaCy keeps every word that it meets, except those met in a memory zone."""
        is_full = len(self._nlp.vocab.strings) > self._string_budget
        return self._nlp.memory_zone() if is_full else nullcontext()

    @contextmanager
    def _thresholded(self, threshold: float | None) -> Iterator[None]:
        if threshold is not None and not self._ours:
            problem = "has no cgcn_ner, so no confidences"
            raise InputError(f"{problem}; leave out --threshold", self._name)
        saved = [(pipe, pipe.threshold) for pipe in self._ours if threshold is not None]
        try:
            for pipe, _ in saved:
                pipe.threshold = threshold
            yield
        finally:
            for pipe, own in saved:
                pipe.threshold = own

    def _entities(self, batch: list[Text]) -> Iterator[list[dict[str, Any]]]:
        from .without_docs import entity_records

        if self._lone:
            yield from entity_records(self._lone, [text.text for text in batch])
            return
        storable = [_SURROGATE.sub("\ufffd", text.text) for text in batch]
        docs = self._nlp.pipe(storable, batch_size=max(1, len(batch)))
        for text, doc in zip(batch, docs, strict=True):
            spans = doc.ents if self._spans_key is None else doc.spans[self._spans_key]
            yield [self._entity(text, span) for span in spans]

    def _record(self, text: Text, entities: list[dict[str, Any]]) -> dict[str, Any]:
        record = {"text": text.text, "ents": entities}
        origin: dict[str, Any] = {"source": text.source, "meta": text.kept}
        return record | {name: value for name, value in origin.items() if value}

    def _entity(self, text: Text, span: Span) -> dict[str, Any]:
        start, end = span.start_char, span.end_char
        covered = text.text[start:end]
        if span.text != _SURROGATE.sub("\ufffd", covered):
            problem = "the pipeline's tokenizer changes this text, so offsets would be wrong"
            raise InputError(f"{problem}; use another --model", text.source)
        confidence = span._.confidence if span.has_extension("confidence") else None
        return {
            "start": start,
            "end": end,
            "label": span.label_,
            "text": covered,
            "confidence": None if confidence is None else round(float(confidence), 4),
        }


def _our_pipes(nlp: Language, factory: str = "cgcn_ner") -> list[Any]:
    return [pipe for name, pipe in nlp.pipeline if nlp.get_pipe_meta(name).factory == factory]


def _only_spans_key(nlp: Language, ours: list[Any]) -> str | None:
    """Where the entities are, if the pipeline's one tagger writes to `doc.spans`."""
    taggers = [name for name in nlp.pipe_names if "doc.ents" in nlp.get_pipe_meta(name).assigns]
    return ours[0].spans_key if len(taggers) == len(ours) == 1 else None
