"""The `cgcn_results` component."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ...errors import InputError
from ...io.output import staged
from ...model import storage
from ...model.blueprint import CHARACTER_TABLE
from ...model.features.vectors import Vectors
from ...model.results.architecture import LinkerShim, linker_shim
from ...model.results.decoding import decode
from ...model.results.reading import read
from ...model.results.statement import Result, Statement, split
from ...pretrained import RESULTS, SPORTS
from ...training.optimizer import TaggerOptimizer
from ...training.result_variants import vary
from ..saving import WEIGHTS_FILE
from .records import has_results, register_results, set_results, statement_of, to_record
from .scoring import score_results

_CHARACTERS, _VECTOR_WIDTH = 4500, 64
_SENTENCES_AT_ONCE = 2000


class ResultLinker(TrainablePipe):
    """Links the sports entities of each sentence. Until trained or loaded, it is the built-in."""

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, threshold: float, variants: bool
    ) -> None:
        if not 0 < threshold < 1:
            raise InputError(f"threshold is {threshold}; give a number between 0 and 1")
        super().__init__(vocab, model, name)
        self.threshold, self.variants, self.scorer = threshold, variants, score_results
        self._optimizer: TaggerOptimizer | None = None
        linker_shim(model)
        register_results()

    @property
    def shim(self) -> LinkerShim:
        if not linker_shim(self.model).is_ready:
            try:
                self._restore(RESULTS.read_bytes, RESULTS)
            except InputError as error:
                if not isinstance(error.__cause__, RuntimeError):
                    raise
                problem = "cgcn_results has no weights for a model of these sizes"
                raise InputError(f"{problem}; call nlp.initialize() and train it") from None
        return linker_shim(self.model)

    def find(self, texts: Sequence[Statement]) -> list[list[Result]]:
        """The results of each whole text."""
        found: list[list[Result]] = [[] for _ in texts]
        sentences = (
            (owner, first, reading)
            for owner, text in enumerate(texts)
            for first, sentence in split(text)
            if (reading := read(sentence.text, sentence.entities)).may_state_result
        )
        for batch in minibatch(sentences, _SENTENCES_AT_ONCE):
            logits = self.shim.logits([reading for *_, reading in batch])
            for (owner, first, reading), links in zip(batch, logits, strict=True):
                found[owner] += [r.shifted(first) for r in decode(reading, links, self.threshold)]
        return found

    def predict(self, docs: Iterable[Doc]) -> list[list[Result]]:
        return self.find(list(map(statement_of, docs)))

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Result]]) -> None:
        register_results()  # A spawned process has only unpickled the component.
        for doc, results in zip(docs, scores, strict=True):
            entities = doc.ents if results else ()
            set_results(doc, [to_record(result, entities.__getitem__) for result in results])

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Start new networks, over the character vectors of the built-in sports tagger."""
        validate_get_examples(get_examples, "ResultLinker.initialize")
        sentences = _labelled_sentences(get_examples())
        if not any(sentence.results for sentence in sentences):
            raise InputError("cgcn_results has nothing to learn; set the examples' doc._.results")
        linker_shim(self.model).start(
            _character_vectors(Counter("".join(s.text for s in sentences)))
        )
        self._optimizer = None

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the references' entities and results. Those without results are left out."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "ResultLinker.update")
        sentences = _labelled_sentences(examples)
        if self.variants:
            sentences = vary(sentences, random.Random(random.random()))
        pairs = [(read(one.text, one.entities), one.results) for one in sentences]
        if pairs := [pair for pair in pairs if pair[0].may_state_result]:
            readings, results = zip(*pairs, strict=True)
            losses[self.name] += self.shim.backpropagate(readings, results, drop)
            if sgd not in (None, False):
                self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self._optimizer is None or self._optimizer.settings is not sgd:
            self._optimizer = TaggerOptimizer(self.shim.network, sgd)
        self._optimizer.step()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.shim.to_bytes()

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "ResultLinker":
        return self._restore(lambda: bytes_data, "the given bytes")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        with staged(Path(path) / WEIGHTS_FILE) as draft:
            draft.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ResultLinker":
        return self._restore((Path(path) / WEIGHTS_FILE).read_bytes, path)

    def _restore(self, get_bytes: Callable[[], bytes], source: str | Path) -> "ResultLinker":
        try:
            if not (weights := get_bytes()):
                raise ValueError("the weights are empty")
            linker_shim(self.model).from_bytes(weights)
        except RuntimeError as error:
            problem = "the weights do not fit the model in config.cfg"
            raise InputError(f"{problem}; restore their own config", source) from error
        except (OSError, ValueError, KeyError, TypeError) as error:
            problem = f"damaged, or not a cgcn_results component ({error})"
            raise InputError(f"{problem}; copy or train it again", source) from error
        self._optimizer = None
        return self


def _labelled_sentences(examples: Iterable[Example]) -> list[Statement]:
    docs = filter(has_results, (example.reference for example in examples))
    return [sentence for doc in docs for _, sentence in split(statement_of(doc, labelled=True))]


def _character_vectors(counts: Counter[str]) -> Vectors:
    """The commonest characters first: by `counts`, and then by the tagger's words."""
    inventory, state = storage.unpack((SPORTS / "cgcn_ner" / WEIGHTS_FILE).read_bytes())
    vectors = Vectors(inventory.characters, state[CHARACTER_TABLE][1:].float().numpy())
    in_words = Counter("".join(inventory.words))
    order = [(-counts[character], -in_words[character]) for character in vectors.keys]
    rows = sorted(range(len(order)), key=order.__getitem__)
    return vectors.standardized(_VECTOR_WIDTH).select(rows[:_CHARACTERS])
