"""Rows that the user, or the layout of a Baidu export, leaves out."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...errors import InputError
from ...io.column_names import caseless
from ..records import Column, Mask

_ALL_DEVICES = {"all", "整体", "全部", "pc+移动", "pc+mobile", "pc+wise", "整体趋势"}
_ONE_DEVICE = {"pc", "mobile", "wise", "移动", "pc端", "移动端", "pc趋势", "移动趋势"}


def unwanted_rows(column: Column, wanted: str | Sequence[str]) -> dict[str, Mask]:
    values = [wanted] if isinstance(wanted, str) else wanted
    folded = [caseless(label) for label in column.labels]
    for value in values:
        if caseless(value) not in folded:
            problem = f"no row has {value!r} under {column.name!r}"
            raise InputError(f"{problem}; choose among: {', '.join(column.labels[:20])}")
    accepted = set(map(caseless, values))
    rows = column.spread([label not in accepted for label in folded])
    return {f"{column.name} ≠ {', '.join(values)}": rows}


def device_rows(columns: Iterable[Column]) -> dict[str, Mask]:
    """Baidu gives PC, mobile and their sum as three rows; only the sum is kept."""
    for column in columns:
        if len(column.labels) < 10:
            labels = {caseless(label): label for label in column.labels if label.strip()}
            whole = labels.keys() & _ALL_DEVICES
            if whole and labels.keys() - whole and labels.keys() - whole <= _ONE_DEVICE:
                return unwanted_rows(column, [labels[name] for name in sorted(whole)])
    return {}


def refuse_mixed_devices(columns: Iterable[Column], rows: Mask) -> None:
    """A mean over the rows for PC and for mobile is the index of neither, nor of both."""
    for column in columns:
        if len(column.labels) < 10:
            labels = [column.labels[k] for k in np.unique(column.codes[rows])]
            if len(_ONE_DEVICE.intersection(map(caseless, labels))) > 1:
                problem = f"the rows mix devices under {column.name!r} ({', '.join(labels)})"
                raise InputError(f"{problem}; keep one with --where {column.name}=TEXT")
