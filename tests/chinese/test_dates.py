from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn import InputError
from spacy_cgcn.chinese.dates import read_date, read_dates, written
from spacy_cgcn.spatial.periods import comparable_dates, period_labels

SPELLINGS = (
    "{0:%Y-%m-%d}", "{0.year}/{0.month}/{0.day} 9:05", "{0:%Y.%m.%d}", "{0:%Y%m%d}",
    "{0.year}年{0.month}月{0.day}日 14时30分", "{0:%Y-%m-%d}T23:59:01+08:00", "{0:%d %B %Y}",
    "{0:%b %d, %Y}", "{0:%a %b %d} 07:00:00 +0800 {0:%Y}", "{0:%Y-%m-%d}~2099-01-01",
)  # fmt: skip


@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.sampled_from(SPELLINGS))
def test_every_spelling_gives_the_day(day, spelling):
    assert read_date(spelling.format(day)) == (day, day)


@pytest.mark.parametrize(
    ("cell", "first", "last"),
    [
        ("2023年", "2023-01-01", "2023-12-31"),
        ("2023.0", "2023-01-01", "2023-12-31"),
        ("2024年2月", "2024-02-01", "2024-02-29"),
        ("２０２３Q2", "2023-04-01", "2023-06-30"),
        ("2023年第三季度", "2023-07-01", "2023-09-30"),
        ("2023年下半年", "2023-07-01", "2023-12-31"),
        ("2022-23赛季", "2022-01-01", "2022-12-31"),
        ("2022/2023", "2022-01-01", "2022-12-31"),
        ("20230109-20230115", "2023-01-09", "2023-01-09"),
        ("十一月", "11-01", "11-30"),
        ("9月-10月", "09-01", "09-30"),
        ("3月22日或29日", "03-22", "03-22"),
        ("45028", "2023-04-12", "2023-04-12"),
        ("1704038400", "2024-01-01", "2024-01-01"),
    ],
)
def test_spans(cell, first, last):
    assert tuple(map(written, read_date(cell))) == (first, last)


@pytest.mark.parametrize("cell", ["", "待定", "2023-02-30", "2023-13", "12", "3.5", "marathon"])
def test_what_is_no_date(cell):
    assert read_date(cell) is None


def test_the_column_settles_day_or_month_first():
    assert read_dates(["01/02/2024", "13/02/2024"])[0].first == date(2024, 2, 1)
    assert read_dates(["01/02/2024", "02/13/2024"])[0].first == date(2024, 1, 2)
    assert read_dates(["01/02/2024"], "dmy")[0].first == date(2024, 2, 1)
    with pytest.raises(InputError, match="--date-order dmy or mdy"):
        read_dates(["01/02/2024", "03/04/2024"])


def test_october_that_lost_its_zero_is_refused():
    with pytest.raises(InputError, match="January or October"):
        read_dates(["2023.1", "2023.9", "2023.11"])


@pytest.mark.parametrize(
    ("cells", "periods", "labels"),
    [
        ("2019-03-01 2021-01-05", "auto", ["2019", "2021"]),
        ("2019-03-01 2019-11-05", "auto", ["2019-Q1", "2019-Q4"]),
        ("2019-12-01 2020-01-05", "auto", ["2019-12", "2020-01"]),
        ("2019-03-01 2019 5月1日", "month", ["2019-03", None, None]),
        ("3月 4月2日", "month", ["M03", "M04"]),
        ("2019-03-01 2019-05-01", "5月1日", ["2019-03-01~2019-04-30", "2019-05-01~2019-05-01"]),
    ],
)
def test_periods(cells, periods, labels):
    assert period_labels(comparable_dates(cells.split(), None), periods) == labels


@pytest.mark.parametrize(
    ("cells", "periods", "message"),
    [
        ("2019 2020", "month", "do not tell"),
        ("3月 4月", "year", "do not tell"),
        ("3月 4月", "2026-04-01", "have no year"),
        ("2019-01-01 2020-12-01", "5月", "several years"),
        ("2019-01-01 2019-12-01", "2023-05", "no cut date"),
        (" ".join(f"{y}-{m}" for y in range(2000, 2021) for m in range(1, 13)), "month", "limit"),
    ],
    ids=range(6),
)
def test_periods_that_the_dates_cannot_give(cells, periods, message):
    with pytest.raises(InputError, match=message):
        period_labels(read_dates(cells.split()), periods)
