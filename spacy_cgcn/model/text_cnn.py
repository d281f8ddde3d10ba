"""`spacy_cgcn.TextCNN.v1`, an architecture for spaCy's `textcat` and `textcat_multilabel`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, Optimizer, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d

from ..errors import InputError
from . import tensor_files
from .adam import FusedAdam, is_adam
from .features.text_words import WordEncoder
from .features.vectors import Vectors, read_vectors
from .lazy_shim import LazyShim
from .nn.text_cnn import Pooling, TextCNN

_MAX_VECTORS = 500_000


class TextShim(LazyShim):
    """Owns the network and its vocabulary, whose sizes are known only once started or loaded."""

    def __init__(self, sizes: dict[str, Any]) -> None:
        super().__init__(sizes)
        self.sizes = sizes
        self._adam: FusedAdam | None = None

    def start(self, words: Sequence[str], vectors: torch.Tensor, n_classes: int) -> None:
        self.encoder = WordEncoder(words, buckets=self.sizes["buckets"])
        network = TextCNN(vectors, n_classes=n_classes, **self.sizes)
        self._model, self._adam = network.to(get_torch_default_device()), None

    def logits(self, texts: Sequence[Sequence[str]], dropout: float) -> torch.Tensor:
        if self._model is None:
            raise ValueError("the text CNN has no weights: call nlp.initialize() or load it")
        arrays = self.encoder.encode(texts)
        return self._model(*(torch.as_tensor(a, device=self.device) for a in arrays), dropout)

    def finish_update(self, optimizer: Optimizer) -> None:
        if not is_adam(optimizer):
            super().finish_update(optimizer)
            return
        weights = list(self._model.parameters())
        if self._adam is None or self._adam.settings is not optimizer:
            self._adam = FusedAdam([{"params": weights, "rate": 1.0}], optimizer)
        self._adam.step(weights)

    def set_lean(self, column: int, *, headline: float, article: float) -> None:
        """Add these to one class's logit, by the length of the text."""
        self._model.lean[:, column] = self._model.lean.new_tensor([headline, article])

    def round_to_half(self) -> None:
        """Halve the saved size of the learned weights."""
        for weight in self._model.parameters():
            weight.data = weight.data.half().float()

    def to_bytes(self) -> bytes:
        if self._model is None:
            return b""
        words = "".join(f"{word}\n" for word in self.encoder.words).encode()
        spelled = torch.tensor(np.frombuffer(words, np.uint8))
        return tensor_files.dump({**self._model.state_dict(), "words": spelled})

    def from_bytes(self, data: bytes) -> "TextShim":
        try:
            if data:
                self._load(tensor_files.parse(data, is_dense=lambda name: name.endswith(".weight")))
        except (ValueError, KeyError, RuntimeError) as error:
            reason = " ".join(str(error).split())[:200]
            problem = f"the text CNN is damaged, or not the one in config.cfg ({reason})"
            raise InputError(f"{problem}; copy or train it again") from error
        return self

    def _load(self, state: dict[str, torch.Tensor]) -> None:
        words = state.pop("words").numpy().tobytes().decode().split("\n")[:-1]
        if len(words) + 1 != len(state["table"]) or (words and not state["table"].any()):
            raise ValueError("the words do not match their vectors")
        with torch.random.fork_rng(devices=[]):  # Loading must not move the user's seed.
            self.start(words, state["table"].float(), len(state["output.bias"]))
        self._model.load_state_dict({"lean": self._model.lean, **state})  # Older files have none.


@registry.architectures("spacy_cgcn.TextCNN.v1")
def build_text_cnn(
    *,
    vectors: str | None = None,
    filters: int = 64,
    window: int = 3,
    pooling: str = "both",
    buckets: int = 32_749,
    bag_scale: float = 2.0,
    fade: float = 0.0,
    max_words: int = 400,
    exclusive_classes: bool = True,
) -> Model[list[Doc], Floats2d]:
    """`vectors` is a Word2vec file, read at `initialize` and then stored with the weights."""
    if pooling not in get_args(Pooling):
        raise ValueError(f"pooling is {pooling!r}; choose from {', '.join(get_args(Pooling))}")
    for name, size in {"filters": filters, "window": window, "max_words": max_words}.items():
        if size < 1:
            raise ValueError(f"{name} is {size}; it must be at least 1")
    amounts = {"buckets": buckets, "bag_scale": bag_scale, "fade": fade}
    for name, amount in amounts.items():
        if amount < 0:
            raise ValueError(f"{name} is {amount}; it must be at least 0")
    sizes = {"filters": filters, "window": window, "pooling": pooling, **amounts}
    return Model(
        "text_cnn",
        partial(_forward, max_words=max_words),
        init=partial(_initialize, vectors=vectors),
        dims={"nO": None},
        shims=[TextShim(sizes)],
        attrs={"multi_label": not exclusive_classes, "dropout_rate": 0.0},
    )


def _initialize(model: Model, X: Any = None, Y: Any = None, *, vectors: str | None) -> None:
    shim = text_shim(model)
    if not vectors and not shim.sizes["buckets"]:
        raise ValueError("the text CNN has nothing to read: give it vectors, or buckets above 0")
    found = Vectors([], np.zeros((0, 1), np.float32))
    if vectors:
        found = read_vectors(Path(vectors), limit=_MAX_VECTORS).folded()
    if Y is not None:
        model.set_dim("nO", Y.shape[1], force=True)
    table = torch.from_numpy(np.pad(found.table, ((1, 0), (0, 0))))
    shim.start([key.lower() for key in found.keys], table, model.get_dim("nO"))


def text_shim(model: Model) -> TextShim:
    (shim,) = model.shims
    assert isinstance(shim, TextShim)
    return shim


def _forward(
    model: Model, docs: list[Doc], is_train: bool, *, max_words: int
) -> tuple[Any, Callable[[Floats2d], list[Doc]]]:
    texts = [[token.text for token in doc[:max_words]] for doc in docs]
    with torch.set_grad_enabled(is_train):
        logits = text_shim(model).logits(texts, model.attrs["dropout_rate"] if is_train else 0.0)
    scores = logits.sigmoid() if model.attrs["multi_label"] else logits.softmax(dim=1)

    def backprop(d_scores: Floats2d) -> list[Doc]:
        # spaCy sends scores minus truths, which is the cross-entropy's gradient at the logits.
        logits.backward(xp2torch(d_scores, device=logits.device) / len(docs))
        return []

    return torch2xp(scores.detach(), ops=model.ops), backprop
