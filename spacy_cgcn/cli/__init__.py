"""The `cgcn` command.

Each subcommand is a module here with `add_arguments(parser)` and `run(args)`. Only the chosen
one is imported, and it imports heavy libraries inside `run`, so that help is instant.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from ..io.command import Parser, run_reporting_errors

COMMANDS = {
    "extract": "tag the entities in texts",
    "convert": "turn a labelled corpus into a .spacy file",
    "train": "train a pipeline for your own labels",
    "finetune": "teach a saved pipeline new labels or a new domain",
    "evaluate": "score a pipeline, and show its errors and training curves",
    "graph": "list and draw a character's neighbours in the character graph",
    "news": "turn a crawl of news into event records and a report",
    "spatial": "analyse how volumes spread over provinces or cities",
    "init": "write project.yml and the configs, to run the workflow",
    "info": "show the version, the built-in pipelines and the backend in use",
}
_EXTRAS = {"news": "news", "spatial": "spatial"}


class _Version(argparse.Action):
    """Looks the version up only when it is asked for, which keeps other starts quick."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("cgcn", version("spacy-cgcn"))
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = Parser(prog="cgcn", description="Chinese named entities and sports news analysis.")
    parser.add_argument(
        "--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="show the version"
    )
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            command = import_module(f"{__name__}.{name}")
            command.add_arguments(subparser)
    args = parser.parse_args(words)
    return run_reporting_errors(lambda: command.run(args), extra=_EXTRAS.get(args.command))
