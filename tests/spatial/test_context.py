"""Rates, factors, seasons and flows, from tables."""

import math
from itertools import permutations

import numpy as np
import pytest

from spacy_cgcn import InputError
from spacy_cgcn.spatial import Settings, analyse
from spacy_cgcn.spatial.geography import label_points
from spacy_cgcn.spatial.measures.factors import quantile_strata
from spacy_cgcn.spatial.measures.flows import great_circle
from spacy_cgcn.spatial.reasons import Reason
from spacy_cgcn.spatial.regions import units

PROVINCES = list(units("province"))[:12]


@pytest.fixture
def table(tmp_path):
    def write(text, name="sizes.csv"):
        (tmp_path / name).write_text(text.replace("|", "\n"), encoding="gbk")
        return tmp_path / name

    return write


def test_each_period_is_divided_by_its_own_years_size(read, table):
    sizes = table("指标：人口(万人)|地区,2024年,2022年,2021年|湖南省,,4,2|湖北省,,1,1|注：虚构")
    text = "省,年,场次|湖南,2021,8|湖南,2023,8|湖北,2021,3|湖北,2023,3|河南,2021,5|河南,2023,5"
    study = read(text, Settings(per=sizes))
    assert [p.regions["湖南"].volume for p in study.periods.values()] == [4, 2]
    assert {n: r.volume for n, r in study.overall.regions.items()} == {"湖北": 6, "湖南": 4}
    assert list(study.raw.regions) == ["湖南", "湖北"]
    assert study.left_out["no_size"].names == {"河南": 2}
    assert study.source.indicator_years == {"人口(万人)": 2022}


def test_volumes_in_proportion_to_size_have_no_inequality(table):
    settings = Settings(per=table("省,面积,人口|湖南,9,4|广东,7,10|云南,8,1"))
    whole = analyse({"湖南": 8, "广东": 20, "云南": 2}, settings=settings).overall
    assert [whole.theil.total, whole.cv, whole.gini] == pytest.approx([0, 0, 0])


def test_factors_are_named_by_heading_indicator_or_file(table):
    def rows(cells):
        return "|".join(f"{name},{cells(k)}" for k, name in enumerate(PROVINCES))

    tables = [
        table("省份,序号,气温,海拔|" + rows(lambda k: f"{k + 1},{k - 5},{100 - k * k}"), "a.csv"),
        table("指标：收入(元)|地区,2023年,2022年|" + rows(lambda k: f"{k * 3},{-k}"), "b.csv"),
        table("地区,2023,2022|" + rows(lambda k: "7,7"), "场馆.csv"),
    ]
    volumes = {name: k * k + 1 for k, name in enumerate(PROVINCES)}
    whole = analyse(volumes, settings=Settings(factors=tables, classes=3)).overall
    rhos = {name: factor.spearman for name, factor in whole.factors.items()}
    assert rhos == pytest.approx({"气温": 1, "海拔": -1, "收入(元)": 1, "场馆": None})
    assert whole.factors["场馆"].reason == Reason.ONE_STRATUM
    assert [pair.kind for pair in whole.interactions] == ["none"] * 3


def test_a_value_on_a_cut_goes_to_the_lower_stratum():
    assert np.bincount(quantile_strata(np.arange(31.0), 5)).tolist() == [7, 6, 6, 6, 6]


@pytest.mark.parametrize(
    ("text", "level", "message"),
    [
        ("省,人口|北京,2|湖南,6", "city", "for only 1 of the 3 regions"),
        ("市,人口|长沙,2|株洲,6", "province", "line 3: a second figure of '人口' for 湖南"),
        ("省,面积,产值|湖南,2,6", "province", "keep one for --per"),
        ("省,人口|湖南,-2", "province", "line 2: '-2'"),
        ("省,类|湖南,甲", "province", "no numbers"),
    ],
)
def test_a_table_of_sizes_that_does_not_fit_is_refused(table, text, level, message):
    settings = Settings(level=level, per=table(text))
    with pytest.raises(InputError, match=f"sizes.csv.*{message}"):
        analyse({"北京": 1, "长沙": 2, "株洲": 3}, settings=settings)


def test_seasons_need_months_over_most_of_a_year(read):
    def season(*dates):
        return read("|".join(["省,日期", *(f"湖南,{day}" for day in dates)])).overall.season

    assert season("2022-04-01", "2023-04-09").r == pytest.approx(100 * math.sqrt(11) / 12)
    assert season(*(f"{month}月" for month in range(1, 13))).r == pytest.approx(0)
    assert season("2022-04-01", "2022-06-01").reason == Reason.NO_MONTHS
    assert season("2021", "2022").reason == Reason.NO_MONTHS


def test_flows_that_follow_a_power_of_distance(read):
    points = label_points("province")
    pairs = list(permutations(["湖南", "北京", "云南", "浙江"], 2))
    km = great_circle(*(np.array([points[pair[end]] for pair in pairs]) for end in (0, 1)))
    amounts = 1e6 * km**-1.5
    rows = [f"{a},{b},{amount:.8f}" for (a, b), amount in zip(pairs, amounts, strict=True)]
    rows += [f"湖南,湖南,{amounts.sum():.8f}", "湖南,广东,0", "月球,北京,9"]
    study = read("|".join(["举办地,观众所在地,人数", *rows]), origin="举办地")
    flows = study.overall.flows
    assert [flows.home_share, flows.decay.slope, flows.decay.n] == pytest.approx([0.5, -1.5, 12])
    assert (flows.largest[0].origin, flows.largest[0].km) == ("湖南", 0)
    assert (study.source.region, study.source.rows_without_flow) == ("观众所在地", 1)


def test_the_host_can_stand_in_a_keyword(read):
    text = (
        "关键词,地区,指数|长沙马拉松,湖南,30|长沙马拉松,湖北,6|武汉马拉松,湖南,4|武汉马拉松,湖北,10"
    )
    study = read(text, origin="关键词", group="关键词")
    assert study.overall.flows.home_share == 0.8
    assert study.groups["武汉马拉松"].flows.home_share == pytest.approx(10 / 14)
