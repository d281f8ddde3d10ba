"""`cgcn graph 球`"""

import argparse
from pathlib import Path

from ..errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("characters", nargs="+", metavar="CHARACTER", help="one or several, in either script")
    add("-o", "--output", type=Path, metavar="OUT.svg", help="also draw them")
    add("--model", metavar="M", help="general, sports (the default), or a pipeline with a cgcn_ner")
    add("--top", type=int, default=20, metavar="N", help="list the nearest N at most (default: 20)")


def run(args: argparse.Namespace) -> None:
    from ..evaluation import character_neighbours
    from ..evaluation.summary import neighbour_lines
    from ..io.console import say

    if args.top < 1:
        raise InputError(f"--top is {args.top}; make it 1 or more")
    found = character_neighbours("".join(args.characters), args.output, model=args.model)
    say(neighbour_lines(found, args.top))
    if args.output:
        say(f"Wrote {args.output}")
