"""The CGCN-SAN architecture as a thinc model."""

from spacy.util import registry
from thinc.api import Model

from ..errors import InputError
from .blueprint import Blueprint
from .nn.crf import EntityCRF, Hinge, Softmax
from .parts import BigramPart, CharacterPart, EncoderPart, WordPart, WordTagPart
from .shim import wrap

_DECODERS = {"crf": EntityCRF, "softmax": Softmax, "hinge": Hinge}


@registry.architectures("spacy_cgcn.CGCNSAN.v1")
def build_cgcn_san(
    characters: CharacterPart,
    bigrams: BigramPart | None = None,
    word_tags: WordTagPart | None = None,
    words: WordPart | None = None,
    encoder: EncoderPart | None = None,
    attention: EncoderPart | None = None,
    character_encoder: EncoderPart | None = None,
    loss: str = "crf",
) -> Model:
    """Char-GCN and word features, BiLSTM, self-attention, CRF. A part set to null is left out."""
    if loss not in _DECODERS:
        raise InputError(f"the model's loss is {loss!r}; give one of {', '.join(_DECODERS)}")
    encoders = tuple(part for part in (encoder, attention) if part)
    blueprint = Blueprint(
        characters,
        bigrams,
        word_tags,
        words,
        encoders,
        character_encoder=character_encoder,
        decoder=_DECODERS[loss],
    )
    return wrap("cgcn_san", blueprint)
