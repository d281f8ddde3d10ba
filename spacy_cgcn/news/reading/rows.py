"""Files that hold an article on each row or line: tables and JSON."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ...errors import InputError
from ...io.column_names import PART_NAMES, key
from ...io.files.content import Content
from ...io.lost import Lost
from ...io.records import flatten, json_records
from ...io.tables import read_table
from ..article import Article, Skipped
from .fields import FIELD_NAMES, Layout, from_record


def skipped(lost: Lost) -> Skipped:
    return Skipped(lost.place, lost.reason)


def table_articles(content: Content, layout: Layout) -> Iterator[Article | Skipped]:
    given = [name for role in FIELD_NAMES if (name := getattr(layout, role))]
    expected = [*given, *chain(*FIELD_NAMES.values()), *PART_NAMES]
    source, line = content.source, None
    lost: list[Lost] = []
    table = read_table(
        Path(source),
        data=content,
        sheet=layout.sheet,
        expected=expected,
        on_lost=lost.append,
        headerless=True,
    )
    for name in expected:
        table.find([name])  # Refuses two columns of one name.
    if {*layout.names("title"), *layout.names("body"), *PART_NAMES}.isdisjoint(
        map(key, table.columns)
    ):
        names = ", ".join(name[:30] for name in table.columns[:30])
        raise InputError(f"no usual name for the body; give --body one of: {names}", source)
    for line, cells in table.rows:
        yield from_record(dict(zip(table.columns, cells, strict=True)), f"{source}:{line}", layout)
    yield from map(skipped, lost)
    if line is None and not lost:
        yield Skipped(source, "no rows under the header")


def json_articles(content: Content, layout: Layout) -> Iterator[Article | Skipped]:
    given = [layout.body] if layout.body else []
    for record in json_records(content.text_blocks(), content.source, names=given):
        if isinstance(record, Lost):
            yield skipped(record)
        elif isinstance(record.value, str):
            yield from_record({"body": record.value}, record.source, layout)
        elif isinstance(record.value, dict):
            plain = flatten(record.value).items()
            fields = {name: "" if value is None else str(value) for name, value in plain}
            yield from_record(fields, record.source, layout)
        else:
            remedy = 'write it like {"title": "...", "body": "..."}'
            yield Skipped(record.source, f"not a record; {remedy}")
