"""The `cgcn` command.

Each subcommand is a module here with `add_arguments(parser)` and `run(args)`. Only the chosen
one is imported, and it imports heavy libraries inside `run`, so that help is instant.
"""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from ..errors import InputError

COMMANDS = {
    "extract": "tag the entities in texts",
    "convert": "turn a labelled corpus into a .spacy file",
    "finetune": "teach a saved pipeline new labels or a new domain",
    "evaluate": "score a pipeline, and show its errors and training curves",
    "graph": "list and draw a character's neighbours in the character graph",
    "news": "turn a crawl of news into event records and a report",
    "spatial": "analyse how volumes spread over provinces or cities",
}


class Parser(argparse.ArgumentParser):
    """Reports a usage mistake in one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def run_reporting_errors(action: Callable[[], object]) -> int:
    """Run `action` and return an exit status; what the user can mend becomes one line."""
    try:
        action()
    except InputError as error:
        return _fail(str(error))
    except BrokenPipeError:
        # The reader, such as `head`, has left; keep Python from flushing to it at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}; check the path and its permissions")
    except ModuleNotFoundError as error:
        return _fail(f'{error.name} is not installed; install spacy-cgcn with the extra "[all]"')
    except KeyboardInterrupt:
        return _fail("interrupted", status=130)
    return 0


def _fail(message: str, status: int = 1) -> int:
    print("cgcn:", " ".join(message.splitlines()), file=sys.stderr)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = Parser(prog="cgcn", description="Chinese named entities and sports news analysis.")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            command = import_module(f"{__name__}.{name}")
            command.add_arguments(subparser)
    args = parser.parse_args(words)
    return run_reporting_errors(lambda: command.run(args))
