"""The steps that learn and score the weights of event records, from the labelled articles."""

import argparse
import json
from pathlib import Path

from ...io.console import say
from ...io.output import staged
from ...news.events.ranking import BUILT_IN, built_in_weights
from ..datasets.sources import DOWNLOADS
from .articles import crawl_articles, further_articles
from .choices import Labelled
from .learning import cross_validate, learn, merging_scores, predict
from .measures import Record, shares


def _train(args: argparse.Namespace) -> None:
    own, further = crawl_articles(args.downloads, "train"), further_articles(args.downloads)
    records = cross_validate(own + further)
    say("Cross-validated, on the 2023 crawl's training split:")
    _show(own, records[: len(own)])
    pairs = list(zip(further, records[len(own) :], strict=True))
    for part, is_blind in (("further articles", False), ("blind ones among them", True)):
        chosen = [pair for pair in pairs if not is_blind or pair[0].label.get("blind")]
        say(f"Cross-validated, on the {part}:")
        _show([article for article, _ in chosen], [record for _, record in chosen])
    with staged(args.weights) as draft:
        weights = json.dumps(learn(own + further), ensure_ascii=False, indent=0)
        draft.write_bytes(f"{weights}\n".encode())


def _evaluate(args: argparse.Namespace) -> None:
    articles = crawl_articles(args.downloads, "test")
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
