"""`cgcn spatial TABLE -o DIR`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..io.console import say
from .report_options import add_report_arguments, report_inputs, report_options, unplaced_warning

if TYPE_CHECKING:
    from ..spatial import Layout, Study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help="a CSV or Excel file")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    add = parser.add_argument_group("columns", "found from the table where not given").add_argument
    add("--region", metavar="C", help="the column of places")
    add("--value", metavar="C", action="append", help="of volumes; several, or all, are compared")
    add("--time", metavar="C", help="of dates")
    add("--group", metavar="C", help="of keywords, competitions or outlets to compare")
    add("--origin", metavar="C", help="of hosts, for flows from them to the places")
    add("--where", metavar="C=TEXT", action="append", help="use only these rows; can be repeated")
    add("--aggregate", choices=["count", "sum", "mean"], help="an index is averaged, others added")
    add("--date-order", choices=["ymd", "dmy", "mdy"], help="for dates such as 01/02/2024")
    add("--sheet", metavar="NAME", help="of a workbook with several")
    add_report_arguments(parser, of_news=False)


def run(args: argparse.Namespace) -> None:
    from ..report import write_report
    from ..report.writing import check_report_folder
    from ..spatial import analyse_table

    options = report_options(args)
    check_report_folder(args.output, [args.table, *report_inputs(args)], maps=options["maps"])
    study = analyse_table(args.table, layout=_layout(args), settings=options.pop("settings"))
    page = write_report(study, args.output, **options)
    for name, text in (_summary(study) | {"report": page}).items():
        if text:
            say(f"{name:9}{text}")


def _layout(args: argparse.Namespace) -> "Layout":
    from ..spatial import Layout

    where: dict[str, list[str]] = {}
    for condition in args.where or ():
        column, equals, text = condition.partition("=")
        if not equals:
            raise InputError(f"--where {condition} has no =; write it as --where COLUMN=TEXT")
        where.setdefault(column, []).append(text)
    names = ("region", "time", "group", "origin", "aggregate", "date_order", "sheet")
    return Layout(value=args.value or (), where=where, **{n: getattr(args, n) for n in names})


def _summary(study: "Study") -> dict[str, object]:
    """How the table was understood, so that a wrong guess shows at once."""
    source = study.source
    apart = (f"{part.rows:,} {kind.replace('_', ' ')}" for kind, part in study.left_out.items())
    blanks = (
        f"{source.blank_cells:,} cells, {'no data' if source.blanks_skipped else '0 as in Baidu'}"
    )
    undated = f"; rows in no period: {source.undated_rows:,}" if source.undated_rows else ""
    warning = unplaced_warning(source.rows_used, source.rows_unplaced, "rows")
    absent = "0" if source.absent_is_zero else "no data"
    volume = f"{source.aggregate} of {', '.join(source.values) or 'rows'}"
    others = (f"{name} ({role})" for name, role in source.other_columns.items())
    notes = ", ".join(map(str, source.note_lines[:10])) + "…" * (len(source.note_lines) > 10)
    lacking = f"; rows without one: {source.rows_without_flow:,}" * bool(source.rows_without_flow)

    def dated(name: str) -> str:
        return f"{name} in {year}" if (year := source.indicator_years[name]) else name

    return {
        "warning": warning,
        "rows": f"{source.rows_used:,} used of {source.rows:,}",
        "apart": ", ".join(apart),
        "notes": notes and f"skipped at line {notes}",
        "regions": f"{study.overall.n} at {study.settings.level} level, from {source.region}",
        "volume": f"{volume}; a region without rows has {absent}",
        "per": source.per and dated(source.per),
        "factors": ", ".join(map(dated, study.overall.factors)),
        "origins": source.origin and f"from {source.origin}{lacking}",
        "blank": source.blank_cells and blanks,
        "periods": source.time and f"{len(study.periods)}, from {source.time}{undated}",
        "groups": source.groups_found,
        "others": ", ".join(list(others)[:12]) + ", …" * (len(source.other_columns) > 12),
    }
