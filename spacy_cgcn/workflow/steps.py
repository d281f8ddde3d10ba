"""The steps from a corpus to a packaged tagger."""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..errors import InputError
from ..io.guards import check_file
from ..io.output import staged
from ..pretrained import GENERAL, PIPELINES
from .datasets.fetch import fetch
from .datasets.fingerprints import record_inputs
from .datasets.prepare import prepare, source_folder
from .datasets.public import SPLITS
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
    output = Path("corpus", args.corpus)
    for split in SPLITS:
        check_file(output / f"{split}.spacy", [_source(args)])
    prepare(args.corpus, DOWNLOADS, output, source=_source(args))


def _vectors(args: argparse.Namespace) -> None:
    from .vectors import build_vectors

    for name in ("characters.bin", "words.bin"):
        check_file(Path("vectors", args.corpus, name), [args.char_vectors, args.word_vectors])
    # The built-in pipelines seed the others, so they cannot seed themselves.
    characters, words = (_BERT, "none") if args.corpus in PIPELINES else ("builtin", "builtin")
    build_vectors(
        Path("corpus", args.corpus, "unlabelled.txt"),
        Path("vectors", args.corpus),
        characters=characters if args.char_vectors == "auto" else args.char_vectors,
        words=words if args.word_vectors == "auto" else args.word_vectors,
        seed=args.seed,
    )


def _train_all(args: argparse.Namespace) -> None:
    from .transfer import fits_general, prepare_network

    base, corpus = args.network, Path("corpus", args.corpus, "train.spacy")
    if base == "auto":
        # Vectors that the user chose would go unused, and the built-in corpora stand alone.
        usual = args.char_vectors == args.word_vectors == "auto" and args.corpus not in PIPELINES
        base = str(GENERAL) if usual and fits_general(args.config) else "none"
    if base == "none" or not corpus.is_file():
        _train(args)
    else:
        _train(args, network=prepare_network(base, corpus, Path("vectors", args.corpus, "network")))


def _train_student(args: argparse.Namespace) -> None:
    small_teacher = Path("training", args.corpus + _SMALL_TEACHER, "model-best")
    network = small_teacher if args.student_start == "small_teacher" else None
    _train(args, taught=True, network=network)


def _train(
    args: argparse.Namespace, suffix: str = "", taught: bool = False, network: Path | None = None
) -> None:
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
        network=network,
    )


def _gather(args: argparse.Namespace) -> None:
    from .distillation.gathering import gather

    gather(args.unlabelled, Path("corpus", args.corpus))


def _teach(args: argparse.Namespace) -> None:
    from ..pipeline.loading import use_gpu
    from .distillation.teaching import teach

    use_gpu(args.gpu_id)
    names = (args.corpus + suffix for suffix in (_TEACHER, _SMALL_TEACHER))
    folders = [Path("training", name, "model-best") for name in names]
    teach(folders, Path("corpus", args.corpus), args.lesson_characters, args.teacher_weight)


def _evaluate(args: argparse.Namespace) -> None:
    from spacy.cli.evaluate import evaluate

    model, metrics, corpus = _results(args.corpus)
    for path in (model, corpus / "test.spacy"):
        if not path.exists():
            raise InputError("no such file or folder; run the earlier steps", path)
    with staged(metrics) as draft:
        scores = evaluate(str(model), corpus / "test.spacy", use_gpu=args.gpu_id, silent=False)
        draft.write_text(json.dumps(scores, ensure_ascii=False, indent=2), encoding="utf-8")


def _package(args: argparse.Namespace) -> None:
    make_wheel(args.corpus, *_results(args.corpus), Path("packages"), version=args.version)


def _bundle(args: argparse.Namespace) -> None:
    name = args.corpus if args.corpus in PIPELINES else "sports"
    copy_with_card(name, *_results(name), PIPELINES[name], version=args.version)


def _results(corpus: str) -> tuple[Path, Path, Path]:
    model = Path("training", corpus, "model-best")
    return model, Path("metrics", f"{corpus}.json"), Path("corpus", corpus)


def _source(args: argparse.Namespace) -> Path | None:
    if args.source == Path("assets"):
        return None
    output = Path("corpus", args.corpus)
    if output.resolve().is_relative_to(args.source.resolve()):
        remedy = "keep the corpus in a folder of its own, such as under assets/"
        raise InputError(f"the workflow writes {output} inside it; {remedy}", args.source)
    return args.source


STEPS: dict[str, Callable[[argparse.Namespace], None]] = {
    "fetch": _fetch,
    "convert": _convert,
    "vectors": _vectors,
    "train": _train_all,
    "gather": _gather,
    "train-teacher": partial(_train, suffix=_TEACHER),
    "train-small-teacher": partial(_train, suffix=_SMALL_TEACHER),
    "teach": _teach,
    "train-student": _train_student,
    "evaluate": _evaluate,
    "package": _package,
    "bundle": _bundle,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus")
    parser.add_argument("--source", type=Path, default=Path("assets"))
    parser.add_argument("--unlabelled", type=Path, default=Path("assets/unlabelled"))
    parser.add_argument("--lesson-characters", type=int, default=0)
    parser.add_argument("--teacher-weight", type=float, default=1.0)
    parser.add_argument("--student-start", choices=["vectors", "small_teacher"], default="vectors")
    parser.add_argument("--network", default="auto")
    parser.add_argument("--char-vectors", default="auto")
    parser.add_argument("--word-vectors", default="auto")
    parser.add_argument("--config", type=Path, default=Path("configs/default.cfg"))
    parser.add_argument("--epochs", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--version", default="0.1.0")
