"""From labelled items to the files that `spacy train` reads for the screen."""

import random
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ...io.output import staged_together
from ...model.features.vectors import write_vectors
from ...news.screen import MAX_CHARACTERS
from ...pipeline.word_tokenizer import WordTokenizer
from .examples import LABELLED, Item
from .vectors import build_vectors

Example = tuple[str, str]  # text, label

_MIN_CROP = 60
_DEV_EVERY = 25
_MAX_DEV = 600
# Drawn from each source of articles, beside those that were read and labelled.
_ARTICLES = {"sports": 250, "other": 1300}
# Without `topics`, the other sources' titles are the only headlines to learn from.
_TITLES = {"sports": 2500, "other": 7500}
_N_FOLDS = 4

FILES = ("train.spacy", "dev.spacy", "vectors.bin")
# A fold's examples, and the texts that are held out of them
FOLD_FILES = ("train.spacy", "headlines.spacy", "articles.spacy")


def fold_files(folder: Path) -> list[list[Path]]:
    return [[folder / f"fold{n}_{name}" for name in FOLD_FILES] for n in range(_N_FOLDS)]


def write_corpus(
    items: Sequence[Item], folder: Path, *, seed: int, with_folds: bool = False
) -> dict[str, int]:
    """Write `FILES`, and `fold_files` if asked; return the number of examples per class."""
    chance = random.Random(seed)
    shuffled = chance.sample(list(items), len(items))
    by_label = defaultdict(list)
    for item in shuffled:
        by_label[item.label].append(item)
    dev = {item for group in by_label.values() for item in group[1::_DEV_EVERY]}
    train = [item for item in shuffled if item not in dev]
    is_public = bool(items[0].source)
    examples = _public_examples(train, chance) if is_public else _own_examples(train, chance)
    labels = sorted({label for _, label in examples})
    scored = [(_whole(item), item.label) for item in shuffled if item in dev][:_MAX_DEV]
    fold_paths = [path for fold in fold_files(folder) for path in fold]
    paths = [folder / name for name in FILES] + (fold_paths if with_folds else [])
    parts = [examples, [pair for pair in scored if pair[1] in labels]]
    parts += _fold_parts(train, chance) if with_folds else []
    with staged_together(paths) as (train_file, dev_file, vectors, *fold_drafts):
        write_vectors(build_vectors(train, seed=seed), vectors)
        for part, draft in zip(parts, [train_file, dev_file, *fold_drafts], strict=True):
            _write_docbin(part, labels, draft)
    for path in set(fold_paths) - set(paths):  # They are of an earlier corpus.
        path.unlink(missing_ok=True)
    return {label: sum(other == label for _, other in examples) for label in labels}


def _fold_parts(items: list[Item], chance: random.Random) -> Iterator[list[Example]]:
    """The contents of `fold_files`. What they hold out is not counted in the vectors' log-odds."""
    for number in range(_N_FOLDS):
        held = [i for i in items if i.source in ("topics", LABELLED) and _fold(i) == number]
        barred = set(held)
        yield _public_examples([item for item in items if item not in barred], chance)
        for source in ("topics", LABELLED):
            yield [(_whole(item), item.label) for item in held if item.source == source]


def _fold(item: Item) -> int:
    return zlib.crc32((item.competition or item.title).encode()) % _N_FOLDS


def _whole(item: Item) -> str:
    return f"{item.title}\n{item.text}".strip()[:MAX_CHARACTERS]


def _crop(item: Item, chance: random.Random) -> str:
    """The opening, of a log-uniform length."""
    length = _MIN_CROP * (MAX_CHARACTERS / _MIN_CROP) ** chance.random()
    return _whole(item)[: round(length)]


def _own_examples(items: list[Item], chance: random.Random) -> list[Example]:
    return [
        (text, item.label)
        for item in items
        for text in dict.fromkeys([item.title, _crop(item, chance), _whole(item)])
        if text
    ]


def _public_examples(items: list[Item], chance: random.Random) -> list[Example]:
    headlines = [(item.title, item.label) for item in items if item.source == "topics"]
    # Twice, or sport would be only a tenth of them.
    headlines += [pair for pair in headlines if pair[1] == "sports"]
    if not headlines:
        for label, count in _TITLES.items():
            headlines += [(i.title, label) for i in items if i.title and i.label == label][:count]
    articles: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for item in items:
        if not item.is_read and len(item.text) > _MIN_CROP:
            group = articles[item.source, item.label]
            if len(group) < _ARTICLES[item.label]:
                group.append((_crop(item, chance), item.label))
    crops = [example for group in articles.values() for example in group]
    read = [(_whole(i), i.label) for i in items if i.is_read and i.source != "topics"]
    # The labelled articles are few, and are most like what the screen must decide.
    repeats = [
        (text, item.label)
        for item in items
        if item.source == LABELLED
        for text in (item.title, _crop(item, chance), _whole(item))
    ]
    return headlines + crops + read + repeats


def _write_docbin(examples: list[Example], labels: list[str], path: Path) -> None:
    tokenizer, docs = WordTokenizer(Vocab()), DocBin(attrs=["ORTH"])
    for text, label in examples:
        doc = tokenizer(text)
        doc.cats = {other: float(other == label) for other in labels}
        docs.add(doc)
    docs.to_disk(path)
