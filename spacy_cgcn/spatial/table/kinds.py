"""What a row is: one event among many, such as a post or a race, or a region's figure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...io.column_names import caseless
from ..records import Column, Mask, combined
from . import headings, quantities, repeats, roles, totals
from .assignment import Columns
from .layout import Layout

_POSTED_FROM = ("ip", "发布于", "来自")
_MANY_REGIONS = 10


class Kind(NamedTuple):
    """Without `values` the rows are counted."""

    events: bool
    values: list[Column]


def classify(columns: Columns, layout: Layout, rows: Mask, notes: Sequence[int]) -> Kind:
    """Refuses a table that could be read either way."""
    if layout.aggregate == "count":
        return Kind(True, [])
    if not columns.asked and not columns.numbers:
        if layout.value or layout.aggregate:
            raise InputError("no column holds numbers; name one with --value, or count the rows")
        _refuse_even_counts(columns, rows)
        return Kind(True, [])

    places = columns.places.renamed(map(totals.spelling, columns.places.labels))
    key = [places, columns.times, columns.groups, columns.origins, *columns.labels]
    firsts = repeats.first_occurrences(combined(key), rows)
    repeated = int((firsts != np.arange(len(rows))).sum())
    are_posts = _are_posts(columns, rows)
    is_sparse = quantities.coverage(columns.places, columns.times, rows) <= 0.5
    is_diary = is_sparse and quantities.is_daily(columns.times)
    is_list = are_posts or bool(columns.names) or _has_free_text(columns)

    chosen = columns.asked
    if not chosen:
        announced = roles.named(columns.numbers, headings.VALUE_NAMES)
        reactions = [c for c in columns.numbers if headings.says(headings.ENGAGEMENT, c.name)]
        if not layout.aggregate and not announced:
            if reactions and (are_posts or is_diary or (repeated and columns.times)):
                return Kind(True, [])
            if is_list:
                raise quantities.ask_about_events(columns.numbers)
        chosen = quantities.evident_values(columns.numbers, columns.summaries)
    _check_choice(chosen, layout)
    if not is_list and not layout.aggregate:
        lines, breaks = columns.sheet.lines, [*notes, *_heading_lines(columns, chosen[0], rows)]
        named = bool(columns.asked)
        repeats.refuse_repeated_figures(
            firsts, columns.places, chosen, lines, breaks, value_is_named=named
        )
    # With --aggregate, a few repeated rows do not make a table of figures a list of events.
    is_crowded = 10 * repeated > 3 * int(rows.sum())
    return Kind(is_list or is_diary or is_crowded, chosen)


def _are_posts(columns: Columns, rows: Mask) -> bool:
    if not columns.times and np.bincount(columns.places.codes[rows]).max(initial=0) < 2:
        return False
    texts = [*(column.name for column in columns.labels), *columns.sheet.skipped]
    return (
        columns.sheet.has_clock_times
        or any(caseless(label).startswith(_POSTED_FROM) for label in columns.places.labels[:10])
        or any(headings.POST_ID.fullmatch(caseless(name)) for name in texts)
        or any(headings.says(headings.POST, name) and not roles.is_quantity(name) for name in texts)
    )


def _has_free_text(columns: Columns) -> bool:
    """A column in which nearly every row has its own words: the rows are individual things."""
    texts = [name for name, held in columns.sheet.skipped.items() if held == "text"]
    return not all(headings.says(headings.REMARK, name) for name in texts)


def _refuse_even_counts(columns: Columns, rows: Mask) -> None:
    counts = np.bincount(columns.places.codes[rows])
    counts = counts[counts > 0]
    if len(counts) >= _MANY_REGIONS and counts.min() == counts.max() and not columns.names:
        problem = f"every place has the same number of rows ({counts[0]}), and no column a quantity"
        raise InputError(f"{problem}; name one with --value, or count with --aggregate count")


def _check_choice(chosen: Sequence[Column], layout: Layout) -> None:
    names = [column.name for column in chosen]
    if len(set(names)) < len(names):
        twice = max(names, key=names.count)
        raise InputError(f"several columns are called {twice!r}; rename one")
    if len(chosen) > 1 and layout.group:
        raise InputError("several value columns are groups already; name one, or drop --group")


def _heading_lines(columns: Columns, value: Column, rows: Mask) -> list[int]:
    """Rows that have neither a region nor a number."""
    no_number = value.spread([not any(map(str.isdigit, label)) for label in value.labels])
    named = columns.places.spread([bool(label.strip()) for label in columns.places.labels])
    return [columns.sheet.lines[k] for k in np.flatnonzero(no_number & named & ~rows)[:1000]]
