"""Which column holds the places, the dates, the values and the groups."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ...chinese.dates import DATE_ORDERS, read_date
from ...chinese.numbers import read_numbers
from ...chinese.places.resolver import Place, resolve
from ...errors import InputError
from ...io.tables.header import fold
from ..records import Column

PROVINCE_NAMES = ("省份", "省", "省名", "省区", "省市", "省级行政区", "province", "prov")
CITY_NAMES = ("城市", "市", "地级市", "地市", "city")
PLACE_NAMES = (
    "地区",
    "地域",
    "区域",
    "地点",
    "属地",
    "ip属地",
    "region",
    "area",
    "place",
    "location",
)
TIME_NAMES = (
    "日期",
    "时间",
    "年份",
    "年度",
    "年",
    "月份",
    "发布时间",
    "date",
    "time",
    "year",
    "month",
)
VALUE_NAMES = ("指数", "百度指数", "搜索指数", "数值", "数量", "value", "volume", "count")
KEYWORD_NAMES = ("关键词", "关键字", "keyword", "keywords", "word")
USUAL_NAMES = PROVINCE_NAMES + CITY_NAMES + PLACE_NAMES + TIME_NAMES + VALUE_NAMES + KEYWORD_NAMES

_TIME_HEADING = re.compile(r"date|time|year|month|quarter|period|day|日期|时间|年|月|季度|_at$")
_CODE_HEADING = re.compile(r"code|代码|编码|区划")
_NOT_A_VALUE = re.compile(
    r"(.*_)?(id|uid|no\.?|code|rank|row|lon|lng|lat|#\d*|unnamed.*)|adcode|.*(序号|编号|代码|编码|排名|[经纬]度)"
)
_TESTED_LABELS = 300


def listed(columns: Iterable[Column]) -> str:
    return ", ".join(column.name for column in columns)


def named(columns: Iterable[Column], names: Sequence[str]) -> list[Column]:
    return [column for column in columns if fold(column.name) in names]


def suggests_role(heading: str) -> bool:
    """Whether numbers under this heading could be dates or places."""
    name = fold(heading)
    return bool(name in USUAL_NAMES or _TIME_HEADING.search(name) or _CODE_HEADING.search(name))


def share(column: Column, test: Callable[[str], object]) -> float:
    """The share of filled rows that pass, judged by the commonest cells."""
    counts = column.counts()
    common = np.argsort(-counts, kind="stable")[:_TESTED_LABELS]
    filled = [k for k in common if column.labels[k].strip()]
    passing = sum(counts[k] for k in filled if test(column.labels[k][:100]))
    return float(passing / counts[filled].sum()) if filled else 0.0


def _is_number(cell: str) -> bool:
    return read_numbers([cell])[0] is not None


def holds_places(column: Column) -> bool:
    heading = fold(column.name)
    is_announced = heading in PROVINCE_NAMES + CITY_NAMES + PLACE_NAMES
    # Six digits or one character mean a place only under a heading that says so.
    lenient = is_announced or _CODE_HEADING.search(heading)

    def is_place(cell: str) -> bool:
        return bool(lenient or (len(cell) > 1 and not _is_number(cell))) and isinstance(
            resolve(cell), Place
        )

    return share(column, is_place) > (0 if is_announced else 0.5)


def find_places(columns: Sequence[Column], level: str) -> Column:
    candidates = [column for column in columns if holds_places(column)]
    if level == "custom":
        candidates = [column for column in columns if share(column, _is_number) < 0.5]
        candidates = [column for column in candidates if not _holds_dates(column)]
    if not candidates:
        problem = f"no column of Chinese place names among: {listed(columns)}"
        raise InputError(f"{problem}; name one with --region, and add --level custom for others")
    # A column of codes beside the names says nothing new.
    candidates = [c for c in candidates if not _CODE_HEADING.search(fold(c.name))] or candidates
    provinces, cities = named(candidates, PROVINCE_NAMES), named(candidates, CITY_NAMES)
    others = (
        len(candidates) - len(named(candidates, ("区县", "县", "区", "district", "county"))) - 2
    )
    if len(provinces) == len(cities) == 1 and not others:
        return _joined(provinces[0], cities[0], _address) if level == "city" else provinces[0]
    return _only(candidates, "places", "--region")


def _address(province: str, city: str) -> str:
    return city if city.startswith(province) and city != province else f"{province} {city}".strip()


def _joined(first: Column, second: Column, join: Callable[[str, str], str]) -> Column:
    width = len(second.labels)
    pairs, codes = np.unique(first.codes * width + second.codes, return_inverse=True)
    labels = [join(first.labels[k // width], second.labels[k % width]) for k in pairs.tolist()]
    return Column(f"{first.name}+{second.name}", labels, codes).renamed(labels)


def is_date(cell: str) -> bool:
    return any(read_date(cell, order) for order in DATE_ORDERS)


def _holds_dates(column: Column) -> bool:
    """A number, such as 2019 or 45028, is a date only under a heading that says so."""
    if _TIME_HEADING.search(fold(column.name)):
        return share(column, is_date) > (0 if fold(column.name) in TIME_NAMES else 0.8)
    return share(column, lambda cell: is_date(cell) and not _is_number(cell)) > 0.5


def find_times(columns: Sequence[Column]) -> Column | None:
    candidates = [column for column in columns if _holds_dates(column)]
    years, months = (
        named(candidates, ("年份", "年", "year")),
        named(columns, ("月份", "月", "month")),
    )
    if years and months and share(months[0], lambda cell: len(cell.strip()) < 4) == 1:
        candidates = [column for column in candidates if column.name != months[0].name]
        if len(candidates) == 1:
            return _joined(years[0], months[0], _year_and_month)
    return _only(candidates, "dates", "--time") if candidates else None


def _year_and_month(year: str, month: str) -> str:
    year, month = year.strip().removesuffix("年"), month.strip().removesuffix("月")
    return f"{year}年{month}月" if month else year


def numeric(columns: Sequence[Column]) -> list[Column]:
    """The columns that can be volumes: numbers, but not serial numbers or coordinates."""
    return [
        column
        for column in columns
        if not _NOT_A_VALUE.fullmatch(fold(column.name))
        and not _counts_rows(column)
        and share(column, _is_number) >= 0.5
    ]


def _counts_rows(column: Column) -> bool:
    """A data frame saves its row numbers under the heading "index"."""
    return fold(column.name) == "index" and column.labels[:3] == ["0", "1", "2"]


def _only(candidates: Sequence[Column], what: str, flag: str) -> Column:
    if len(candidates) > 1:
        problem = f"several columns hold {what} ({listed(candidates)})"
        raise InputError(f"{problem}; choose one with {flag}")
    return candidates[0]
