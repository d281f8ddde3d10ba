"""The adversarial architecture as a thinc model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from spacy.util import registry
from thinc.api import Model

from ..errors import InputError
from . import hub
from .blueprint import CHARACTER_TABLE, Blueprint
from .features.inventory import Inventory
from .features.vectors import Vectors
from .nn.adversarial import AdversarialTagger
from .nn.crf import EntityCRF, Softmax
from .nn.tagger import Tagger
from .nn.transformer import Transformer
from .parts import AdversaryPart, CharacterPart, EncoderPart, TransformerPart, build_char_vectors
from .shim import wrap


@dataclass(frozen=True, kw_only=True)
class AdversarialBlueprint(Blueprint):
    """With a transformer, `characters` takes its width and its first rows from that."""

    transformer: TransformerPart | None
    cnn: EncoderPart | None
    shared: EncoderPart
    private: EncoderPart
    adversary: AdversaryPart | None

    def build(self, inventory: Inventory) -> Tagger:
        characters, transformer, part = self.characters, None, self.transformer
        if bool(part) != bool(inventory.transformer):
            raise RuntimeError("of the model and its weights, only one has a transformer")
        if part:
            body = hub.empty_body(inventory.transformer)
            transformer = Transformer(
                body, frozen=part.frozen, bfloat16=part.bfloat16, int8=part.int8
            )
            characters = replace(characters, width=transformer.input_width)
        return AdversarialTagger(
            characters=characters.build(inventory),
            transformer=transformer,
            transformer_rate=part.learn_rate_factor if part else 1.0,
            cnn=self.cnn,
            shared=self.shared,
            private=self.private,
            crf=self.decoder(len(inventory.labels)),
            word_crf=self.decoder(1) if self.segmentation_ratio else None,
            adversary=self.adversary,
        )

    def start(
        self,
        lines: Sequence[str],
        labels: Sequence[str],
        char_vectors: Vectors | None,
        word_vectors: Vectors | None,
    ) -> tuple[Inventory, Tagger]:
        if self.transformer is None:
            return super().start(lines, labels, char_vectors, word_vectors)
        pretrained = hub.read_pretrained(self.transformer.name, lines, self.transformer.depth)
        # A tagger with no more than a table numbers the characters and lays out their graph.
        bare = Blueprint(self.characters, None, None, None, ())
        inventory, numbered = bare.start(lines, labels, pretrained.characters, None)
        inventory = replace(inventory, transformer=pretrained.settings)
        network = self.build(inventory)
        state = network.state_dict()
        state.update({name: ids for name, ids in numbered.named_buffers() if name in state})
        state.update({f"transformer.body.{name}": rows for name, rows in pretrained.state.items()})
        state["transformer.ends"] = pretrained.ends
        rows = torch.from_numpy(pretrained.characters.table)
        state[CHARACTER_TABLE][:] = pretrained.unknown
        state[CHARACTER_TABLE][1 : 1 + len(rows)] = rows
        network.load_state_dict(state)
        return inventory, network


@registry.architectures("spacy_cgcn.Adversarial.v1")
def build_adversarial(
    characters: CharacterPart | TransformerPart,
    shared: EncoderPart,
    private: EncoderPart,
    cnn: EncoderPart | None = None,
    adversary: AdversaryPart | None = None,
    crf: bool = True,
    segmentation_ratio: float = 1.0,
) -> Model:
    """Embeddings, CNN, shared and private BiLSTMs and CRFs for entities and for words.

    A step takes `segmentation_ratio` sentences of the second task for each of the first.
    """
    if not 0 <= segmentation_ratio <= 100:
        raise InputError(f"segmentation_ratio is {segmentation_ratio}; give a number from 0 to 100")
    if adversary and not segmentation_ratio:
        raise InputError(
            "the adversary needs the second task; raise segmentation_ratio, or drop the adversary"
        )
    transformer = None
    if isinstance(characters, TransformerPart):
        transformer, characters = characters, build_char_vectors(1, characters.frozen)
    blueprint = AdversarialBlueprint(
        characters,
        bigrams=None,
        word_tags=None,
        words=None,
        encoders=(),
        segmentation_ratio=segmentation_ratio,
        transformer=transformer,
        cnn=cnn,
        shared=shared,
        private=private,
        adversary=adversary,
        decoder=EntityCRF if crf else Softmax,
    )
    return wrap("adversarial", blueprint)
