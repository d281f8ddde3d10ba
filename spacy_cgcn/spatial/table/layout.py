"""What the user says of a table, and opening it accordingly."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ...chinese.dates import DATE_ORDERS
from ...errors import InputError
from ...io.lost import Lost
from ...io.tables import Table, read_table
from .frame import with_whole_header, without_notes
from .headings import USUAL_NAMES
from .unpivot import lengthened

AGGREGATES = ("count", "sum", "mean")


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How to read a table. What is left out is found from the table; see docs/spatial.md."""

    region: str | None = None
    value: str | Sequence[str] = ()
    time: str | None = None
    group: str | None = None
    origin: str | None = None
    where: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    aggregate: str | None = None
    date_order: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        for name, choices in (("aggregate", AGGREGATES), ("date_order", DATE_ORDERS)):
            if (given := getattr(self, name)) not in (None, *choices):
                raise InputError(f"{name} is {given!r}; choose one of {', '.join(choices)}")
        if self.value and self.aggregate == "count":
            raise InputError("counting rows takes no --value; drop one of the two options")
        if self.origin and self.origin == self.region:
            raise InputError("--origin and --region name one column; a flow needs two")

    def named(self) -> list[str]:
        """The columns that are given a role, but for the values."""
        return list(filter(None, [self.region, self.time, self.group, self.origin]))


@dataclass(frozen=True)
class Opened:
    """`table` has a row for each date and region. `notes` fills with lines as its rows are read."""

    table: Table
    value_names: list[str]
    total_columns: list[str]
    notes: list[int]


def open_table(path: Path, layout: Layout, unnamed: str = "value") -> Opened:
    """`unnamed` is the heading for the numbers of a table with a column for each date or region."""
    asked = [layout.value] if isinstance(layout.value, str) else list(layout.value)
    expected = [*layout.named(), *asked, *layout.where, *USUAL_NAMES]
    notes: list[int] = []
    totals: list[str] = []
    table = read_table(path, sheet=layout.sheet, expected=expected, on_lost=_refuse)
    table = with_whole_header(without_notes(table, notes))

    def split(names: list[str]) -> list[str]:
        lists = ([n] if n in table.columns else n.replace("，", ",").split(",") for n in names)
        return [name for own in lists for name in own]

    names = split(asked)
    # Naming one of the spread columns, such as --value 2023年, takes the table as it stands.
    is_as_it_stands = names and names != ["all"] and all(table.find(n) is not None for n in names)
    long = None if is_as_it_stands else lengthened(table, totals, unnamed)
    return Opened(long or table, names, totals, notes)


def _refuse(lost: Lost) -> None:
    """A region whose row was lost would pass for one with less, or with nothing."""
    raise lost.error()


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Puts the file's name in front of an error that lacks it."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        raise InputError(str(error), path) from None
