"""Build the character and word vectors that a corpus's tagger starts from."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from safetensors import safe_open

from ..chinese.alphabet import fold
from ..errors import InputError
from ..io.console import progress, say
from ..io.output import staged
from ..model.features.segmentation import cut
from ..model.features.vectors import Vectors, train_word2vec, write_vectors
from ..model.hub import hub_file
from ..pipeline import seeds

CHARACTER_WIDTH = 128
WORD_WIDTH = 48
MAX_NEW_WORDS = 70_000
_MAX_KNOWN_WORDS = 100_000
_SMALL_TEXT_BYTES = 10_000_000


class _Sentences:
    """The lines of a file as lists of units, read again for every epoch."""

    def __init__(self, path: Path, split: Callable[[str], Sequence[str]]) -> None:
        self._path, self._split = path, split

    def __iter__(self) -> Iterator[Sequence[str]]:
        with self._path.open(encoding="utf-8") as lines:
            for line in progress(lines, "Word2vec", unit="lines"):
                yield self._split(fold(line).strip())


def build_vectors(text: Path, output: Path, *, characters: str, words: str, seed: int) -> None:
    """Write characters.bin and words.bin: pretrained vectors, then Word2vec's for the rest.

    `characters` and `words` name the pretrained ones: "builtin", a Word2vec file, "none", or for
    characters "hub:NAME", the embedding table of a BERT on the Hugging Face hub.
    """
    if not text.is_file():
        raise InputError("no such file; run the convert step first", text)
    known_characters = _pretrained_characters(characters)
    known_words = None if words == "none" else seeds.word_vectors(words, limit=_MAX_KNOWN_WORDS)
    # Small texts need more passes; pretrained characters leave Word2vec only the rarest to learn.
    epochs = min(20, max(5, 30_000_000 // (text.stat().st_size + 1)))
    learned_characters = train_word2vec(
        _Sentences(text, _character_splitter(text, known_characters)),
        width=CHARACTER_WIDTH,
        min_count=2,
        epochs=1 + epochs // 4 if known_characters else epochs,
        seed=seed,
    )
    learned_words = train_word2vec(
        _Sentences(text, cut), width=WORD_WIDTH, min_count=5, epochs=epochs, seed=seed
    )
    learned_words = learned_words.select(range(min(len(learned_words.keys), MAX_NEW_WORDS)))
    with staged(output) as folder:
        folder.mkdir()
        for name, known, learned in (
            ("characters", known_characters, learned_characters),
            ("words", known_words, learned_words),
        ):
            vectors = known.folded().extended(learned) if known else learned
            write_vectors(vectors, folder / f"{name}.bin")
            say(f"{name}: {len(vectors.keys):,} vectors")


def _character_splitter(text: Path, known: Vectors | None) -> Callable[[str], Sequence[str]]:
    """Of a large text, only the lines with a character that lacks a vector are worth the time."""
    if known is None or text.stat().st_size <= _SMALL_TEXT_BYTES:
        return list
    characters = {" ", *known.keys}
    return lambda line: [] if characters.issuperset(line) else list(line)


def _pretrained_characters(source: str) -> Vectors | None:
    if source.startswith("hub:"):
        return _embedding_table(source.removeprefix("hub:"))
    return None if source == "none" else seeds.character_vectors(source)


def _embedding_table(name: str) -> Vectors:
    """The rows of a BERT's input embeddings that stand for one character."""
    vocabulary, weights = (hub_file(name, file) for file in ("vocab.txt", "model.safetensors"))
    with safe_open(weights, "pt") as tensors:
        key = next(key for key in tensors.keys() if key.endswith("word_embeddings.weight"))  # noqa: SIM118
        table = tensors.get_tensor(key).float().numpy()
    pieces = Path(vocabulary).read_text(encoding="utf-8").split("\n")
    rows = {piece: row for row, piece in enumerate(pieces) if len(piece) == 1}
    # An uncased vocabulary has no capitals; they start as their small letters.
    capitals = {key.upper(): row for key, row in rows.items() if len(key.upper()) == 1}
    rows = capitals | rows
    return Vectors(list(rows), table[list(rows.values())]).folded().standardized(CHARACTER_WIDTH)
