"""CSV, TSV and xlsx tables, read as people save them and written so that Excel keeps them."""

from .reading import TABLE_SUFFIXES, Table, read_table
from .writing import write_csv

__all__ = ["TABLE_SUFFIXES", "Table", "read_table", "write_csv"]
