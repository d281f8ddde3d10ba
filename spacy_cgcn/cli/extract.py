"""`cgcn extract`"""

import argparse
from pathlib import Path

from ..extraction.annotation import FORMATS
from ..workers import add_worker_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        type=Path,
        metavar="IN",
        help="text, JSON, CSV or Excel files, folders or archives of them, or - for standard input",
    )
    add("-o", "--output", type=Path, metavar="OUT", help="JSON lines (default: standard output)")
    add("--html", type=Path, metavar="PAGE", help="also write a page with the entities in colour")
    add(
        "--model", metavar="M", help="general, sports (the default), or a pipeline's folder or name"
    )
    add("--threshold", type=float, metavar="P", help="keep entities of at least this confidence")
    add("--lines", action="store_true", help="read a text per line of text files, not one per file")
    add("--column", metavar="NAME", help="the column or JSON field that holds the text")
    add("--sheet", metavar="NAME", help="the sheet to read in a workbook")
    add(
        "--keep",
        action="append",
        default=[],
        metavar="NAME",
        help='copy this column or field, such as an id, into "meta"; may be repeated',
    )
    add("--values", action="store_true", help="add the value of each date, amount and place")
    add(
        "--published",
        metavar="DAY_OR_COLUMN",
        help="with --values: the day that relative dates count from, or the column that holds it",
    )
    add("--results", action="store_true", help="add who beat whom, and who took which place")
    add(
        "--format",
        choices=FORMATS,
        default="jsonl",
        help="write pre-annotations that an annotation tool imports (default: jsonl)",
    )
    add("--uncertain", type=int, metavar="N", help="write only the N least certain texts")
    add("--gpu-id", type=int, default=-1, metavar="ID", help="the GPU to use (default: -1, none)")
    add_worker_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from ..extraction import extract_files

    extract_files(**{name: value for name, value in vars(args).items() if name != "command"})
