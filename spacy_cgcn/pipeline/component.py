"""The `cgcn_ner` component."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..errors import InputError
from ..io.output import staged
from ..model.passages import Entities
from ..model.shim import TaggerShim
from ..training.batching import lesson_batches
from ..training.second_task import read_segmented
from ..training.soft_targets import Lessons
from . import brackets, gold, saving, seeds
from .docs import DocBatch, register_confidence
from .scoring import score_entities
from .windows import tag_in_windows

_TOKENS_AT_ONCE = 100_000


class EntityTagger(TrainablePipe):
    """Tags characters, and writes entities with confidences on the `Doc`'s own tokens."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "cgcn_ner",
        *,
        threshold: float = 0.0,
        spans_key: str | None = None,
        entity_swap: float = 0.0,
        pair_brackets: bool = False,
    ) -> None:
        for setting, value in (("threshold", threshold), ("entity_swap", entity_swap)):
            if not 0 <= value <= 1:
                raise InputError(f"{setting} is {value}; give a number from 0 to 1")
        super().__init__(vocab, model, name, labels=[])
        self.threshold, self.spans_key, self.entity_swap = threshold, spans_key, entity_swap
        self.pair_brackets = pair_brackets
        self._swap_names = gold.NameSwapper()
        register_confidence()

    @property
    def shim(self) -> TaggerShim:
        return self.model.shims[0]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def add_label(self, label: str) -> int:
        """Add a label, before or after training. Returns 1 if it is new, else 0."""
        if not isinstance(label, str) or not label:
            raise ValueError(f"a label must be a non-empty string, not {label!r}")
        if label in self.labels:
            return 0
        if self.shim.is_ready:
            self.shim.grow(labels=[label])
        self.cfg["labels"].append(label)
        self.vocab.strings.add(label)
        return 1

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Iterable[Doc]) -> tuple[DocBatch, Entities]:
        batch = DocBatch(list(docs))
        permissions = batch.permissions(around_entities=self.spans_key is None)
        entities = tag_in_windows(batch.folded, permissions, self.model.predict)
        if self.pair_brackets:
            entities = brackets.pair_brackets(batch.folded, permissions, entities)
        return batch, entities.select(entities.confidences >= self.threshold)

    def set_annotations(self, docs: Iterable[Doc], scores: tuple[DocBatch, Entities]) -> None:
        batch, entities = scores
        label_ids = np.array([self.vocab.strings.add(label) for label in self.labels], np.uint64)
        if self.spans_key is None:
            batch.set_ents(list(docs), entities, label_ids)
        else:
            batch.set_spans(list(docs), entities, label_ids, self.spans_key)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        char_vectors: str | Path | None = None,
        word_vectors: str | Path | None = None,
        segmentation: str | Path | None = None,
        lessons: str | Path | None = None,
    ) -> None:
        """Build a new network for these examples.

        Vectors come from a Word2vec file, from the built-in pipeline ("builtin"), or by default
        from Word2vec on the examples' text. `segmentation` is the file for a model's second task,
        and `lessons` that of teachers' scores; each update then takes a batch of it too.
        """
        validate_get_examples(get_examples, "EntityTagger.initialize")
        lines, unaligned = [], []
        found: set[str] = set()
        for example in get_examples():
            unaligned += gold.unaligned_spans(example, self.spans_key)
            for sentence in gold.read_sentences(example.reference, self.spans_key):
                lines.append("".join(run.text for run in sentence))
                found.update(run.label for run in sentence if run.label)
        _report_unaligned(unaligned)
        self.cfg["labels"] = list(dict.fromkeys([*self.labels, *(labels or ()), *sorted(found)]))
        blueprint = self.shim.blueprint
        characters = seeds.character_vectors(char_vectors)
        words = None
        if blueprint.words:
            words = seeds.word_vectors(word_vectors, limit=blueprint.words.limit)
        segmented = read_segmented(segmentation) if blueprint.segmentation_ratio else None
        self.shim.segmented = segmented
        lines += segmented.texts if segmented else []
        self.shim.taught = None
        if lessons:
            taught = Lessons.load(Path(lessons))
            if taught.labels != self.labels:
                theirs = ", ".join(taught.labels)
                remedy = "train the teachers on this corpus"
                raise InputError(
                    f"its labels are not the tagger's, but {theirs}; {remedy}", lessons
                )
            self.shim.taught = taught, lesson_batches(taught)
            lines += taught.text.split("\n")[:-1]
        self.shim.install(*blueprint.start(lines, self.labels, characters, words))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. Labels and characters that are new to the model are added."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "EntityTagger.update")
        sentences = self.prepare_for(examples)
        if not sentences:
            return losses
        if self.entity_swap:
            sentences = [self._swap_names(sentence, self.entity_swap) for sentence in sentences]
        set_dropout_rate(self.model, drop)
        loss, _ = self.model.begin_update(gold.to_passages(sentences, self.labels))
        losses[self.name] += loss
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def prepare_for(self, examples: Sequence[Example]) -> list[gold.Sentence]:
        """Read the examples' sentences, and grow the model to hold what is new in them."""
        sentences = [
            sentence
            for example in examples
            for sentence in gold.read_sentences(example.reference, self.spans_key)
        ]
        runs = [run for sentence in sentences for run in sentence]
        for label in sorted({run.label for run in runs if run.label}):
            self.add_label(label)
        self.shim.learn_characters("".join(run.text for run in runs))
        return sentences

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = list(examples)
        validate_examples(examples, "EntityTagger.score")
        _report_unaligned(
            [text for eg in examples for text in gold.unaligned_spans(eg, self.spans_key)]
        )
        return score_entities(examples, self.spans_key)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(saving.dump(self.shim, self.labels))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "EntityTagger":
        self.cfg["labels"] = saving.restore(
            self.shim, lambda name: srsly.msgpack_loads(bytes_data)[name], "the given bytes"
        )
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        for name, data in saving.dump(self.shim, self.labels).items():
            with staged(Path(path) / name) as draft:
                draft.write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "EntityTagger":
        self.cfg["labels"] = saving.restore(
            self.shim, lambda name: (Path(path) / name).read_bytes(), path
        )
        return self


def find_tagger(nlp: Language) -> EntityTagger | None:
    return next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, EntityTagger)), None)


def _batches(stream: Iterable[Doc], batch_size: int) -> Iterator[list[Doc]]:
    """At most `batch_size` documents, and fewer where they are long."""
    docs, tokens = [], 0
    for doc in stream:
        docs.append(doc)
        tokens += len(doc)
        if len(docs) >= batch_size or tokens >= _TOKENS_AT_ONCE:
            yield docs
            docs, tokens = [], 0
    if docs:
        yield docs


def _report_unaligned(texts: Sequence[str]) -> None:
    if texts:
        warnings.warn(
            f"{len(texts)} gold span(s) could not be aligned with the tokens, such as "
            f"{', '.join(texts[:3])}. They are learned as they are, but cannot be predicted with "
            "this tokenizer; check their offsets, or use spacy_cgcn.CharTokenizer.v1.",
            stacklevel=3,
        )
