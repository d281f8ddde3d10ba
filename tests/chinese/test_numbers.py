import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn.chinese.numbers import read_numbers, thousands_or_decimal


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "5", "1,234,567.5"], [1234, 5, 1234567.5]),
        (["1,234", "0,5", "1.234,5", "2.000"], [1.234, 0.5, 1234.5, 2000]),
        (["1.2万", "3亿", "10万+", "１２", " 1 234 ", "1e3"], [12000, 3e8, 1e5, 12, 1234, 1000]),
        (["1.5万", "1.5千", "1.2千万", "2萬", "3.1万亿"], [15000, 1500, 1.2e7, 20000, 3.1e12]),
        (["50①", "50²", "50[1]", "50*", "1.5万（注2）", "(5)"], [50, 50, 50, 50, 15000, None]),
        (["-3", "¥12", "7%"], [-3, 12, 7]),
        (["1,5", "2.5"], [None, 2.5]),
        (["about 3", "inf", "1_000", "#DIV/0!", "1.2.3", "²x"], [None] * 6),
    ],
)
def test_columns(cells, numbers):
    assert read_numbers(cells) == numbers


def test_blanks():
    assert all(map(math.isnan, read_numbers(["", " ", "-", "—", "N/A", "null", "…"])))


@given(st.text("0123456789.,-+e '万", max_size=8))
def test_any_text_is_a_number_or_none(cell):
    (number,) = read_numbers([cell])
    assert number is None or isinstance(number, float)


def test_a_point_that_may_mark_thousands():
    assert thousands_or_decimal(["1.324", "870", "2.050"]) == "1.324"
    assert thousands_or_decimal(["1.324", "2", "2.050"]) is None
    assert thousands_or_decimal(["1.324", "870", "2.05"]) is None
