"""Values computed on public data with statsmodels, scipy, esda, mapclassify and pointpats."""

import csv
from decimal import Decimal
from operator import attrgetter

import numpy as np
import pytest

from spacy_cgcn.spatial import Layout, Settings, analyse, analyse_table
from spacy_cgcn.spatial.geography import contiguity

CUSTOM = Settings(level="custom")
YEAR_2019 = {"since": "2019", "until": "2019"}

# Metro, Baidu and races. Each holds to one unit in its last digit.
REFERENCE = {
    "n": "184.0 31.0 31.0",
    "total": "- 11321.2692 492.0",
    "primacy.e2": "1.5253 1.3103 1.3667",
    "primacy.e4": "0.6814 0.4904 0.4824",
    "primacy.e11": "0.5932 0.3814 0.3504",
    "rank_size.q": "0.9497 0.6474 0.6726",
    "rank_size.a": "17.5212 7.3624 4.2635",
    "rank_size.r2": "0.9790 0.8324 0.6406",
    "rank_size.se": "0.0103 0.0539 0.0935",
    "rank_size.t": "-92.22 -12.00 -7.19",
    "rank_size.p": "1.01e-154 9.05e-13 6.47e-08",
    "rank_size.ci_low": "0.9294 0.5371 0.4813",
    "rank_size.ci_high": "0.9701 0.7577 0.8639",
    "rank_size.fractal_dimension": "1.0529 1.5447 1.4868",
    "gabaix_ibragimov.zeta": "1.0668 1.4211 1.0448",
    "gabaix_ibragimov.se": "0.1112 0.3610 0.2654",
    "gini": "0.5714 0.3141 0.3019",
    "hhi": "0.02047 0.04366 0.04189",
    "moran.i": "- 0.0737 0.1722",
    "ellipse.lon": "- 113.8825 112.4884",
    "ellipse.lat": "- 32.5675 31.7795",
    "ellipse.major_km": "- 773.72 801.06",
    "ellipse.minor_km": "- 599.40 652.82",
    "ellipse.azimuth": "- 47.94 73.11",
}


def about(digits):
    """One figure, or a list of several."""
    if " " in digits:
        return [about(figure) for figure in digits.split()]
    return pytest.approx(float(digits), rel=0, abs=10.0 ** Decimal(digits).as_tuple().exponent)


def pick(pattern, paths):
    return [attrgetter(path)(pattern) for path in paths.split()]


def top_three(pattern):
    return {name: region.volume for name, region in list(pattern.regions.items())[:3]}


def local_i(pattern, *names):
    return [pattern.regions[name].local_moran.i for name in names]


@pytest.fixture(scope="module")
def geo(data_dir):
    return data_dir / "geo"


@pytest.fixture(scope="module")
def all_metros(geo):
    layout = Layout(region="msa", value="pop2010")
    return analyse_table(geo / "us_metro_2010.csv", layout=layout, settings=CUSTOM).overall


@pytest.fixture(scope="module")
def metro(all_metros):
    largest = {
        name: region.volume for name, region in all_metros.regions.items() if region.rank < 185
    }
    return analyse(largest, settings=CUSTOM).overall


@pytest.fixture(scope="module")
def baidu(geo):
    layout, settings = Layout(value="人工智能"), Settings(mainland=True, shuffles=9999, **YEAR_2019)
    return analyse_table(geo / "baidu_index_wide.csv", layout=layout, settings=settings).overall


@pytest.fixture(scope="module")
def race_study(geo):
    factors = [geo / "nbs_population.csv", geo / "nbs_gdp.csv"]
    settings = Settings(periods="5月,9月", shuffles=9999, factors=factors)
    return analyse_table(geo / "road_races_2026.csv", settings=settings)


@pytest.fixture(scope="module")
def races(race_study):
    return race_study.overall


@pytest.mark.parametrize("path", REFERENCE)
def test_measure(path, metro, baidu, races):
    for pattern, digits in zip((metro, baidu, races), REFERENCE[path].split(), strict=True):
        if digits != "-":
            assert attrgetter(path)(pattern) == about(digits)


def test_leaders(metro, baidu, races):
    assert list(top_three(metro).values()) == [19567410, 12828837, 9461105]
    assert min(region.volume for region in metro.regions.values()) == 251133
    assert list(top_three(baidu)) == ["广东", "北京", "江苏"]
    assert list(top_three(baidu).values()) == about("1052.1923 803.0192 717.7692")
    assert top_three(races) == {"浙江": 41, "江苏": 30, "广东": 29}
    assert [baidu.regions["广东"].share, races.regions["浙江"].share] == about("0.09294 0.08333")


def test_the_swapped_regressions_slope_is_r2_over_q_and_not_the_dimension(metro, baidu, races):
    slopes = [-p.rank_size.r2 / p.rank_size.q for p in (metro, baidu, races)]
    assert slopes == about("-1.0309 -1.2858 -0.9525")


def test_levels(baidu, races):
    assert baidu.levels.bounds == about("257.8654 425.7885 624.7885 803.0192 1052.1923")
    assert (baidu.levels.counts, baidu.levels.pyramid) == ([13, 10, 5, 2, 1], True)
    assert races.levels.bounds == [5, 13, 20, 30, 41]
    assert (races.levels.counts, races.levels.pyramid) == ([4, 8, 12, 6, 1], False)


def test_moran_p_and_local_values(baidu, races):
    assert [baidu.moran.p, races.moran.p] == about("0.17 0.05")
    assert local_i(baidu, "上海", "江苏", "海南") == about("1.6034 1.3361 -3.1780")
    assert local_i(races, "江苏", "上海") == about("1.6680 -0.4883")
    assert races.regions["上海"].local_moran.p == 1 / 435
    assert baidu.regions["海南"].local_moran.p == 1 / 30


def test_contiguity():
    def pairs(neighbours, without=()):
        kept = neighbours.keys() - set(without)
        return sum(len(neighbours[name] & kept) for name in kept) / 2

    touching, bridged = contiguity("province", bridges=False), contiguity("province")
    assert (pairs(touching), pairs(bridged)) == (70, 72)
    assert pairs(bridged, without=["台湾", "香港", "澳门"]) == 69
    assert {name for name, others in touching.items() if not others} == {"海南", "台湾"}
    assert touching["香港"] == touching["澳门"] == {"广东"}
    assert all(contiguity("city").values())


def test_perfect_zipf():
    zipf = analyse({f"r{r}": 1 / r for r in range(1, 32)}, settings=CUSTOM).overall
    assert pick(zipf, "primacy.e2 primacy.e4 primacy.e11") == about("2.0000 0.9231 0.9902")
    fit = zipf.rank_size
    assert np.allclose([fit.q, fit.fractal_dimension, fit.r2], 1)
    assert (fit.se, fit.t, fit.p, zipf.primacy.dominant) == (0, None, 0, False)
    assert zipf.gabaix_ibragimov.zeta == about("1.1250")


def test_conflict(geo):
    rows = list(csv.DictReader((geo / "afcon.csv").read_text("utf-8").splitlines()))
    names = {row["row"]: row["name"] for row in rows}
    neighbours = {row["name"]: [names[k] for k in row["neighbours"].split()] for row in rows}
    volumes = {row["name"]: float(row["value"]) for row in rows}
    pattern = analyse(volumes, settings=CUSTOM, neighbours=neighbours).overall
    assert pick(pattern, "moran.i moran.expected") == about("0.4168 -0.0244")
    assert pattern.moran.p < 0.01
    assert local_i(pattern, "EGYPT", "SUDAN") == about("6.9467 2.9878")
    assert [i * 41 / 42 for i in local_i(pattern, "EGYPT", "SUDAN")] == about("6.7813 2.9166")
    assert {pattern.regions[name].local_moran.cluster for name in ("EGYPT", "SUDAN")} == {"HH"}


def test_all_metros(all_metros):
    found = pick(all_metros, "n rank_size.q rank_size.r2 gabaix_ibragimov.zeta gini")
    assert found == about("382.0 1.0884 0.9756 0.9146 0.6641")


def test_annual_means_of_all_34(geo):
    study = analyse_table(geo / "baidu_index_wide.csv", layout=Layout(value="人工智能"))
    assert list(study.periods) == [str(year) for year in range(2011, 2024)]
    found = pick(study.periods["2019"], "n rank_size.q rank_size.r2 gini moran.i")
    assert found == about("34.0 0.7674 0.7346 0.3545 -0.1623")


def test_baidus_blank_cells_are_zero(geo):
    layout = Layout(value="金融科技", where={"area": "西藏"})
    study = analyse_table(
        geo / "baidu_index_wide.csv", layout=layout, settings=Settings(**YEAR_2019)
    )
    mean = study.overall.regions["西藏"].volume
    assert [mean, mean * 52 / (52 - study.source.blank_cells)] == about("2.9423 10.2")


def test_races_without_bridges(geo):
    settings = Settings(bridges=False, shuffles=9999, periods="none")
    moran = analyse_table(geo / "road_races_2026.csv", settings=settings).overall.moran
    assert (moran.n, moran.isolated) == (30, ["海南"])
    assert [moran.i, moran.p] == about("0.2334 0.02")


def test_races_by_period(race_study):
    assert [(p.total, p.levels.counts) for p in race_study.periods.values()] == [
        (184, [13, 11, 2, 1, 0]),
        (76, [15, 5, 0, 0, 0]),
        (231, [10, 14, 3, 1, 0]),
    ]
    assert race_study.source.undated_rows == 1


def test_weibo(geo):
    study = analyse_table(geo / "weibo_posts.csv")
    assert pick(study.overall, "total rank_size.n primacy.e2") == [118, 25, 2]
    assert (study.overall.n, study.overall.primacy.dominant) == (34, False)
    assert pick(study.overall, "primacy.e4 primacy.e11") == about("0.7429 0.7647")
    assert pick(study.overall.levels, "bounds counts") == [[2, 5, 9, 13, 26], [11, 9, 2, 2, 1]]
    assert {kind: part.rows for kind, part in study.left_out.items()} == {"abroad": 6, "blank": 137}
    reposts = analyse_table(geo / "weibo_posts.csv", layout=Layout(value="reposts")).overall
    assert (reposts.n, reposts.rank_size.n) == (34, 25 - 13)


def test_long_baidu_export(geo):
    study = analyse_table(geo / "baidu_index_long.xlsx")
    assert (study.overall.n, study.overall.regions["广东"].volume) == (34, 1083.0)
    assert pick(study.overall.primacy, "e2 e4 e11") == about("1.4924 0.5183 0.4340")
    national = study.left_out["national"]
    assert [national.total / national.rows, study.overall.total] == about("4071 10512")


def test_regional_differences_and_seasons(races):
    assert pick(races, "cv season.r") == about("0.5464 6.4031")
    assert pick(races.theil, "total between within") == about("0.15410 0.02206 0.13204")
    zones = {name: zone.volume for name, zone in races.zones.items()}
    assert zones == {"east": 200, "west": 170, "central": 94, "north_east": 28}


def test_rates(geo):
    settings = Settings(per=geo / "nbs_population.csv", periods="none")
    study = analyse_table(geo / "road_races_2026.csv", settings=settings)
    assert pick(study.overall.theil, "total between within") == about("0.12030 0.01961 0.10069")
    assert list(top_three(study.overall)) == ["宁夏", "海南", "北京"]
    assert list(top_three(study.overall).values()) == about("0.010974 0.007634 0.006871")
    assert top_three(study.raw) == {"浙江": 41, "江苏": 30, "广东": 29}


def test_factors(races):
    population, gdp = races.factors["年末常住人口(万人)"], races.factors["地区生产总值(亿元)"]
    assert pick(population, "spearman q p") == about("0.7091 0.4756 0.0144")
    assert pick(gdp, "spearman q p") == about("0.7070 0.5248 0.0064")


def test_races_are_placed_in_cities_by_their_names(geo):
    settings = Settings(level="city", periods="none")
    study = analyse_table(geo / "road_races_2026.csv", settings=settings)
    assert study.source.rows_used > 0.9 * 492
