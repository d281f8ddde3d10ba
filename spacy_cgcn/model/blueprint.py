"""From parts and a corpus to a network: build it, and seed it with vectors."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from .features.graph import neighbour_lists
from .features.inventory import Inventory, frequent_bigrams
from .features.segmentation import cut
from .features.vectors import Vectors, train_word2vec
from .nn.crf import EntityCRF
from .nn.tagger import Tagger
from .parts import BigramPart, CharacterPart, EncoderPart, WordPart, WordTagPart

CHARACTER_TABLE = "embedders.characters.table"
WORD_TABLE = "embedders.words.vectors"
NEIGHBOURS = "embedders.characters.neighbours"
OFFSETS = "embedders.characters.offsets"

_CHARACTER_SCALE = 0.5


@dataclass(frozen=True)
class Blueprint:
    characters: CharacterPart
    bigrams: BigramPart | None
    word_tags: WordTagPart | None
    words: WordPart | None
    encoders: tuple[EncoderPart, ...]
    segmentation_ratio: float = 0.0  # Sentences of a second task for each with entities
    character_encoder: EncoderPart | None = None
    decoder: type[EntityCRF] = EntityCRF

    def build(self, inventory: Inventory) -> Tagger:
        """A network of the right sizes with random weights."""
        parts = {
            name: getattr(self, name) for name in ("characters", "bigrams", "word_tags", "words")
        }
        return Tagger(
            embedders={name: part.build(inventory) for name, part in parts.items() if part},
            encoders=self.encoders,
            crf=self.decoder(len(inventory.labels)),
            character_encoder=self.character_encoder,
        )

    def start(
        self,
        lines: Sequence[str],
        labels: Sequence[str],
        char_vectors: Vectors | None,
        word_vectors: Vectors | None,
    ) -> tuple[Inventory, Tagger]:
        """A network ready to train on folded `lines`. Vectors not given are learned from them."""
        characters = self._character_vectors(lines, char_vectors)
        words = self._word_vectors(lines, word_vectors)
        unseeded = sorted(set().union(*lines) - set(characters.keys))
        # Row 0 is for unknown characters.
        nodes = np.pad(characters.table, ((1, len(unseeded)), (0, 0)))
        alphabet = "".join([*characters.keys, *unseeded])
        neighbours, offsets = neighbour_lists(self.characters.graph(nodes, "\0" + alphabet))
        inventory = Inventory(
            labels=tuple(labels),
            characters=alphabet,
            bigrams=self._bigrams(lines),
            words=tuple(words.keys),
            word_width=words.table.shape[1],
            n_edges=len(neighbours),
        )
        network = self.build(inventory)
        state = network.state_dict()
        seeds = characters.standardized(self.characters.width).table * _CHARACTER_SCALE
        state[CHARACTER_TABLE][1 : 1 + len(seeds)] = torch.from_numpy(seeds)
        state[NEIGHBOURS][:] = torch.from_numpy(neighbours)
        state[OFFSETS][:] = torch.from_numpy(offsets)
        if self.words:
            # These stay fixed, so rounding now lets them be saved in half the space.
            state[WORD_TABLE][1:] = torch.from_numpy(words.table).half()
        return inventory, network

    def _bigrams(self, lines: Sequence[str]) -> np.ndarray:
        if self.bigrams is None:
            return np.zeros(0, np.int64)
        return frequent_bigrams(lines, min_count=self.bigrams.min_count, limit=self.bigrams.limit)

    def _character_vectors(self, lines: Sequence[str], given: Vectors | None) -> Vectors:
        width = self.characters.width
        if not width:
            return Vectors([], np.zeros((0, 0), np.float32))
        vectors = given.folded() if given else _word2vec(list(map(list, lines)), width, min_count=1)
        return vectors.select(row for row, key in enumerate(vectors.keys) if len(key) == 1)

    def _word_vectors(self, lines: Sequence[str], given: Vectors | None) -> Vectors:
        if self.words is None:
            return Vectors([], np.zeros((0, 0), np.float32))
        width = self.words.vector_width
        vectors = given.folded() if given else _word2vec(list(map(cut, lines)), width, min_count=3)
        return vectors.select(range(min(len(vectors.keys), self.words.limit))).standardized(width)


def _word2vec(sentences: Sequence[Sequence[str]], width: int, *, min_count: int) -> Vectors:
    seed = random.getrandbits(31)  # spaCy seeds `random` from [system] seed.
    return train_word2vec(sentences, width=width, min_count=min_count, epochs=10, seed=seed)
