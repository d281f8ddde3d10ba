"""The flags that `cgcn spatial` and `cgcn news` share."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any


def add_report_arguments(parser: argparse.ArgumentParser, *, of_news: bool = True) -> None:
    add = parser.add_argument_group("report").add_argument
    add("--language", "--lang", choices=["zh", "en"], default="zh", help="of the report (zh)")
    add("--no-maps", action="store_true", help="leave the maps out")
    add("--boundaries", type=Path, metavar="GEOJSON", help="draw these shapes, not the built-in")
    if of_news:
        groups = ["outlet", "competition", "sport"]
        add("--group", dest="compared", choices=groups, help="what to compare")

    # A flag that is not given leaves the default of `Settings`.
    add = parser.add_argument_group("analysis", argument_default=argparse.SUPPRESS).add_argument
    add("--level", choices=["province", "city", "custom"], help="custom takes names as they are")
    add("--periods", metavar="P", help="year, quarter, month, none, or cut dates: 2023-05,2023-09")
    add("--since", metavar="DATE", help="leave out what is earlier, as 2019 or 2019-03-01")
    add("--until", metavar="DATE", help="leave out what is later")
    add("--mainland", action="store_true", help="count 台湾, 香港 and 澳门 apart")
    add("--per", metavar="TABLE", help="analyse rates: divide by this population or other size")
    add("--factors", metavar="TABLE", nargs="+", action="extend", help="such as GDP, to compare")
    add("--classes", type=int, metavar="K", help="diffusion levels, and strata of a factor (5)")
    add("--e2-threshold", type=float, metavar="X", help="E2 above it means dominance (2)")
    add("--e4-threshold", type=float, metavar="X", help="E4 or E11 above it is too high (1)")
    add("--no-bridges", dest="bridges", action="store_false", help="give islands no neighbours")
    add("--shuffles", type=int, metavar="N", help="permutations for Moran's I (999)")
    add("--seed", type=int, metavar="N", help="of the permutations (0)")
    add("--fdr", action="store_true", help="correct the hot spots for multiple tests")


def report_options(args: argparse.Namespace) -> dict[str, Any]:
    """Keyword arguments for `write_news_report`. Call it before long work: it checks them."""
    from ..report.maps.boundaries import read_boundaries
    from ..spatial import Settings
    from ..spatial.table.indicators import read_indicators

    given = {field.name for field in fields(Settings)} & vars(args).keys()
    settings = Settings(**{name: getattr(args, name) for name in given})
    read_indicators(settings)
    if args.boundaries:
        read_boundaries(args.boundaries, settings.level)
    group = {"group": args.compared} if getattr(args, "compared", None) else {}
    return group | {
        "language": args.language,
        "maps": not args.no_maps,
        "boundaries": args.boundaries,
        "settings": settings,
    }


def report_inputs(args: argparse.Namespace) -> list[Path]:
    """The files that these flags name, which no output may replace."""
    given = [args.boundaries, getattr(args, "per", None), *getattr(args, "factors", ())]
    return [Path(path) for path in given if path]


def unplaced_warning(placed: int, unplaced: int, unit: str) -> str:
    if unplaced <= placed:
        return ""
    counts = f"{placed:,} of {placed + unplaced:,} {unit}"
    return f"only {counts} could be placed, under half; the results describe only those"
