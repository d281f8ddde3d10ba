"""`python -m spacy_cgcn.workflow STEP CORPUS`: one step of project.yml, in its folder."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..io.command import Parser, run_reporting_errors
from ..pretrained import SPORTS
from .datasets.fetch import fetch
from .datasets.fingerprints import record_inputs
from .datasets.prepare import prepare, source_folder
from .datasets.sources import DOWNLOADS
from .packaging import check_name, copy_with_card, make_wheel

_BERT = "hub:google-bert/bert-base-chinese"
_TEACHER, _SMALL_TEACHER = ".teacher", ".small_teacher"


def _fetch(args: argparse.Namespace) -> None:
    check_name(args.corpus)
    own = source_folder(args.corpus, _source(args))
    if own is None:
        fetch(args.corpus, DOWNLOADS)
    record_inputs(args.corpus, DOWNLOADS, own, Path("corpus", args.corpus, "inputs.json"))


def _convert(args: argparse.Namespace) -> None:
    prepare(args.corpus, DOWNLOADS, Path("corpus", args.corpus), source=_source(args))


def _vectors(args: argparse.Namespace) -> None:
    from .vectors import build_vectors

    # The built-in pipeline seeds the others, so it cannot seed itself.
    characters, words = (_BERT, "none") if args.corpus == "sports" else ("builtin", "builtin")
    build_vectors(
        Path("corpus", args.corpus, "unlabelled.txt"),
        Path("vectors", args.corpus),
        characters=characters if args.char_vectors == "auto" else args.char_vectors,
        words=words if args.word_vectors == "auto" else args.word_vectors,
        seed=args.seed,
    )


def _train(args: argparse.Namespace, suffix: str = "", taught: bool = False) -> None:
    from .training import train

    train(
        args.config,
        Path("corpus", args.corpus),
        Path("vectors", args.corpus),
        Path("training", args.corpus + suffix),
        epochs=args.epochs,
        seed=args.seed,
        gpu_id=args.gpu_id,
        taught=taught,
    )


def _gather(args: argparse.Namespace) -> None:
    from .gathering import gather

    gather(args.unlabelled, Path("corpus", args.corpus))


def _teach(args: argparse.Namespace) -> None:
    from ..pipeline.loading import use_gpu
    from .teaching import teach

    use_gpu(args.gpu_id)
    names = (args.corpus + suffix for suffix in (_TEACHER, _SMALL_TEACHER))
    folders = [Path("training", name, "model-best") for name in names]
    teach(folders, Path("corpus", args.corpus), args.lesson_characters)


def _package(args: argparse.Namespace) -> None:
    make_wheel(args.corpus, *_results(args.corpus), Path("packages"), version=args.version)


def _bundle(args: argparse.Namespace) -> None:
    copy_with_card("sports", *_results("sports"), SPORTS, version=args.version)


def _results(corpus: str) -> tuple[Path, Path, Path]:
    model = Path("training", corpus, "model-best")
    return model, Path("metrics", f"{corpus}.json"), Path("corpus", corpus)


def _source(args: argparse.Namespace) -> Path | None:
    return None if args.source == Path("assets") else args.source


STEPS: dict[str, Callable[[argparse.Namespace], None]] = {
    "fetch": _fetch,
    "convert": _convert,
    "vectors": _vectors,
    "train": _train,
    "gather": _gather,
    "train-teacher": partial(_train, suffix=_TEACHER),
    "train-small-teacher": partial(_train, suffix=_SMALL_TEACHER),
    "teach": _teach,
    "train-student": partial(_train, taught=True),
    "package": _package,
    "bundle": _bundle,
}


def main(argv: list[str] | None = None) -> int:
    parser = Parser(prog="python -m spacy_cgcn.workflow", description="Options: see project.yml.")
    parser.add_argument("step", choices=STEPS)
    parser.add_argument("corpus")
    parser.add_argument("--source", type=Path, default=Path("assets"))
    parser.add_argument("--unlabelled", type=Path, default=Path("assets/unlabelled"))
    parser.add_argument("--lesson-characters", type=int, default=0)
    parser.add_argument("--char-vectors", default="auto")
    parser.add_argument("--word-vectors", default="auto")
    parser.add_argument("--config", type=Path, default=Path("configs/default.cfg"))
    parser.add_argument("--epochs", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--version", default="0.1.0")
    args = parser.parse_args(argv)
    return run_reporting_errors(lambda: STEPS[args.step](args))


if __name__ == "__main__":
    sys.exit(main())
