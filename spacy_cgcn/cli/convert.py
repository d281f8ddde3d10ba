"""`cgcn convert IN OUT.spacy`"""

import argparse
import io
import sys
from pathlib import Path

from ..corpus import convert
from ..corpus.formats.units import UNITS
from ..errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", type=Path, metavar="IN", help="a labelled file, folder or archive"
    )
    parser.add_argument("output", type=Path, metavar="OUT.spacy", help="the file to write")
    parser.add_argument(
        "--rename",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="rename labels, as in NR=PER,NS=LOC; OLD=O removes a type and OLD=? makes it unknown",
    )
    parser.add_argument(
        "--partial", action="store_true", help="unmarked characters are unknown, not outside"
    )
    parser.add_argument(
        "--on-error",
        choices=("stop", "repair", "skip"),
        default="stop",
        help="what to do with a faulty sentence (default: stop)",
    )
    split = parser.add_argument_group("splitting")
    split.add_argument("--dev", type=Path, metavar="DEV.spacy", help="split off a dev set")
    split.add_argument("--dev-share", type=float, metavar="SHARE", help="its size (default: 0.1)")
    split.add_argument("--seed", type=int, default=0, help="for the split (default: 0)")
    layout = parser.add_argument_group("what a file cannot tell about itself")
    layout.add_argument("--tags", type=Path, metavar="FILE", help="the tags of the sentences in IN")
    layout.add_argument("--tag-column", type=int, metavar="N", help="the tags' column, from 1")
    layout.add_argument("--iob1", action="store_true", help="entities may start with I-")
    layout.add_argument("--sheet", metavar="NAME", help="the sheet to read in a workbook")
    layout.add_argument("--offsets", choices=UNITS, help="what offsets count")
    layout.add_argument("--utf16", action="store_true", help="the same as --offsets utf16")
    layout.add_argument(
        "--inclusive-ends", action="store_true", help="an end offset is the last character's"
    )


def run(args: argparse.Namespace) -> None:
    if args.dev_share is not None and args.dev is None:
        raise InputError("--dev-share needs a file for the dev set; add --dev DEV.spacy")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The summary quotes Chinese, which the locale's encoding may lack.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    convert(
        args.source,
        args.output,
        dev=args.dev,
        dev_share=0.1 if args.dev_share is None else args.dev_share,
        seed=args.seed,
        rename=_renames(args.rename),
        partial=args.partial,
        on_error=args.on_error,
        tags=args.tags,
        iob1=args.iob1,
        tag_column=args.tag_column,
        sheet=args.sheet,
        offsets=args.offsets,
        utf16=args.utf16,
        inclusive_ends=args.inclusive_ends,
    )


def _renames(arguments: list[str]) -> dict[str, str]:
    renames: dict[str, str] = {}
    for pair in (pair for argument in arguments for pair in argument.replace("，", ",").split(",")):
        old, _, new = (part.strip() for part in pair.partition("="))
        if not old or not new or renames.setdefault(old, new) != new:
            raise InputError(f"cannot use --rename {pair!r}; name each label once, as in NR=PER")
    return renames
