"""The analysis of a plain mapping, and what it does where a measure is undefined."""

import json
import math
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn import InputError
from spacy_cgcn.spatial import Settings, analyse
from spacy_cgcn.spatial.measures.ellipse import outline
from spacy_cgcn.spatial.reasons import Reason
from spacy_cgcn.spatial.regions import units

CUSTOM = Settings(level="custom")
ANY_VOLUMES = st.dictionaries(
    st.sampled_from(list(units("province"))),
    st.one_of(st.integers(0, 3), st.floats(1e-50, 1e50)),
    min_size=1,
)


def custom(*volumes, **options):
    named = {f"r{k}": volume for k, volume in enumerate(volumes)}
    return analyse(named, settings=CUSTOM, **options).overall


def test_needs_no_spacy_torch_or_matplotlib():
    code = (
        "import sys; from spacy_cgcn.spatial import analyse; analyse({'广东': 2, '广西': 1});"
        "assert not {'spacy', 'torch', 'thinc', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@given(ANY_VOLUMES)
def test_a_missing_measure_has_a_reason_and_none_is_nan(volumes):
    result = json.loads(json.dumps(analyse(volumes).to_dict(), allow_nan=False))["overall"]
    for name in ("primacy", "rank_size", "gabaix_ibragimov", "levels", "moran", "ellipse"):
        numbers = [value for key, value in result[name].items() if key not in ("reason", "warning")]
        assert (None in numbers) == (result[name]["reason"] is not None), name
    assert sum(result["levels"]["counts"]) + result["levels"]["not_reached"] == len(volumes)
    if any(volumes.values()):
        assert sum(region["share"] for region in result["regions"].values()) == pytest.approx(1)
    else:
        assert (result["gini"], result["hhi"], result["reason"]) == (None, None, Reason.NO_VOLUME)


@given(ANY_VOLUMES)
def test_the_order_of_the_input_does_not_matter(volumes):
    forward, backward = analyse(volumes).overall, analyse(dict(reversed(volumes.items()))).overall
    assert list(forward.regions.items()) == list(backward.regions.items())
    assert (forward.moran.p, forward.rank_size) == (backward.moran.p, backward.rank_size)


def test_spellings_merge_and_other_names_are_counted_apart():
    study = analyse(
        {
            "广东省": 3,
            "深圳": 2,
            "北京": 0,
            "上海": None,
            "全国": 50,
            "日本": 4,
            "火星": 1,
            "鼓楼区": 1,
        }
    )
    assert {name: r.volume for name, r in study.overall.regions.items()} == {"广东": 5, "北京": 0}
    apart = {kind: part.total for kind, part in study.left_out.items()}
    assert apart == {"national": 50, "abroad": 4, "ambiguous": 1, "unresolved": 1}


def test_ties_go_by_administrative_code():
    pattern = analyse({"广东": 5, "北京": 5, "安徽": 5, "西藏": 1}).overall
    assert list(pattern.regions) == ["北京", "安徽", "广东", "西藏"]
    assert pattern.primacy.e2 == 1


@pytest.mark.parametrize("volume", [-1, math.inf, "12", 1j, 10**400])
def test_a_bad_volume_is_refused(volume):
    with pytest.raises(InputError, match="volume of 广东"):
        analyse({"广东": volume})


def test_unknown_names_point_to_the_custom_level():
    with pytest.raises(InputError, match="custom"):
        analyse({"north": 1, "south": 2})


def test_primacy_is_never_padded_with_zeros():
    primacy = custom(9, 3, 1, 0, 0).primacy
    assert (primacy.e2, primacy.e4, primacy.reason) == (3, None, Reason.UNDER_4_POSITIVE)


def test_thresholds_can_be_moved():
    volumes = {"广东": 9, "北京": 3, "上海": 2, "浙江": 1}
    usual = analyse(volumes).overall.primacy
    lenient = analyse(volumes, settings=Settings(e2_threshold=3, e4_threshold=1.5)).overall.primacy
    assert (usual.dominant, usual.over_concentrated) == (True, True)
    assert (lenient.dominant, lenient.over_concentrated) == (False, False)


def test_equal_volumes():
    pattern = analyse(dict.fromkeys(units("province"), 0.1)).overall
    assert (pattern.rank_size.q, pattern.rank_size.fractal_dimension, pattern.gini) == (0, None, 0)
    assert pattern.moran.reason == pattern.gabaix_ibragimov.reason == Reason.ALL_EQUAL
    assert (pattern.levels.counts, pattern.levels.pyramid) == ([34], False)


def test_zeros_leave_the_fit_and_few_regions_warn():
    fit = custom(8, 5, 2, 0, 0).rank_size
    assert (fit.n, fit.zeros_dropped, fit.warning) == (3, 2, Reason.SMALL_FIT)


def test_a_region_without_neighbours_that_have_data_is_listed():
    moran = analyse({"北京": 9, "天津": 5, "河北": 4, "山西": 1, "云南": 7}).overall.moran
    assert (moran.n, moran.isolated, moran.warning) == (4, ["云南"], Reason.SMALL_MAP)


@pytest.mark.parametrize(
    ("points", "azimuth", "reason"),
    [
        ([(0, 2), (0, -2), (1, 0), (-1, 0)], 0, None),
        ([(2, 2), (-2, -2), (1, -1), (-1, 1)], 45, None),
        ([(-2, 2), (2, -2), (1, 1), (-1, -1)], 135, None),
        ([(0, 1), (0, -1), (1, 0), (-1, 0)], None, Reason.CIRCULAR),
        ([(0, 0), (1, 1), (2, 2), (3, 3)], None, Reason.COLLINEAR),
    ],
)
def test_direction_of_the_ellipse(points, azimuth, reason):
    ellipse = custom(1, 1, 1, 1, points={f"r{k}": p for k, p in enumerate(points)}).ellipse
    assert (ellipse.azimuth, ellipse.reason) == (azimuth, reason)
    if azimuth is not None:
        # For four equal points on the axes, √2·σ reaches the points themselves.
        assert abs(outline(ellipse)[0]) == pytest.approx([abs(x) for x in points[0]], abs=1e-9)


def test_city_level():
    city = Settings(level="city")
    study = analyse({"深圳市": 4, "广州天河区": 2, "北京": 3, "吉林": 1, "浙江": 7}, settings=city)
    assert list(study.overall.regions) == ["深圳", "北京", "广州"]
    assert study.left_out["no_city"].names == {"吉林": 1, "浙江": 1}
    assert list(analyse({"长春": 2, "吉林": 1}, settings=city).overall.regions) == [
        "长春",
        "吉林市",
    ]


@pytest.mark.parametrize(
    "options",
    [{"level": "county"}, {"classes": 1}, {"shuffles": 10**9}, {"seed": -1}, {"periods": "week"}],
)
def test_bad_settings_are_refused(options):
    with pytest.raises(InputError, match=str(*options.values())):
        Settings(**options)
