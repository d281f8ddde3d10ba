"""`cgcn finetune TRAIN.spacy -o DIR`"""

import argparse
from pathlib import Path

from .train import say_scores


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", type=Path, metavar="TRAIN.spacy", help="from `cgcn convert`")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--model", metavar="M", help="the pipeline to start from (default: sports)")
    parser.add_argument("--dev", type=Path, metavar="DEV.spacy", help="print the scores on this")
    parser.add_argument("--steps", type=int, default=300, help="of 700 characters (default: 300)")
    parser.add_argument(
        "--complete",
        action="store_true",
        help="the corpus marks the old types too: one that it never marks does not occur in it",
    )
    parser.add_argument(
        "--overlap", action="store_true", help="let a new type take entities from an old one"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--gpu-id", type=int, default=-1, metavar="N", help="default: the CPU")


def run(args: argparse.Namespace) -> None:
    from ..pipeline.finetuning import finetune
    from ..pipeline.loading import use_gpu

    use_gpu(args.gpu_id)
    scores = finetune(
        args.train,
        args.output,
        base=args.model,
        dev=args.dev,
        steps=args.steps,
        complete=args.complete,
        overlap=args.overlap,
        seed=args.seed,
    )
    say_scores(scores)
