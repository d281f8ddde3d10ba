"""The labelled articles, rebuilt from stand-off labels and tagged as `cgcn news` would."""

import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from ...news import process_news
from ...news.folder import json_line
from ..datasets.documents import Document, Key, read_documents
from ..datasets.fetch import fetch
from ..datasets.sources import CHINANEWS_2023
from ..datasets.sportsner import ARTICLES
from ..datasets.standoff import require
from ..datasets.tarballs import members
from .choices import Labelled
from .measures import Record

# Only for training. Those marked `blind` are for judging a change to the features by their totals:
# once their mistakes have been read, they flatter it as the others do.
FURTHER_ARTICLES = Path("assets/event_training_articles.jsonl")


def crawl_articles(downloads: Path, split: str) -> list[Labelled]:
    """Those of the 2023 crawl that are in `split`."""
    labels = [label for label in _labels(ARTICLES) if label["split"] == split]
    numbers = {label["doc"]: number for number, label in enumerate(labels)}
    fetch("sports", downloads)
    with TemporaryDirectory() as scratch:
        for name, content in members(downloads / CHINANEWS_2023.path, CHINANEWS_2023.folders):
            if name in numbers:
                Path(scratch, f"{numbers[name]:05}.xml").write_bytes(content)
        return _tagged(Path(scratch), labels)


def further_articles(downloads: Path) -> list[Labelled]:
    labels = _labels(FURTHER_ARTICLES)
    for name in ("sports", "crud"):
        fetch(name, downloads)
    documents = read_documents(downloads, sorted({label["source"] for label in labels}))
    with TemporaryDirectory() as scratch:
        crawl = Path(scratch, "articles.jsonl")
        crawl.write_bytes(b"".join(json_line(cut_out(label, documents)) for label in labels))
        return _tagged(crawl, labels)


def cut_out(label: Record, documents: Mapping[Key, Document]) -> Record:
    """An article is `rows` documents in a row. It begins at `start`, and its first `title`
    characters are its headline, if the source has run that into the body."""
    source, first = label["source"], label["doc"]
    names = [str(int(first) + row) for row in range(label["rows"])] if "rows" in label else [first]
    text = "\n".join(documents[source, name].text for name in names)[label.get("start", 0) :]
    length = label.get("title", 0)
    title = documents[source, first].title or text[:length]
    return {"title": title, "body": text[length:], "date": label["published"]}


def _labels(path: Path) -> list[Record]:
    require(path)
    return list(map(json.loads, path.read_bytes().splitlines()))


def _tagged(crawl: Path, labels: list[Record]) -> list[Labelled]:
    """Each label with its line of articles.jsonl. None is screened out."""
    with TemporaryDirectory() as output:
        process_news(crawl, output, threshold=0, report=False)
        records = map(json.loads, Path(output, "articles.jsonl").read_bytes().splitlines())
    return [Labelled(label, record) for label, record in zip(labels, records, strict=True)]
