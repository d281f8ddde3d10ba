"""The CGCN-SAN architecture as a thinc model."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry
from thinc.api import Model

from .blueprint import Blueprint
from .parts import BigramPart, CharacterPart, EncoderPart, WordPart, WordTagPart
from .passages import Passages
from .shim import TaggerShim


@registry.architectures("spacy_cgcn.CGCNSAN.v1")
def build_cgcn_san(
    characters: CharacterPart,
    bigrams: BigramPart | None = None,
    word_tags: WordTagPart | None = None,
    words: WordPart | None = None,
    encoder: EncoderPart | None = None,
    attention: EncoderPart | None = None,
) -> Model:
    """Char-GCN and word features, BiLSTM, self-attention, CRF. A part set to null is left out."""
    encoders = tuple(part for part in (encoder, attention) if part)
    shim = TaggerShim(Blueprint(characters, bigrams, word_tags, words, encoders))
    return Model("cgcn_san", _forward, shims=[shim], attrs={"dropout_rate": 0.0})


def _forward(model: Model, passages: Passages, is_train: bool) -> tuple[Any, Callable]:
    """Prediction gives `Entities`. Training gives the loss, whose gradient is then in place.

    The CRF's loss belongs to the network, so there is nothing left for the callback to do.
    """
    shim = model.shims[0]
    assert isinstance(shim, TaggerShim)
    if is_train:
        return shim.accumulate_gradient(passages, model.attrs["dropout_rate"]), _no_backprop
    return shim.find_entities(passages), _no_backprop


def _no_backprop(gradient: Any) -> None:
    pass
