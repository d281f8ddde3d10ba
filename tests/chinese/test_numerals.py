from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn.chinese.numerals import read_numeral, with_digits


def spelled(number):
    """As taught at school: each digit with its unit, and one 零 for a run of zeros."""
    for size, unit in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= size:
            head, rest = divmod(number, size)
            tail = "零" * (rest < size // 10) + spelled(rest) if rest else ""
            return spelled(head) + unit + tail
    return "零一二三四五六七八九"[number]


@given(st.lists(st.sampled_from("0000123456789"), min_size=1, max_size=15))
def test_any_whole_number_in_characters(digits):
    number = int("".join(digits))
    assert read_numeral(spelled(number)) == number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1,234.5", "1234.5"), ("1.2千万", "12000000"), ("3亿5000万", "350000000"),
        ("1.1万亿", "1100000000000"), ("一万五", "15000"), ("2万3", "23000"), ("两百五", "250"),
        ("十五", "15"), ("廿三", "23"), ("百万", "1000000"), ("二〇二三", "2023"),
        ("三点一四", "3.14"), ("一点五万", "15000"), ("壹仟贰佰", "1200"),
    ],
)  # fmt: skip
def test_mixed_and_clipped_forms(text, number):
    assert read_numeral(text) == Decimal(number)


@pytest.mark.parametrize(
    "text",
    ["", "三四", "两三万", "三五百", "十几", "十七八", "万一", "百八十", "1万25", "1,23", "点"],
)
def test_estimates_and_words_are_no_numbers(text):
    assert read_numeral(text) is None


def test_digits_replace_only_the_numerals_of_a_date():
    assert with_digits("二〇二三年十二月八日,三人") == "2023年12月8日,三人"
