"""The steps that learn and score the weights of event records, from the labelled articles."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from ...io.console import say
from ...io.output import staged
from ...news import process_news
from ...news.events.ranking import BUILT_IN, built_in_weights
from ..datasets.fetch import fetch
from ..datasets.sources import CHINANEWS_2023, DOWNLOADS
from ..datasets.sportsner import ARTICLES
from ..datasets.standoff import require
from ..datasets.tarballs import members
from .choices import Labelled
from .learning import cross_validate, learn, merging_scores, predict
from .measures import Record, shares


def tagged_articles(downloads: Path, split: str) -> list[Labelled]:
    """Each labelled article of `split` with its line of articles.jsonl. None is screened out."""
    require(ARTICLES)
    fetch("sports", downloads)
    lines = map(json.loads, ARTICLES.read_bytes().splitlines())
    labels = [label for label in lines if label["split"] == split]
    numbers = {label["doc"]: number for number, label in enumerate(labels)}
    with TemporaryDirectory() as scratch:
        crawl, output = Path(scratch, "crawl"), Path(scratch, "output")
        crawl.mkdir()
        for name, content in members(downloads / CHINANEWS_2023.path, CHINANEWS_2023.folders):
            if name in numbers:
                (crawl / f"{numbers[name]:05}.xml").write_bytes(content)
        process_news(crawl, output, threshold=0, report=False)
        records = map(json.loads, (output / "articles.jsonl").read_bytes().splitlines())
    return [Labelled(label, record) for label, record in zip(labels, records, strict=True)]


def _train(args: argparse.Namespace) -> None:
    articles = tagged_articles(args.downloads, "train")
    say("Cross-validated on the training split:")
    _show(articles, cross_validate(articles))
    with staged(args.weights) as draft:
        weights = json.dumps(learn(articles), ensure_ascii=False, indent=0)
        draft.write_bytes(f"{weights}\n".encode())


def _evaluate(args: argparse.Namespace) -> None:
    articles = tagged_articles(args.downloads, "test")
    _show(articles, predict(articles, built_in_weights()))


def _show(articles: list[Labelled], records: list[Record]) -> None:
    labels = [article.label for article in articles]
    for measure, (right, total) in shares(labels, records).items():
        say(f"{measure}: {right / total:.1%} ({right}/{total})")
    say("merging: B-cubed precision {:.1%}, recall {:.1%}".format(*merging_scores(labels, records)))


STEPS = {"events-train": _train, "events-evaluate": _evaluate}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--downloads", type=Path, default=DOWNLOADS, metavar="DIR")
    parser.add_argument("--weights", type=Path, default=BUILT_IN, metavar="FILE")
