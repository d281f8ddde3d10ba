"""From labelled items to the files that `spacy train` reads for the screen."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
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
# Drawn from each source of articles. More of them make the headlines' scores worse.
_ARTICLES = {"sports": 350, "other": 650}
# Without `topics`, the other sources' titles are the only headlines to learn from.
_TITLES = {"sports": 2500, "other": 7500}
_BLENDS = 400
# The labelled articles are few, and are the ones that lie near the line.
_LABELLED_REPEATS = 3
_SPORTING = re.compile(
    "比赛|联赛|球队|冠军|决赛|赛季|球员|奥运|大运会|选手|运动员|主场|客场|赛事|足球|体育|男篮|锦标赛"
)

FILES = ("train.spacy", "dev.spacy", "vectors.bin")


def write_corpus(items: Sequence[Item], folder: Path, *, seed: int) -> dict[str, int]:
    """Write train.spacy, dev.spacy and vectors.bin; return the number of examples per class."""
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
    with staged_together([folder / name for name in FILES]) as (train_file, dev_file, vectors):
        write_vectors(build_vectors(train, seed=seed), vectors)
        _write_docbin(examples, labels, train_file)
        _write_docbin([pair for pair in scored if pair[1] in labels], labels, dev_file)
    return {label: sum(other == label for _, other in examples) for label in labels}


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
    # Twice, because losing a sports article costs more than tagging a needless one.
    headlines += [pair for pair in headlines if pair[1] == "sports"]
    if not headlines:
        for label, count in _TITLES.items():
            headlines += [(i.title, label) for i in items if i.title and i.label == label][:count]
    articles: dict[tuple[str, str], list[Example]] = defaultdict(list)
    long = [item for item in items if len(item.text) > _MIN_CROP]
    for item in (item for item in long if item.source != LABELLED):
        group = articles[item.source, item.label]
        # A match report that was filed under local news is no example of other news.
        if len(group) < _ARTICLES[item.label] and (item.label == "sports" or _sport_in(item) < 4):
            group.append((_crop(item, chance), item.label))
    crops = [example for group in articles.values() for example in group]
    labelled = [
        (text, item.label)
        for item in items
        if item.source == LABELLED
        for text in [item.title, *[_whole(item)] * _LABELLED_REPEATS]
    ]
    return headlines + crops + labelled + _blends(long, chance)


def _sport_in(item: Item, reach: int = MAX_CHARACTERS) -> int:
    return len(_SPORTING.findall(_whole(item), 0, reach))


def _blends(articles: list[Item], chance: random.Random) -> list[Example]:
    """Sport beside another topic is still sport, as when a race's report turns to tourism.

    Without these the network learns to look for the absence of other topics, and loses a fifth of
    an unseen site's sports section.
    """
    sports = [_whole(i) for i in articles if i.label == "sports" and _sport_in(i, 140) >= 2]
    others = [i.text for i in articles if i.label != "sports" and not _sport_in(i)]
    blends = []
    for _ in range(_BLENDS):
        parts = [
            chance.choice(sports)[: chance.randint(100, 240)],
            chance.choice(others)[: chance.randint(140, 430)],
        ]
        blends.append(("".join(chance.sample(parts, 2)), "sports"))
    return blends


def _write_docbin(examples: list[Example], labels: list[str], path: Path) -> None:
    tokenizer, docs = WordTokenizer(Vocab()), DocBin(attrs=["ORTH"])
    for text, label in examples:
        doc = tokenizer(text)
        doc.cats = {other: float(other == label) for other in labels}
        docs.add(doc)
    docs.to_disk(path)
