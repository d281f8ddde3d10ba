"""`cgcn news`"""

import argparse
import json
import sys
from dataclasses import fields
from pathlib import Path

from ..workers import add_worker_arguments
from .report_options import add_report_arguments, report_options, unplaced_warning


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        type=Path,
        metavar="IN",
        help="XML, HTML, text, JSON, CSV or Excel files, or folders, zip or tar archives of them",
    )
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write")
    add("--no-report", dest="report", action="store_false", help="write only the records")
    add("--gpu-id", type=int, default=-1, metavar="ID", help="the GPU to use (default: -1, none)")
    add_worker_arguments(parser)

    add = parser.add_argument_group("reading").add_argument
    add("--title", metavar="NAME", help="the field or column of the title, if not a usual one")
    add("--body", metavar="NAME", help="likewise of the text")
    add("--date", metavar="NAME", help="likewise of the publication time")
    add("--url", metavar="NAME", help="likewise of the address")
    add("--date-order", choices=["ymd", "dmy", "mdy"], help="how to read dates like 01/02/2024")
    add("--sheet", metavar="NAME", help="the sheet to read in a workbook")
    add("--lines", action="store_true", help="read an article per line of text files")

    add = parser.add_argument_group("models").add_argument
    add("--model", metavar="M", help="the tagger's folder or name (default: built-in sports)")
    add("--screen", metavar="M", help="a text classifier's folder or name (default: built-in)")
    add("--keep", action="append", metavar="CLASS", help="a class to keep; may repeat (sports)")
    add("--threshold", type=float, default=0.5, metavar="P", help="the least score to keep (0.5)")
    add_report_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from ..news import Layout, process_news

    passed = ("model", "screen", "threshold", "gpu_id", "workers", "scheduler", "report")
    summary = process_news(
        args.inputs,
        args.output,
        layout=Layout(**{field.name: getattr(args, field.name) for field in fields(Layout)}),
        keep=args.keep or ["sports"],
        **{name: getattr(args, name) for name in passed},
        **report_options(args),
    )
    if args.report:
        source = json.loads((args.output / "spatial.json").read_bytes())["source"]
        counts = source["rows_used"], source["rows_unplaced"]
        if unplaced := unplaced_warning(*counts, "articles on competitions"):
            summary.warnings.insert(0, unplaced)
    for warning in summary.warnings:
        print("cgcn:", *warning.splitlines(), file=sys.stderr)
    print(f"Articles: {summary.read:,} read, {summary.skipped:,} skipped")
    print(
        f"Of those read: {summary.duplicates:,} duplicates, "
        f"{summary.screened_out:,} screened out, {summary.kept:,} kept"
    )
    print(f"Competitions: {summary.events:,}, in {summary.with_event:,} articles")
    print(f"Results: {summary.results:,}")
    print(f"Open {args.output / ('report.html' if args.report else 'events.csv')}")
