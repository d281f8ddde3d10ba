"""The step `experiments` of project.yml, run in its folder."""

import argparse
import re
import sys
from pathlib import Path

from ...errors import InputError
from ...io.command import Parser, run_reporting_errors
from ...io.output import staged
from .results import read_results
from .variants import TABLES

RESULTS, PAGE = Path("benchmarks/results.jsonl"), Path("docs/experiments.md")


def _run(args: argparse.Namespace) -> None:
    from spacy.cli._util import setup_gpu

    from ..packaging import check_name
    from .page import render
    from .trials import run_experiments

    if args.epochs < 0:
        raise InputError(f"epochs is {args.epochs}; give a number above 0, or 0 for the usual")
    if args.results.suffix != ".jsonl":
        raise InputError("the results are JSON lines; give a name ending in .jsonl", args.results)
    corpora = [] if args.corpora == "own" else re.findall(r"[^,，\s]+", args.corpora)
    for name in corpora:
        check_name(name)
    setup_gpu(args.gpu_id, silent=True)
    tables = TABLES if args.table == "all" else [args.table]
    corpora = list(dict.fromkeys(corpora))
    run_experiments(tables, corpora, args.results, epochs=args.epochs, gpu_id=args.gpu_id)
    page = PAGE if args.results == RESULTS else args.results.with_suffix(".md")
    with staged(page) as draft:
        draft.write_bytes(render(read_results(args.results)).encode())
    print(f"Wrote {page}")


def main(argv: list[str] | None = None) -> int:
    parser = Parser(prog=f"python -m {__package__}", description="See project.yml.")
    parser.add_argument("--table", choices=["all", *TABLES], default="all")
    parser.add_argument("--corpora", default="own")
    parser.add_argument("--epochs", type=int, default=0)
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--gpu-id", type=int, default=-1)
    args = parser.parse_args(argv)
    return run_reporting_errors(lambda: _run(args))


if __name__ == "__main__":
    sys.exit(main())
