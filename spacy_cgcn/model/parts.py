"""The registered layers that a tagger is assembled from.

Sizes are known only once the corpus has been seen, so each returns a recipe, not a module.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from thinc.api import registry

from ..errors import InputError
from .features.form_and_sound import form_and_sound
from .features.graph import nearest_graph, random_graph, threshold_graph
from .features.inventory import Inventory
from .features.segmentation import N_WORD_TAGS
from .nn.adversarial import Discriminator
from .nn.embeddings import HIDDEN_IDS, Embedder, LexiconWords, Lookup, WordVector
from .nn.encoders import LSTM, BiLSTM, Convolution, Encoder, Positions, SelfAttention, Window
from .nn.gcn import CharGCN

# From the nodes' vectors (nodes, width) and their characters to a networkx graph
GraphRule = Callable[[np.ndarray, str], Any]
EncoderPart = Callable[[int], Encoder]
AdversaryPart = Callable[[int], Discriminator]


@dataclass(frozen=True)
class CharacterPart:
    width: int
    depth: int
    residual: bool
    laplacian: float
    graph: GraphRule
    frozen: bool = False

    def build(self, inventory: Inventory) -> Embedder:
        return CharGCN(
            n_ids=len(inventory.characters) + 1,
            n_edges=inventory.n_edges,
            width=self.width,
            depth=self.depth,
            residual=self.residual,
            laplacian=self.laplacian,
        ).requires_grad_(not self.frozen)


@dataclass(frozen=True)
class TransformerPart:
    name: str
    frozen: bool
    learn_rate_factor: float
    bfloat16: bool
    depth: int | None
    int8: bool


@dataclass(frozen=True)
class BigramPart:
    width: int
    min_count: int
    limit: int
    hide: float

    def build(self, inventory: Inventory) -> Embedder:
        n_ids = len(inventory.bigrams) + 1
        return Lookup("bigram", n_ids=n_ids, width=self.width, scale=0.05, hide=self.hide)


@dataclass(frozen=True)
class WordTagPart:
    width: int

    def build(self, inventory: Inventory) -> Embedder:
        return Lookup("word_tag", n_ids=N_WORD_TAGS, width=self.width, scale=0.5)


@dataclass(frozen=True)
class WordPart:
    vector_width: int
    limit: int
    lexicon_width: int | None
    hide: float = HIDDEN_IDS
    learn_rate_factor: float = 0.0

    def build(self, inventory: Inventory) -> Embedder:
        if self.lexicon_width is None:
            return WordVector(n_ids=len(inventory.words) + 1, vector_width=inventory.word_width)
        return LexiconWords(
            word_lengths=torch.tensor([0, *map(len, inventory.words)]),
            vector_width=inventory.word_width,
            width=self.lexicon_width,
            hide=self.hide,
            rate=self.learn_rate_factor,
        )


def _require(minimum: int, **settings: float) -> None:
    for name, value in settings.items():
        if value < minimum:
            raise InputError(f"the model's setting {name} is {value}; make it {minimum} or more")


def _share(hide: float) -> float:
    if not 0 <= hide < 1:
        raise InputError(f"the model's setting hide is {hide}; make it 0 or more, and under 1")
    return hide


def _by_vectors(rule: Callable[..., Any], vectors: np.ndarray, _: str, **settings: Any) -> Any:
    return rule(vectors, **settings)


def _by_form_and_sound(_: np.ndarray, characters: str, *, neighbours: int) -> Any:
    return nearest_graph(form_and_sound(characters), neighbours=neighbours)


@registry.layers("spacy_cgcn.FormSoundGraph.v1")
def build_form_sound_graph(neighbours: int = 8) -> GraphRule:
    _require(0, neighbours=neighbours)
    return partial(_by_form_and_sound, neighbours=neighbours)


@registry.layers("spacy_cgcn.NearestGraph.v1")
def build_nearest_graph(neighbours: int = 8) -> GraphRule:
    _require(0, neighbours=neighbours)
    return partial(_by_vectors, nearest_graph, neighbours=neighbours)


@registry.layers("spacy_cgcn.ThresholdGraph.v1")
def build_threshold_graph(threshold: float = 0.0) -> GraphRule:
    return partial(_by_vectors, threshold_graph, threshold=threshold)


@registry.layers("spacy_cgcn.RandomGraph.v1")
def build_random_graph(neighbours: int = 8) -> GraphRule:
    _require(0, neighbours=neighbours)
    return partial(_by_vectors, random_graph, neighbours=neighbours)


@registry.layers("spacy_cgcn.CharGCN.v1")
def build_char_gcn(
    graph: GraphRule,
    width: int = 128,
    depth: int = 2,
    residual: bool = True,
    laplacian: float = 0.001,
) -> CharacterPart:
    _require(1, width=width)
    _require(0, depth=depth, laplacian=laplacian)
    return CharacterPart(width, depth, residual, laplacian, graph)


@registry.layers("spacy_cgcn.CharVectors.v1")
def build_char_vectors(width: int = 128, frozen: bool = False) -> CharacterPart:
    """A plain table, which is a Char-GCN without layers or neighbours. Width 0 is none."""
    _require(0, width=width)
    return CharacterPart(width, 0, False, 0.0, build_nearest_graph(0), frozen)


@registry.layers("spacy_cgcn.Transformer.v1")
def build_transformer(
    name: str = "google-bert/bert-base-chinese",
    frozen: bool = False,
    learn_rate_factor: float = 0.025,
    bfloat16: bool = True,
    depth: int | None = None,
    int8: bool = False,
) -> TransformerPart:
    if int8 and not frozen:
        raise InputError("only a frozen transformer can use int8; set frozen, or drop int8")
    _require(0, learn_rate_factor=learn_rate_factor)
    if depth is not None:
        _require(1, depth=depth)
    return TransformerPart(name, frozen, learn_rate_factor, bfloat16, depth, int8)


@registry.layers("spacy_cgcn.Bigrams.v1")
def build_bigrams(
    width: int = 32, min_count: int = 2, limit: int = 40_000, hide: float = HIDDEN_IDS
) -> BigramPart:
    _require(1, width=width, min_count=min_count, limit=limit)
    return BigramPart(width, min_count, limit, _share(hide))


@registry.layers("spacy_cgcn.WordTags.v1")
def build_word_tags(width: int = 32) -> WordTagPart:
    _require(1, width=width)
    return WordTagPart(width)


@registry.layers("spacy_cgcn.WordVector.v1")
def build_word_vector(vector_width: int = 150, limit: int = 100_000) -> WordPart:
    _require(1, vector_width=vector_width, limit=limit)
    return WordPart(vector_width, limit, lexicon_width=None)


@registry.layers("spacy_cgcn.LexiconWords.v1")
def build_lexicon_words(
    width: int = 64,
    vector_width: int = 48,
    limit: int = 100_000,
    hide: float = HIDDEN_IDS,
    learn_rate_factor: float = 0.0,
) -> WordPart:
    _require(1, width=width, vector_width=vector_width, limit=limit)
    _require(0, learn_rate_factor=learn_rate_factor)
    return WordPart(vector_width, limit, width, _share(hide), learn_rate_factor)


@registry.layers("spacy_cgcn.BiLSTM.v1")
def build_bilstm(hidden_width: int = 128, depth: int = 1) -> EncoderPart:
    _require(1, hidden_width=hidden_width, depth=depth)
    return partial(BiLSTM, hidden_width=hidden_width, depth=depth)


@registry.layers("spacy_cgcn.LSTM.v1")
def build_lstm(hidden_width: int = 256) -> EncoderPart:
    _require(1, hidden_width=hidden_width)
    return partial(LSTM, hidden_width=hidden_width)


@registry.layers("spacy_cgcn.Window.v1")
def build_window(size: int = 5) -> EncoderPart:
    _require(1, size=size)
    return partial(Window, size=size)


@registry.layers("spacy_cgcn.Positions.v1")
def build_positions(frequencies: int = 16) -> EncoderPart:
    _require(1, frequencies=frequencies)
    return partial(Positions, frequencies=frequencies)


@registry.layers("spacy_cgcn.SelfAttention.v1")
def build_self_attention(
    heads: int = 4, head_width: int = 16, residual: bool = True
) -> EncoderPart:
    _require(1, heads=heads, head_width=head_width)
    return partial(SelfAttention, heads=heads, head_width=head_width, residual=residual)


@registry.layers("spacy_cgcn.Convolution.v1")
def build_convolution(width: int = 256, window: int = 3) -> EncoderPart:
    _require(1, width=width, window=window)
    return partial(Convolution, width=width, window=window)


@registry.layers("spacy_cgcn.TaskDiscriminator.v1")
def build_task_discriminator(
    width: int = 64, window: int = 3, weight: float = 0.06
) -> AdversaryPart:
    _require(1, width=width, window=window)
    _require(0, weight=weight)
    return partial(Discriminator, width=width, window=window, weight=weight)
