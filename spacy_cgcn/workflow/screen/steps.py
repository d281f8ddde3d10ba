"""The steps that build the news screen, or one for the user's classes."""

import argparse
import json
from pathlib import Path

from ...io.console import note, say
from ...io.guards import check_file
from ...io.output import staged
from ...news.screen import BUILT_IN, Screen
from ..datasets.fetch import fetch
from ..datasets.sources import DOWNLOADS
from .examples import SOURCES, read_own, read_public


def _prepare(args: argparse.Namespace) -> None:
    from .docbins import FILES, write_corpus

    for name in FILES:
        check_file(args.corpus / name, [args.classes])
    if args.classes is None:
        for name in ("sports", "topics", "crud"):
            fetch(name, args.downloads)
        news = read_public(args.downloads)
        items = news.without(args.without) if args.without else news.items
    else:
        items = read_own(args.classes)
    with_folds = args.classes is None and not args.without
    counts = write_corpus(items, args.corpus, seed=args.seed, with_folds=with_folds)
    for label, count in counts.items():
        say(f"{label}: {count:,} examples")


def _train(args: argparse.Namespace) -> None:
    from .training import train

    train(args.config, args.corpus, args.model, seed=args.seed)
    note(f"Use it with: cgcn news IN -o DIR --screen {args.model} --keep CLASS")


def _evaluate(args: argparse.Namespace) -> None:
    from .training import score

    check_file(args.metrics, [args.classes])
    if args.classes is None:
        screen, news = Screen(args.model), read_public(args.downloads)
        tests = {args.without: news.sources[args.without]} if args.without else news.tests
        scores = {name: score(screen, items) for name, items in tests.items()}
    else:
        from spacy.cli.evaluate import evaluate

        scores = evaluate(str(args.model), args.corpus / "dev.spacy")["cats_f_per_type"]
    with staged(args.metrics) as draft:
        draft.write_text(json.dumps(scores, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    for name, figures in scores.items():
        say("  ".join([name, *(f"{key} {value:.5g}" for key, value in figures.items())]))


def _bundle(args: argparse.Namespace) -> None:
    from .training import bundle

    bundle(args.model, BUILT_IN)


STEPS = {
    "screen-prepare": _prepare,
    "screen-train": _train,
    "screen-evaluate": _evaluate,
    "screen-bundle": _bundle,
}


def _classes(value: str) -> Path | None:
    return None if value == "public" else Path(value)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    own = "your examples: a table with a label column, or a folder with an entry per class"
    add("--classes", type=_classes, metavar="PATH", help=f"{own} (default: public)")
    add("--without", choices=SOURCES, help="leave this source out, and evaluate on it")
    add("--downloads", type=Path, default=DOWNLOADS, metavar="DIR")
    add("--corpus", type=Path, default=Path("corpus/screen"), metavar="DIR")
    add("--model", type=Path, default=Path("training/screen"), metavar="DIR")
    add("--metrics", type=Path, default=Path("metrics/screen.json"), metavar="FILE")
    add("--config", type=Path, default=Path("configs/screen.cfg"), metavar="FILE")
    add("--seed", type=int, default=0)
