"""Where a new tagger's character and word vectors come from."""

from pathlib import Path

from ..model import storage
from ..model.blueprint import CHARACTER_TABLE, WORD_TABLE
from ..model.features.vectors import Vectors, read_vectors
from ..pretrained import SPORTS
from .saving import WEIGHTS_FILE

BUILT_IN = "builtin"


def character_vectors(source: str | Path | None) -> Vectors | None:
    if source == BUILT_IN:
        return _built_in()[0]
    return read_vectors(Path(source)) if source else None


def word_vectors(source: str | Path | None, *, limit: int | None = None) -> Vectors | None:
    if source == BUILT_IN:
        return _built_in()[1]
    return read_vectors(Path(source), limit=limit) if source else None


def _built_in() -> tuple[Vectors, Vectors]:
    inventory, state = storage.unpack((SPORTS / "cgcn_ner" / WEIGHTS_FILE).read_bytes())
    return (
        Vectors(list(inventory.characters), state[CHARACTER_TABLE][1:].float().numpy()),
        Vectors(inventory.words, state[WORD_TABLE][1:].float().numpy()),
    )
