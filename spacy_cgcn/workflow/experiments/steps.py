"""The step that reruns the papers' tables."""

import argparse
import re
from pathlib import Path

from ...errors import InputError
from ...io.console import say
from ...io.guards import check_file, check_folder
from ...io.output import staged
from ...io.ownership import by_content
from .results import read_results
from .variants import TABLES

RESULTS, PAGE = Path("benchmarks/results.jsonl"), Path("docs/experiments.md")


def _run(args: argparse.Namespace) -> None:
    from ...pipeline.loading import use_gpu
    from ..packaging import check_name
    from .page import TITLE, render
    from .trials import run_experiments

    if args.epochs < 0:
        raise InputError(f"epochs is {args.epochs}; give a number above 0, or 0 for the usual")
    if args.results.suffix != ".jsonl":
        raise InputError("the results are JSON lines; give a name ending in .jsonl", args.results)
    corpora = [] if args.corpora == "own" else re.findall(r"[^,，\s]+", args.corpora)
    for name in corpora:
        check_name(name)
    page = PAGE if args.results == RESULTS else args.results.with_suffix(".md")
    check_file(args.results)
    check_folder(page.parent, by_content({page.name: re.escape(TITLE).encode()}), [page.name])
    use_gpu(args.gpu_id)
    tables = TABLES if args.table == "all" else [args.table]
    corpora = list(dict.fromkeys(corpora))
    run_experiments(tables, corpora, args.results, epochs=args.epochs, gpu_id=args.gpu_id)
    with staged(page) as draft:
        draft.write_bytes(render(read_results(args.results)).encode())
    say(f"Wrote {page}")


STEPS = {"experiments": _run}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--table", choices=["all", *TABLES], default="all")
    parser.add_argument("--corpora", default="own")
    parser.add_argument("--epochs", type=int, default=0)
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--gpu-id", type=int, default=-1)
