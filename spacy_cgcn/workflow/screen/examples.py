"""What a screen learns from: public news without anything that is scored, or the user's own."""

import html
import json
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
from ...news.screen import MAX_CHARACTERS
from ..datasets.documents import Document, Key, read_documents
from ..datasets.overlap import HeldOut, letters_of
from ..datasets.sources import CRUD
from ..datasets.sportsner import ARTICLES, LABELS, LONG_SENTENCE
from ..datasets.standoff import require
from .corrections import CORRECTIONS, read_corrections

SOURCES = ("tencent_2015", "topics", "chinanews_2023")
# The articles of that crawl whose class is labelled, and not just their section
LABELLED = "chinanews_labelled"

_LABEL_NAMES = ("label", "class", "category", "topic", "类别", "标签", "分类", "类型", "栏目")
_MOST_CLASSES = 200
_SAMPLED_OTHERS = 2_000


class Item(NamedTuple):
    title: str
    text: str
    label: str
    source: str = ""
    is_read: bool = False  # whether the label comes from the text, and not from its section
    competition: str = ""


class PublicNews(NamedTuple):
    items: list[Item]  # what may be learned from
    tests: dict[str, list[Item]]
    sources: dict[str, list[Item]]  # to score a screen that was trained without the source

    def without(self, source: str) -> list[Item]:
        # The point is an unseen publisher, and CRUD reprints China News Service.
        publisher = source.partition("_")[0]
        barred = (publisher, "crud") if publisher == "chinanews" else (publisher,)
        return [item for item in self.items if not item.source.startswith(barred)]


def read_public(downloads: Path) -> PublicNews:
    require(LABELS, ARTICLES, CORRECTIONS)
    if not ((downloads / "topics").is_dir() and (downloads / CRUD[0].path).is_file()):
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
    barred_titles = {letters_of(item.title) for item in tests[LABELLED]} - {""}
    filed = {key: _item(key, document) for key, document in documents.items()}
    headlines = _headlines(downloads / "topics" / "dev.txt")
    filed |= {("topics", str(number)): item for number, item in enumerate(headlines)}
    items, known = list(filed.values()), labelled["train"]
    free = [
        item
        for item in progress(_best_labelled(filed, known, downloads), "Sifting", unit="texts")
        if (item.text or item.title) not in barred_texts
        and letters_of(item.title) not in barred_titles
        and not held_out.found_in(f"{item.title}\n{item.text}")
    ]
    sources = {name: _sections([*items, *tests["topics"]], name) for name in SOURCES}
    return PublicNews(_unescaped(free), {n: _unescaped(t) for n, t in tests.items()}, sources)


def _best_labelled(filed: dict[Key, Item], articles: list[Item], downloads: Path) -> list[Item]:
    """Each text once, under a label that was given for it, or else under its section."""
    distinct = {item.title or item.text: item for item in filed.values()}
    for key, text, is_sport in read_corrections(downloads):
        item = filed.get(key) or Item("", text, "other", key[0])
        if is_sport is None:
            distinct.pop(item.title or item.text, None)
            continue
        # A headline that is not sport keeps its topic.
        label = "sports" if is_sport else "other" if item.label == "sports" else item.label
        distinct[item.title or item.text] = item._replace(label=label, is_read=True)
    distinct |= {item.title or item.text: item for item in articles}
    # A reprint in another section would contradict its original, or give it away in a fold.
    known = HeldOut(s for i in articles for s in LONG_SENTENCE.findall(i.text[:MAX_CHARACTERS]))
    return [
        item
        for item in distinct.values()
        if item.source != "chinanews_2023" or not known.found_in(item.text[:MAX_CHARACTERS])
    ]


def _labelled(documents: dict[Key, Document]) -> dict[str, list[Item]]:
    """By split. Those that are not sport are hard: start-up, tea and singing contests."""
    splits: dict[str, list[Item]] = {"train": [], "test": []}
    for label in map(json.loads, ARTICLES.read_bytes().splitlines()):
        text, _, title = documents["chinanews_2023", label["doc"]]
        kind = "sports" if label["sport"] else "other"
        item = Item(title, text, kind, LABELLED, True, label["competition"] or "")
        splits[label["split"]].append(item)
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
        head, text, kind = ("" if at is None else cells[at].strip() for at in (title, body, label))
        item = Item(head, text, kind)
        if not (item.label and (item.title or item.text)):
            raise InputError("the label or the text is empty; fill or remove the row", path, line)
        yield item
