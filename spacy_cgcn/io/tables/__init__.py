"""Tables, read as people save them and written so that Excel keeps them."""

from .csv_writer import write_csv
from .table import TABLE_SUFFIXES, Table, read_table

__all__ = ["TABLE_SUFFIXES", "Table", "read_table", "write_csv"]
