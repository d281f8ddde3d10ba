"""Dates and times: in table cells, as timestamps, and as phrases in running text."""

from .absolute import DATE_ORDERS, NO_YEAR, DateRange, read_date, without_time, written
from .day_order import read_dates
from .timestamps import read_timestamp

__all__ = [
    "DATE_ORDERS",
    "NO_YEAR",
    "DateRange",
    "read_date",
    "read_dates",
    "read_timestamp",
    "without_time",
    "written",
]
