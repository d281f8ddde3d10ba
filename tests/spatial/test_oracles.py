"""The measures against other libraries and against enumeration, on seeded random input."""

from itertools import combinations, pairwise, permutations

import esda
import frykit.shp
import geodetector
import mapclassify
import numpy as np
import pandas as pd
import pytest
import shapely
import statsmodels.api as sm
from geodetector._stats import interaction_type, q_significance_test
from hypothesis import given
from hypothesis import strategies as st
from inequality.theil import TheilD
from libpysal.weights import W
from pyproj import Geod
from statsmodels.stats.multitest import multipletests

from spacy_cgcn.spatial import Settings, analyse
from spacy_cgcn.spatial.geography import contiguity, dashed_line, shapes
from spacy_cgcn.spatial.measures.factors import factor, interactions
from spacy_cgcn.spatial.measures.flows import great_circle
from spacy_cgcn.spatial.measures.levels import natural_breaks
from spacy_cgcn.spatial.regions import units, zones

pytestmark = pytest.mark.filterwarnings("ignore:Numba not installed")


@pytest.fixture(params=range(6))
def volumes(request):
    """Skewed, and higher in some stretches of the administrative order, which is geographic."""
    random = np.random.default_rng(request.param)
    swell = 1.5 * np.sin(np.arange(34) / 4 + request.param)
    return dict(zip(units("province"), random.lognormal(4 + swell, 0.6), strict=True))


def test_regressions_match_statsmodels(volumes):
    pattern = analyse(volumes).overall
    sizes, ranks = np.log(sorted(volumes.values(), reverse=True)), np.arange(1, 35)
    model = sm.OLS(sizes, sm.add_constant(np.log(ranks))).fit()
    fit = pattern.rank_size
    assert [fit.a, -fit.q] == pytest.approx(model.params)
    assert [fit.r2, fit.se, fit.t] == pytest.approx(
        [model.rsquared, model.bse[1], model.tvalues[1]]
    )
    assert fit.p == pytest.approx(model.pvalues[1], rel=1e-6, abs=0)
    assert [-fit.ci_high, -fit.ci_low] == pytest.approx(model.conf_int()[1])
    shifted = sm.OLS(np.log(ranks - 0.5), sm.add_constant(sizes)).fit()
    assert pattern.gabaix_ibragimov.zeta == pytest.approx(-shifted.params[1])


def test_moran_matches_esda(volumes):
    pattern = analyse(volumes, settings=Settings(shuffles=9999)).overall
    weights = W({name: sorted(others) for name, others in contiguity("province").items()})
    values = np.array([volumes[name] for name in weights.id_order])
    np.random.seed(0)
    theirs = esda.Moran(values, weights, permutations=1999)
    assert [pattern.moran.i, pattern.moran.expected] == pytest.approx([theirs.I, theirs.EI])
    assert pattern.moran.p == pytest.approx(theirs.p_sim, abs=0.035)
    local = esda.Moran_Local(values, weights, permutations=0)
    ours = [pattern.regions[name].local_moran for name in weights.id_order]
    assert [region.i * 33 / 34 for region in ours] == pytest.approx(local.Is)
    for region, quadrant in zip(ours, local.q, strict=True):
        assert region.cluster == (
            ("HH", "LH", "LL", "HL")[quadrant - 1] if region.p < 0.05 else None
        )


def test_false_discovery_rate_matches_statsmodels(volumes):
    pattern = analyse(volumes, settings=Settings(fdr=True, shuffles=9999)).overall
    local = [region.local_moran for region in pattern.regions.values()]
    rejected = multipletests([region.p for region in local], method="fdr_bh")[0]
    assert [region.cluster is not None for region in local] == list(rejected)


@pytest.mark.parametrize("classes", [3, 5])
def test_levels_match_mapclassify(volumes, classes):
    levels = analyse(volumes, settings=Settings(classes=classes)).overall.levels
    theirs = mapclassify.FisherJenks(np.array(list(volumes.values())), k=classes)
    assert levels.bounds == pytest.approx(theirs.bins)
    assert levels.counts == list(theirs.counts)


@given(st.lists(st.integers(1, 30), min_size=1, max_size=10), st.integers(2, 4))
def test_no_partition_has_less_error(numbers, classes):
    values = np.array(numbers, dtype=float)

    def error(bounds):
        parts = (values[(low < values) & (values <= high)] for low, high in pairwise([0, *bounds]))
        return sum(part.var() * len(part) for part in parts)

    *inner, top = sorted(set(numbers))
    every = ([*cuts, top] for cuts in combinations(inner, min(classes - 1, len(inner))))
    assert error(natural_breaks(values, classes)) == pytest.approx(min(map(error, every)))


@given(st.lists(st.integers(0, 1000), min_size=1, max_size=20).filter(any))
def test_gini_is_the_mean_difference(numbers):
    volumes = {f"r{k}": number for k, number in enumerate(numbers)}
    differences = sum(abs(a - b) for a in numbers for b in numbers)
    gini = analyse(volumes, settings=Settings(level="custom")).overall.gini
    assert gini == pytest.approx(differences / (2 * len(numbers) * sum(numbers)))


@pytest.mark.parametrize("numbers", [(9, 7, 7, 2, 1, 1), (5, 1, 5, 2, 8, 3)])
def test_p_values_match_every_arrangement_on_a_chain(numbers):
    names = "abcdef"
    pattern = analyse(
        dict(zip(names, numbers, strict=True)),
        settings=Settings(level="custom", shuffles=20_000),
        neighbours={one: [other] for one, other in pairwise(names)},
    ).overall
    weights = np.eye(6, k=1) + np.eye(6, k=-1)
    weights /= weights.sum(axis=1, keepdims=True)
    orders = np.array(list(permutations(range(6))))
    z = (np.array(numbers) - np.mean(numbers))[orders]
    products = z * (z @ weights.T)

    def tail(outcomes):
        outcomes = (outcomes - outcomes[0]).round(9)
        return min(np.mean(outcomes >= 0), np.mean(outcomes <= 0))

    assert pattern.moran.p == pytest.approx(tail(products.sum(axis=1)), abs=0.01)
    for k, name in enumerate(names):
        exact = tail(products[orders[:, k] == k, k])
        assert pattern.regions[name].local_moran.p == pytest.approx(exact)


def test_theil_matches_inequality(volumes):
    volumes["西藏"] = 0.0
    pattern = analyse(volumes).overall
    values = np.array(list(volumes.values()))
    theirs = TheilD(values, np.array([zones("province")[name] for name in volumes]))
    ours = [pattern.theil.total, pattern.theil.between, pattern.theil.within]
    assert ours == pytest.approx([theirs.T, theirs.bg[0], theirs.wg[0]])
    assert sum(z.share * z.theil for z in pattern.zones.values()) == pytest.approx(ours[2])


@pytest.mark.parametrize("seed", range(6))
def test_factors_match_geodetector(seed):
    """With so many regions no stratum has only one, which that package would leave out."""
    random, classes = np.random.default_rng(seed), 3 + seed % 3
    table = pd.DataFrame({"a": random.normal(size=400), "b": random.integers(0, 30, 400)})
    table["y"] = random.lognormal(0.1 * seed * table.a + 0.01 * table.b)
    y, a, b = ({str(k): value for k, value in table[name].items()} for name in "yab")
    strata = {name: pd.qcut(table[name], classes, labels=False).to_numpy() for name in "ab"}
    qs = [geodetector.q_statistic(table.y, strata[name]) for name in "ab"]
    for name, values, q in zip("ab", (a, b), qs, strict=True):
        ours = factor(y, values, classes)
        assert ours.spearman == pytest.approx(table.y.rank().corr(table[name].rank()))
        p = q_significance_test(table.y, strata[name])
        assert [ours.q, ours.p] == pytest.approx([q, p], abs=1e-9)
    (pair,) = interactions(y, {"a": a, "b": b}, classes)
    both = geodetector.q_statistic(table.y, strata["a"] * classes + strata["b"])
    kinds = {1: "none", 2: "bivariate", 3: "independent", 4: "nonlinear"}
    assert (pair.q, pair.kind) == (pytest.approx(both), kinds[interaction_type(*qs, both)])


def test_distances_match_pyproj():
    starts, ends = np.random.default_rng(0).uniform((75, 5), (135, 53), (2, 20, 2))
    metres = Geod(a=6371008.8, f=0).inv(*starts.T, *ends.T)[2]
    assert great_circle(starts, ends) == pytest.approx(metres / 1000)


def test_boundaries_match_frykit():
    ours = [*shapes("province").values(), *shapes("city").values(), dashed_line()]
    theirs = [
        *frykit.shp.get_cn_province(data_source="tianditu"),
        *frykit.shp.get_cn_city(data_source="tianditu"),
        frykit.shp.get_cn_line(),
    ]
    assert shapely.equals_exact(ours, theirs, 1e-9).all()
