"""`cgcn evaluate CORPUS -o DIR`"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "corpus",
        nargs="?",
        type=Path,
        metavar="CORPUS",
        help="a labelled file or folder, in any layout; leave it out for training curves alone",
    )
    add("-o", "--output", type=Path, metavar="DIR", help="write evaluation.html and .json here")
    add(
        "--model", metavar="M", help="general, sports (the default), or a pipeline's folder or name"
    )
    add("--train", type=Path, metavar="CORPUS", help="what it was trained on: seen against unseen")
    add("--log", type=Path, metavar="LOG", help="training log (default: log.jsonl beside M)")
    add("--spans-key", metavar="KEY", help="score doc.spans[KEY] (default: where M writes)")
    add("--errors", type=int, default=10, metavar="N", help="shown of each kind (default: 10)")
    add("--seed", type=int, default=0, metavar="N", help="of the bootstrap (default: 0)")
    add("--gpu-id", type=int, default=-1, metavar="ID", help="the GPU to use (default: -1, none)")


def run(args: argparse.Namespace) -> None:
    from ..evaluation.reporting import PAGE_NAME, evaluate
    from ..evaluation.summary import summary
    from ..io.console import say

    if args.gpu_id >= 0:
        from ..pipeline.loading import use_gpu

        use_gpu(args.gpu_id)
    options = {k: v for k, v in vars(args).items() if k not in ("command", "gpu_id")}
    say(summary(evaluate(**options)))
    say(f"Wrote {args.output / PAGE_NAME}" if args.output else "Add -o DIR for the whole page")
