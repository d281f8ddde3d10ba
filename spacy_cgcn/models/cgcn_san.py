"""The CGCN-SAN architecture as a thinc model."""

from spacy.util import registry
from thinc.api import Model

from .blueprint import Blueprint
from .parts import BigramPart, CharacterPart, EncoderPart, WordPart, WordTagPart
from .shim import wrap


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
    return wrap("cgcn_san", Blueprint(characters, bigrams, word_tags, words, encoders))
