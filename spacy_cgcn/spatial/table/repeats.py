"""Rows that say the same thing twice: a post fetched again, a pasted row, or a second table."""

from collections.abc import Sequence

import numpy as np

from ...errors import InputError
from ..records import Column, Mask, Rows, combined


def first_occurrences(keys: Rows, rows: Mask) -> Rows:
    """For each of `rows`, the first of them with its key. Any other row is its own first."""
    firsts, chosen = np.arange(len(keys)), np.flatnonzero(rows)
    _, starts, groups = np.unique(keys[chosen], return_index=True, return_inverse=True)
    firsts[chosen] = chosen[starts][groups]
    return firsts


def repeated_posts(identities: Rows, others: Sequence[Column | None], rows: Mask) -> Mask:
    """Later rows with an earlier one's id, and with its place, day and group."""
    distinct, codes = np.unique(identities, return_inverse=True)
    if len(distinct) == len(identities):
        return np.zeros_like(rows)
    firsts = first_occurrences(combined([Column("", [], codes), *others]), rows)
    return firsts != np.arange(len(rows))


def refuse_repeated_figures(
    firsts: Rows,
    places: Column,
    values: Sequence[Column],
    lines: Sequence[int],
    breaks: Sequence[int],
    *,
    value_is_named: bool,
) -> None:
    """Two rows with one place, date and labels are not added unasked.

    `breaks` are the lines of notes and headings, where another table may begin.
    """
    again = np.flatnonzero(firsts != np.arange(len(firsts)))
    if not len(again):
        return
    row = int(again[0])
    place, line, earlier = places.labels[places.codes[row]], lines[row], lines[firsts[row]]
    repeats = f"line {line} repeats {place[:30]!r} of line {earlier}"
    if between := [at for at in breaks if earlier < at < line]:
        problem = f"a second table seems to begin at line {min(between)}: {repeats}"
        raise InputError(f"{problem}; keep one table in a file")
    if all((column.codes[again] == column.codes[firsts[again]]).all() for column in values):
        raise InputError(f"{repeats} with the same figure; delete it, or give --aggregate sum")
    if not value_is_named:
        choice = "add the figures with --aggregate sum, or count the rows with --aggregate count"
        raise InputError(f"{repeats}; {choice}")


def refuse_dittos(places: Column, numbered: Mask, lines: Sequence[int]) -> None:
    """Merged cells, saved as CSV, leave a region's name on only the first of its rows."""
    blank = numbered & places.spread([not label.strip() for label in places.labels])
    counts = np.bincount(places.codes[numbered & ~blank])
    if blank.sum() > 1 and counts.max(initial=0) == 1 and 2 * blank.sum() >= counts.sum():
        line = lines[int(np.argmax(blank))]
        raise InputError(f"line {line} has a figure but no place; write the place on every row")
