"""From labelled items to the files that `spacy train` reads for the screen."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ..features.vectors import write_vectors
from ..files import staged
from ..news.screen import MAX_CHARACTERS
from ..pipeline.word_tokenizer import WordTokenizer
from .screen_data import Item
from .screen_vectors import build_vectors

Example = tuple[str, str]  # text, label

_SHORTEST_CROP = 60
_DEV_SHARE = 25  # One item in so many.
# Drawn from each source of articles. More of them make the headlines' scores worse.
_ARTICLES = {"sports": 350, "other": 650}
# Without `topics`, the other sources' titles are the only headlines to learn from.
_TITLES = {"sports": 2500, "other": 7500}


def write_corpus(items: Sequence[Item], folder: Path, *, seed: int) -> dict[str, int]:
    """Write train.spacy, dev.spacy and vectors.bin; return the number of examples per class."""
    chance = random.Random(seed)
    shuffled = chance.sample(list(items), len(items))
    by_label = defaultdict(list)
    for item in shuffled:
        by_label[item.label].append(item)
    dev = {item for group in by_label.values() for item in group[1::_DEV_SHARE]}
    train = [item for item in shuffled if item not in dev]
    is_public = bool(items[0].source)
    examples = _public_examples(train, chance) if is_public else _own_examples(train, chance)
    labels = sorted({label for _, label in examples})
    scored = [(_whole(item), item.label) for item in shuffled if item in dev]
    folder.mkdir(parents=True, exist_ok=True)
    with staged(folder / "vectors.bin") as draft:
        write_vectors(build_vectors(train, seed=seed), draft)
    _write_docbin(examples, labels, folder / "train.spacy")
    _write_docbin([pair for pair in scored if pair[1] in labels], labels, folder / "dev.spacy")
    return {label: sum(other == label for _, other in examples) for label in labels}


def _whole(item: Item) -> str:
    return f"{item.title}\n{item.text}".strip()[:MAX_CHARACTERS]


def _crop(item: Item, chance: random.Random) -> str:
    """The opening, as often a paragraph's worth as a page's."""
    length = _SHORTEST_CROP * (MAX_CHARACTERS / _SHORTEST_CROP) ** chance.random()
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
    # Twice, because losing a sports article costs more than tagging a needless one.
    headlines += [pair for pair in headlines if pair[1] == "sports"]
    if not headlines:
        for label, count in _TITLES.items():
            headlines += [(i.title, label) for i in items if i.title and i.label == label][:count]
    articles: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for item in items:
        group = articles[item.source, item.label]
        if len(item.text) > _SHORTEST_CROP and len(group) < _ARTICLES[item.label]:
            group.append((_crop(item, chance), item.label))
    return headlines + [example for group in articles.values() for example in group]


def _write_docbin(examples: list[Example], labels: list[str], path: Path) -> None:
    tokenizer, docs = WordTokenizer(Vocab()), DocBin(attrs=["ORTH"])
    for text, label in examples:
        doc = tokenizer(text)
        doc.cats = {other: float(other == label) for other in labels}
        docs.add(doc)
    with staged(path) as draft:
        docs.to_disk(draft)
