import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn.chinese.normalization import entity_value

WEDNESDAY = "2025-08-20"


def value(marked, label, published=WEDNESDAY):
    """The entity is the part in square brackets, or else the whole text."""
    start, end = (marked.index("["), marked.index("]") - 1) if "[" in marked else (0, len(marked))
    return entity_value(marked.replace("[", "").replace("]", ""), start, end, label, published)


def cases(table):
    return [line.strip().rsplit(" ", 1) for line in table.replace("\n", ";").split(";") if line]


@pytest.mark.parametrize(
    ("marked", "expected"),
    cases("""
2024年 2024; 2024年12月 2024-12; 二〇二四年十二月二十七日 2024-12-27; ２０２４/１２/２７ 2024-12-27
2024 年 2 月 2024-02; 公元618年 0618; 2024年底 2024; 2024年第三季度 2024-07/2024-09
去年 2024; 前年5月 2023-05; 后年3月8日 2027-03-08; 上个月 2025-07; 下月5日 2025-09-05
大前天 2025-08-17; 昨晚 2025-08-19; 下下周六 2025-09-06; 上週日 2025-08-17; 周一 2025-08-18
将于[周五]开幕 2025-08-22; 本周 2025-08-18/2025-08-24; 18号 2025-08-18; 6月1日 2025-06-01
7月下旬 2025-07-21/2025-07-31; 5月的第二个周日 2025-05-11; 8月20日(星期三) 2025-08-20
8月8至10日 2025-08-08/2025-08-10; 2019-2021年 2019/2021
2024年12月30日至1月2日 2024-12-30/2025-01-02
下午3点半 15:30; 14:30 14:30; 昨晚8点 2025-08-19T20:00; 8月18日[上午10时] 2025-08-18T10:00
北京时间8月19日凌晨 2025-08-19; 中午12点 12:00; 今年3月入队,[5月]离队 2025-05
"""),
)
def test_dates(marked, expected):
    assert value(marked, "DATE") == expected


UNCERTAIN_DATES = """
三年 25岁 300年 5000年 已有[2000年]历史 连续[5日]上涨 [3日]内 每[周五] 每年[5月1日] 周一至周五
农历[8月15日] 八月十五 1644年三月 公元前[1046年] 2019年3月入队,[5月]离队 7月3日出发,[18日]到达
百年后的[今天] 周五 2023年2月30日 8月20日星期五 2024-25赛季 去年同期 春节 3点 晚上12点 30分钟
2小时10分 9:00-17:00
"""


@pytest.mark.parametrize("marked", UNCERTAIN_DATES.split())
def test_a_date_that_is_not_certain_has_no_value(marked):
    assert value(marked, "DATE") is None


def test_a_year_is_crossed_only_in_the_direction_that_the_text_looks():
    assert value("12月30日", "DATE", "2025-01-02") == "2024-12-30"
    assert value("将于[1月3日]开赛", "DATE", "2024-12-20") == "2025-01-03"
    assert value("1月3日", "DATE", "2024-12-20") is None


def test_without_a_day_of_publication_only_full_dates_are_known():
    phrases = ("2024年12月5日", "12月5日", "昨天", "昨晚8点")
    assert [value(p, "STime", None) for p in phrases] == ["2024-12-05", None, None, "20:00"]


@pytest.mark.parametrize(
    ("marked", "amount", "currency"),
    [
        ("1.2万亿美元", 1_200_000_000_000, "USD"), ("人民币 50 万元", 500_000, "CNY"),
        ("五块钱", 5, "CNY"), ("3块5", 3.5, "CNY"), ("¥99", 99, "CNY"),
        ("-7.36亿元", -736e6, "CNY"),
        ("32億元新台幣", 3.2e9, "TWD"), ("HK$1,800", 1800, "HKD"),
        ("[5万元]多用于训练", 5e4, "CNY"),
    ],
)  # fmt: skip
def test_money(marked, amount, currency):
    assert value(marked, "MONEY") == {"amount": amount, "currency": currency}


@pytest.mark.parametrize(
    ("marked", "amount", "unit"),
    [
        ("50公里", 50, "公里"), ("零下5℃", -5, "℃"), ("300万千瓦", 3e6, "千瓦"),
        ("两万五千米", 25000, "米"), ("1米85", 1.85, "米"), ("每小时90公里", 90, "公里/小时"),
        ("5千克", 5, "千克"), ("256 GB", 256, "GB"),
    ],
)  # fmt: skip
def test_quantities(marked, amount, unit):
    assert value(marked, "QUANTITY") == {"amount": amount, "unit": unit}


@pytest.mark.parametrize(
    ("marked", "label", "number"),
    [
        ("12.5％", "PERCENT", 12.5), ("百分之三十", "PERCENT", 30), ("三成五", "PERCENT", 35),
        ("3‰", "PERCENT", 0.3), ("1.5万", "CARDINAL", 15000), ("兩", "CARDINAL", 2),
        ("四分之一", "CARDINAL", 0.25), ("第十九", "ORDINAL", 19), ("首", "ORDINAL", 1),
    ],
)  # fmt: skip
def test_numbers(marked, label, number):
    assert value(marked, label) == number


@pytest.mark.parametrize(
    ("marked", "label"),
    cases("""
30多万元 MONEY; 20万 MONEY; 3至5万元 MONEY; 數[百元] MONEY; 這件賣[300元] MONEY; $5 MONEY
[3亿元](澳门元) MONEY; 以新台币计为[300元] MONEY
八折 PERCENT; 10%-20% PERCENT; [30]多人 CARDINAL; [3]至5万 CARDINAL
3比0 CARDINAL; 十几 CARDINAL; 12 34 CARDINAL; 5至8米 QUANTITY; 张三 PERSON
美国 GPE; 中国 GPE; 澳 GPE; 南山区 GPE; 美国[德州] GPE; 台北市[中山区] GPE; 南城 GPE
黑龙江 LOC; 江汉平原 LOC; 中山公园 SLOC
"""),
)
def test_an_amount_or_place_that_is_not_certain_has_no_value(marked, label):
    assert value(marked, label) is None


@pytest.mark.parametrize(
    ("marked", "label", "place"),
    [
        ("廣東省", "GPE", ("广东", None, 440000)),
        ("深圳", "GPE", ("广东", "深圳", 440300)),
        ("广东省深圳市[南山区]", "GPE", ("广东", "深圳", 440305)),
        ("昆山", "GPE", ("江苏", "苏州", 320583)),
        ("鼓浪屿", "LOC", ("福建", "厦门", 350200)),
        ("南京奥体中心", "SLOC", ("江苏", "南京", 320100)),
    ],
)
def test_places(marked, label, place):
    assert value(marked, label) == dict(zip(("province", "city", "code"), place, strict=True))


PIECES = "0 1 12 31 2024 9999 十 零 两 万 年 月 日 周 六 上 下 去 今 晚 点 时 : . , - 至"
UNITS = "元 % 米 分之 初 成"


@given(
    st.lists(st.sampled_from([*PIECES.split(), *UNITS.split(), " ", "\ud83d"]), max_size=7).map(
        "".join
    ),
    st.sampled_from(["DATE", "MONEY", "PERCENT", "QUANTITY", "CARDINAL", "ORDINAL", "GPE"]),
    st.sampled_from([None, WEDNESDAY, "0001-01-01", "9999-12-31"]),
)
def test_any_text_gives_json_or_none(text, label, published):
    found = entity_value(text, 0, len(text), label, published)
    assert json.loads(json.dumps(found, allow_nan=False)) == found
