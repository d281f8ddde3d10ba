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
from thinc.api import Model, Optimizer

from ..errors import InputError
from ..io.output import staged_together
from ..model.passages import Entities
from ..model.shim import TaggerShim, tagger_shim
from ..training.sentences import Sentence
from ..training.trainer import Trainer
from . import brackets, gold, saving, starting
from .annotation.confidence import register_confidence
from .annotation.docs import DocBatch
from .annotation.sents import SentenceSetter
from .scoring import score_entities
from .values import register_values
from .windows import tag_in_windows

_TOKENS_AT_ONCE = 100_000
_SETTINGS = ("threshold", "spans_key", "entity_swap", "pair_brackets")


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
        scorer: Callable | None = score_entities,
    ) -> None:
        super().__init__(vocab, model, name, labels=[])
        self.threshold, self.spans_key, self.entity_swap = threshold, spans_key, entity_swap
        self.pair_brackets, self.scorer = pair_brackets, scorer
        self._check_settings()
        self._configured = {setting: getattr(self, setting) for setting in _SETTINGS}
        self.trainer = Trainer(self.shim)
        self._rehearsal_model: Model | None = None  # `nlp.resume_training` puts a copy here.
        self.sentence_setter = SentenceSetter()
        register_confidence()
        register_values()

    @property
    def shim(self) -> TaggerShim:
        """The way to the torch `network` and its `inventory` of labels, characters and words."""
        return tagger_shim(self.model)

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
            self.trainer.grow(labels=[label])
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
        permissions = batch.permissions(self.labels, around_entities=self.spans_key is None)
        return batch, self.find_entities(batch.folded, permissions)

    def find_entities(self, folded: str, permissions: np.ndarray) -> Entities:
        entities = tag_in_windows(folded, permissions, self.model.predict)
        if self.pair_brackets:
            entities = brackets.pair_brackets(folded, permissions, entities)
        return entities.select(entities.confidences >= self.threshold)

    def set_annotations(self, docs: Iterable[Doc], scores: tuple[DocBatch, Entities]) -> None:
        batch, entities = scores
        docs = list(docs)
        batch.set_entities(docs, entities, self.labels, self.spans_key)
        self.sentence_setter(self, docs, batch)
        batch.write(docs)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        network: str | Path | None = None,
        char_vectors: str | Path | None = None,
        word_vectors: str | Path | None = None,
        segmentation: str | Path | None = None,
        lessons: str | Path | None = None,
    ) -> None:
        """Build a network for these examples; docs/configuration.md explains the settings."""
        validate_get_examples(get_examples, "EntityTagger.initialize")
        lines, unaligned = [], []
        found: set[str] = set()
        for example in get_examples():
            unaligned += gold.unaligned_spans(example, self.spans_key)
            for sentence in gold.read_sentences(example.reference, self.spans_key):
                lines.append("".join(run.text for run in sentence))
                found.update(run.label for run in sentence if run.label)
        _report_unaligned(unaligned)
        self.trainer = starting.start(
            self.shim,
            lines,
            list(dict.fromkeys([*self.labels, *(labels or ()), *sorted(found)])),
            network=network,
            char_vectors=char_vectors,
            word_vectors=word_vectors,
            segmentation=segmentation,
            lessons=lessons,
        )
        self.cfg["labels"], self._rehearsal_model = list(self.shim.inventory.labels), None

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
        if sentences := self.prepare_for(examples):
            loss = self.trainer.learn(sentences, dropout=drop, entity_swap=self.entity_swap)
            losses[self.name] += loss
            if sgd not in (None, False):
                self.finish_update(sgd)
        return losses

    def rehearse(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Keep the answers on these texts near those at the time of `nlp.resume_training()`."""
        if self._rehearsal_model is None:
            raise ValueError("cgcn_ner has nothing to rehearse: call nlp.resume_training() first")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "EntityTagger.rehearse")
        if texts := [text for eg in examples for text in gold.unlabelled_passages(eg.predicted)]:
            earlier = tagger_shim(self._rehearsal_model)
            losses[self.name] += self.trainer.rehearse(earlier, texts, dropout=drop)
            if sgd not in (None, False):
                self.finish_update(self.trainer.settings_behind(sgd))
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.trainer.step(sgd)

    def use_params(self, params: dict) -> Iterator[None]:
        # A bare generator, as `nlp.use_params` expects.
        with self.trainer.averaged(params):
            yield

    def prepare_for(self, examples: Sequence[Example]) -> list[Sentence]:
        """Read the examples' sentences, and grow the model to hold what is new in them."""
        sentences = [
            sentence
            for example in examples
            for sentence in gold.read_sentences(example.reference, self.spans_key)
        ]
        runs = [run for sentence in sentences for run in sentence]
        for label in sorted({run.label for run in runs if run.label}):
            self.add_label(label)
        if self.shim.is_ready:
            self.trainer.grow(text="".join(run.text for run in runs))
        return sentences

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = list(examples)
        validate_examples(examples, "EntityTagger.score")
        _report_unaligned(
            [text for eg in examples for text in gold.unaligned_spans(eg, self.spans_key)]
        )
        if self.scorer is None:
            return {}
        return self.scorer(
            examples, **{"labels": self.labels, "spans_key": self.spans_key} | kwargs
        )

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._dump(exclude))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "EntityTagger":
        self._restore(
            lambda name: srsly.msgpack_loads(bytes_data)[name], "the given bytes", exclude
        )
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        files = self._dump(exclude)
        with staged_together([Path(path) / name for name in files]) as drafts:
            for draft, data in zip(drafts, files.values(), strict=True):
                draft.write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "EntityTagger":
        self._restore(lambda name: (Path(path) / name).read_bytes(), path, exclude)
        return self

    def _dump(self, exclude: Iterable[str]) -> dict[str, bytes]:
        self._check_settings()
        values = {name: (old, getattr(self, name)) for name, old in self._configured.items()}
        changes = {name: (old, new) for name, (old, new) in values.items() if new != old}
        return saving.dump(self.shim, saving.Saved(self.labels, changes), list(exclude))

    def _restore(
        self, read: Callable[[str], bytes], source: str | Path, exclude: Iterable[str]
    ) -> None:
        self.cfg["labels"], changes = saving.restore(self.shim, read, source, list(exclude))
        with saving.refusing_damage(source):
            for name, (old, new) in changes.items():
                if self._configured[name] == old:  # Otherwise the config is the later word.
                    setattr(self, name, new)
            self._check_settings()

    def _check_settings(self) -> None:
        for name in ("threshold", "entity_swap"):
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"{name} is {getattr(self, name)}; give a number from 0 to 1")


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
