import csv

import pytest

from spacy_cgcn.chinese.places.resolver import Place, Unplaced, locate, resolve


def short(place):
    return (place.province, place.city) if isinstance(place, Place) else place


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("2023广州马拉松赛", ("广东", "广州")),
        ("南京奧體中心", ("江苏", "南京")),
        ("上海苏州河水域", ("上海", "上海")),
        ("长春市朝阳区", ("吉林", "长春")),
        ("千岛湖马拉松", ("浙江", "杭州")),
        ("朝阳区", Unplaced.AMBIGUOUS),
        ("南京路", Unplaced.UNRESOLVED),
        ("法国巴黎", Unplaced.ABROAD),
    ],
)
def test_a_place_inside_a_name(name, expected):
    assert short(locate(name)) == expected


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("广东①", ("广东", None)),
        ("深圳市[2]", ("广东", "深圳")),
        ("Xi'an City", ("陕西", "西安")),
        ("Ürümqi", ("新疆", "乌鲁木齐")),
        ("Suzhou, Jiangsu", ("江苏", "苏州")),
        ("Anhui Suzhou", ("安徽", "宿州")),
        ("Suzhou", Unplaced.AMBIGUOUS),
        ("value", Unplaced.UNRESOLVED),
        ("北京大学", Unplaced.UNRESOLVED),
        ("芜湖·望江体育公园", ("安徽", "芜湖")),
        ("东京·代代木公园", Unplaced.ABROAD),
        ("黑龙江省海伦市长春街12号", ("黑龙江", "绥化")),
        ("济南经十路88号", ("山东", "济南")),
        ("广东·合计", Unplaced.UNRESOLVED),
    ],
)
def test_a_whole_cell(cell, expected):
    assert short(resolve(cell)) == expected


def test_road_races_resolve_to_their_province(data_dir):
    with (data_dir / "geo" / "road_races_2026.csv").open(encoding="utf-8-sig", newline="") as file:
        pairs = [(locate(row["name"]), row["province"]) for row in csv.DictReader(file)]
    right = [isinstance(place, Place) and gold.startswith(place.province) for place, gold in pairs]
    assert sum(right) >= 0.92 * len(right)
