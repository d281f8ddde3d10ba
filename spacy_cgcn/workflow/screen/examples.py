"""What a screen learns from: public news without anything that is scored, or the user's own."""

import html
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...io.column_names import PART_NAMES
from ...io.console import progress
from ...io.files.archives import is_hidden
from ...io.tables import read_table
from ...news.article import Skipped
from ...news.reading.crawl import read_articles
from ...news.reading.fields import FIELD_NAMES
from ..datasets.documents import Document, Key, read_documents
from ..datasets.overlap import HeldOut
from ..datasets.sportsner import ARTICLES, LABELS, LONG_SENTENCE
from ..datasets.standoff import require

SOURCES = ("tencent_2015", "topics", "chinanews_2023")
# The articles of that crawl whose class is labelled, and not just their section
LABELLED = "chinanews_labelled"

_LABEL_NAMES = ("label", "class", "category", "topic", "类别", "标签", "分类", "类型", "栏目")
_MOST_CLASSES = 200
_SAMPLED_OTHERS = 2_000
# Local and society pages report races too. Such an article is no example of other news.
_SPORTING_TITLE = re.compile(
    "赛|运动|体育|马拉松|球[队员迷星场]|[足篮排网]球|[奥亚全大]运|冠军|健身"
)


class Item(NamedTuple):
    title: str
    text: str
    label: str
    source: str = ""


class PublicNews(NamedTuple):
    items: list[Item]  # what may be learned from
    tests: dict[str, list[Item]]
    sources: dict[str, list[Item]]  # to score a screen that was trained without the source

    def without(self, source: str) -> list[Item]:
        # Both of China News Service's sources go together: the point is an unseen publisher.
        publisher = source.partition("_")[0]
        return [item for item in self.items if not item.source.startswith(publisher)]


def read_public(downloads: Path) -> PublicNews:
    require(LABELS, ARTICLES)
    if not (downloads / "topics").is_dir():
        raise InputError("the public news is not here; run the step fetch", downloads)
    documents = read_documents(downloads)
    barred, sentences = _scored_elsewhere(documents)
    labelled = _labelled(documents)
    tests = {
        "tencent_2015": [_item(key, d) for key, d in documents.items() if "/test/" in key[1]],
        "topics": list(_headlines(downloads / "topics" / "test.txt")),
        LABELLED: labelled["test"],
    }
    sentences += [item.title for item in tests["topics"]]
    articles = [item.text for item in tests["tencent_2015"] + tests[LABELLED]]
    sentences += [sentence for text in articles for sentence in LONG_SENTENCE.findall(text)]
    held_out, barred_texts = HeldOut(sentences), barred.union(articles)
    items = [_item(key, document) for key, document in documents.items()]
    items += _headlines(downloads / "topics" / "dev.txt")
    distinct = {item.title or item.text: item for item in items if not _is_doubtful(item)}
    distinct |= {item.title or item.text: item for item in labelled["train"]}
    free = [
        item
        for item in progress(distinct.values(), "Sifting", unit="texts")
        if (item.text or item.title) not in barred_texts
        and not held_out.found_in(f"{item.title}\n{item.text}")
    ]
    sources = {name: _sections([*items, *tests["topics"]], name) for name in SOURCES}
    return PublicNews(_unescaped(free), {n: _unescaped(t) for n, t in tests.items()}, sources)


def _labelled(documents: dict[Key, Document]) -> dict[str, list[Item]]:
    """By split. Those that are not sport are hard: start-up, tea and singing contests."""
    splits: dict[str, list[Item]] = {"train": [], "test": []}
    for label in map(json.loads, ARTICLES.read_bytes().splitlines()):
        text, _, title = documents["chinanews_2023", label["doc"]]
        kind = "sports" if label["sport"] else "other"
        splits[label["split"]].append(Item(title, text, kind, LABELLED))
    return splits


def _sections(items: list[Item], source: str) -> list[Item]:
    """All of a source's sports section, and an even sample of the rest; each text once."""
    distinct = {item.title or item.text: item for item in items if item.source == source}.values()
    others = [item for item in distinct if item.label != "sports"]
    sports = [item for item in distinct if item.label == "sports"]
    return _unescaped(sports + others[:: len(others) // _SAMPLED_OTHERS + 1])


def _unescaped(items: list[Item]) -> list[Item]:
    """Tencent's files have &#183; for the dot in a foreign name, which `cgcn news` decodes too."""
    return [item._replace(text=html.unescape(item.text)) for item in items]


def _item(key: Key, document: Document) -> Item:
    label = "sports" if document.sports else "other"
    if key[0] == "netease_titles_2022":
        return Item(document.text, "", label, key[0])
    return Item(document.title, document.text, label, key[0])


def _is_doubtful(item: Item) -> bool:
    by_section = item.source == "chinanews_2023" and item.label == "other"
    return by_section and bool(_SPORTING_TITLE.search(item.title))


def _headlines(path: Path) -> Iterator[Item]:
    # Telling all ten topics apart sharpens the line between sport and games or entertainment.
    names = path.with_name("class.txt").read_text(encoding="utf-8").split()
    for line in path.read_text(encoding="utf-8").strip().split("\n"):
        title, _, topic = line.rpartition("\t")
        yield Item(title, "", names[int(topic)], "topics")


def _scored_elsewhere(documents: dict[Key, Document]) -> tuple[set[str], list[str]]:
    """The texts on which the tagger is scored, and sentences of them."""
    texts, sentences = set(), []
    for line in LABELS.read_bytes().splitlines():
        label = json.loads(line)
        if label["split"] != "train":
            text = documents[label["source"], str(label["doc"])].text
            texts.add(text)
            sentences.append(text[label["start"] : label["end"]])
    return texts, sentences


def read_own(path: Path) -> list[Item]:
    """A table with a label column, or a folder in which each file or subfolder is a class."""
    items = list(dict.fromkeys(_by_folder(path) if path.is_dir() else _by_column(path)))
    counts = Counter(item.label for item in items)
    if not 2 <= len(counts) <= _MOST_CLASSES:
        raise InputError(f"has {len(counts)} class(es); give from 2 to {_MOST_CLASSES}", path)
    label, fewest = counts.most_common()[-1]
    if fewest < 2:
        raise InputError(f"the class {label!r} has one example; add more, or remove it", path)
    return items


def _by_folder(folder: Path) -> Iterator[Item]:
    for entry in sorted(entry for entry in folder.iterdir() if not is_hidden(entry.name)):
        label = entry.name if entry.is_dir() else entry.name.partition(".")[0]
        for found in read_articles([entry]):
            if isinstance(found, Skipped):
                print(f"left out {found.source}: {found.reason}", file=sys.stderr)
            else:
                yield Item(found.title or "", found.body, label)


def _by_column(path: Path) -> Iterator[Item]:
    names = (FIELD_NAMES["title"], [*FIELD_NAMES["body"], *PART_NAMES], _LABEL_NAMES)
    table = read_table(path, expected=[name for group in names for name in group])
    title, body, label = map(table.find, names)
    if label is None or (title is None and body is None):
        raise InputError("needs a column label or 类别, and text, 正文, title or 标题", path)
    for line, cells in table.rows:
        item = Item(*("" if at is None else cells[at].strip() for at in (title, body, label)))
        if not (item.label and (item.title or item.text)):
            raise InputError("the label or the text is empty; fill or remove the row", path, line)
        yield item
