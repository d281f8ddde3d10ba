"""`python -m spacy_cgcn.workflow.screen STEP`: build the news screen, or one for your classes."""

import argparse
import json
import sys
from pathlib import Path

from ...io.command import Parser, run_reporting_errors
from ...io.output import staged
from ...news.screen import BUILT_IN, Screen
from ..datasets.fetch import fetch
from .examples import SOURCES, read_own, read_public


def _fetch(args: argparse.Namespace) -> None:
    if args.classes is None:
        for name in ("sports", "topics"):
            fetch(name, args.downloads)


def _prepare(args: argparse.Namespace) -> None:
    from .docbins import write_corpus

    if args.classes is None:
        news = read_public(args.downloads)
        items = news.without(args.without) if args.without else news.items
    else:
        items = read_own(args.classes)
    for label, count in write_corpus(items, args.corpus, seed=args.seed).items():
        print(f"{label}: {count:,} examples")


def _train(args: argparse.Namespace) -> None:
    from .training import train

    train(args.config, args.corpus, args.model, seed=args.seed)
    print(f"Use it with: cgcn news IN -o DIR --screen {args.model} --keep CLASS")


def _evaluate(args: argparse.Namespace) -> None:
    from .training import score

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
        print(name, *(f"{key} {value:.5g}" for key, value in figures.items()), sep="  ")


def _bundle(args: argparse.Namespace) -> None:
    from .training import bundle

    bundle(args.model, BUILT_IN)


STEPS = {
    "fetch": _fetch,
    "prepare": _prepare,
    "train": _train,
    "evaluate": _evaluate,
    "bundle": _bundle,
}


def _classes(value: str) -> Path | None:
    return None if value == "public" else Path(value)


def main(argv: list[str] | None = None) -> int:
    parser = Parser(prog="python -m spacy_cgcn.workflow.screen", description=__doc__)
    add = parser.add_argument
    add("steps", nargs="+", choices=STEPS, metavar="STEP", help=f"any of {', '.join(STEPS)}")
    own = "your examples: a table with a label column, or a folder with an entry per class"
    add("--classes", type=_classes, metavar="PATH", help=f"{own} (default: public)")
    add("--without", choices=SOURCES, help="leave this source out, and evaluate on it")
    add("--downloads", type=Path, default=Path("assets/downloads"), metavar="DIR")
    add("--corpus", type=Path, default=Path("corpus/screen"), metavar="DIR")
    add("--model", type=Path, default=Path("training/screen"), metavar="DIR")
    add("--metrics", type=Path, default=Path("metrics/screen.json"), metavar="FILE")
    add("--config", type=Path, default=Path("configs/screen.cfg"), metavar="FILE")
    add("--seed", type=int, default=0)
    args = parser.parse_args(argv)
    return run_reporting_errors(lambda: [STEPS[step](args) for step in args.steps])


if __name__ == "__main__":
    sys.exit(main())
