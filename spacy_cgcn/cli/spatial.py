"""`cgcn spatial TABLE -o DIR`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from .report_options import add_report_arguments, report_options

if TYPE_CHECKING:
    from ..spatial import Layout, Study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help="a CSV or xlsx file")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    add = parser.add_argument_group("columns", "found from the table where not given").add_argument
    add("--region", metavar="C", help="the column of places")
    add("--value", metavar="C", action="append", help="of volumes; several, or all, are compared")
    add("--time", metavar="C", help="of dates")
    add("--group", metavar="C", help="of keywords, competitions or outlets to compare")
    add("--where", metavar="C=TEXT", action="append", help="use only these rows; can be repeated")
    add("--aggregate", choices=["count", "sum", "mean"], help="an index is averaged, others added")
    add("--skip-blanks", action="store_true", help="a blank value is no data, not 0")
    add("--date-order", choices=["ymd", "dmy", "mdy"], help="for dates such as 01/02/2024")
    add("--sheet", metavar="NAME", help="of a workbook with several")
    add_report_arguments(parser, of_news=False)


def run(args: argparse.Namespace) -> None:
    from ..report import write_report
    from ..spatial import analyse_table

    if args.table.resolve().parent == (args.output / "tables").resolve():
        raise InputError("the report's tables could replace it; choose another -o", args.table)
    options = report_options(args)
    study = analyse_table(args.table, layout=_layout(args), settings=options.pop("settings"))
    page = write_report(study, args.output, **options)
    for name, text in (_summary(study) | {"report": page}).items():
        if text:
            print(f"{name:9}{text}")


def _layout(args: argparse.Namespace) -> "Layout":
    from ..spatial import Layout

    where: dict[str, list[str]] = {}
    for condition in args.where or ():
        column, equals, text = condition.partition("=")
        if not equals:
            raise InputError(f"--where {condition} has no =; write it as --where COLUMN=TEXT")
        where.setdefault(column, []).append(text)
    names = ("region", "time", "group", "aggregate", "skip_blanks", "date_order", "sheet")
    return Layout(value=args.value or (), where=where, **{n: getattr(args, n) for n in names})


def _summary(study: "Study") -> dict[str, object]:
    """How the table was understood, so that a wrong guess shows at once."""
    source = study.source
    apart = (f"{part.rows:,} {kind.replace('_', ' ')}" for kind, part in study.left_out.items())
    blanks = f"{source.blank_cells:,} cells, {'skipped' if source.blanks_skipped else 'taken as 0'}"
    undated = f"; rows in no period: {source.undated_rows:,}" if source.undated_rows else ""
    nested, averaged = ", ".join(source.nested_provinces), ", ".join(source.averaged_provinces)
    unused = ", ".join(source.unused_numbers)
    return {
        "rows": f"{source.rows_used:,} used of {source.rows:,}",
        "apart": ", ".join(apart),
        "regions": f"{study.overall.n} at {study.settings.level} level, from {source.region}",
        "volume": f"{source.aggregate} of {', '.join(source.values) or 'rows'}",
        "unused": unused and f"{unused}; to add one up, name it with --value",
        "blank": source.blank_cells and blanks,
        "periods": source.time and f"{len(study.periods)}, from {source.time}{undated}",
        "groups": source.groups_found,
        "warning": (nested and f"figures for {nested} were added to those of their own cities")
        or (averaged and f"places within {averaged} were averaged; see --level city"),
    }
