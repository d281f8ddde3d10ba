"""The measures against other libraries and against enumeration, on seeded random input."""

from itertools import combinations, pairwise, permutations

import esda
import mapclassify
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from libpysal.weights import W
from statsmodels.stats.multitest import multipletests

from spacy_cgcn.spatial import Settings, analyse
from spacy_cgcn.spatial.geography import contiguity
from spacy_cgcn.spatial.measures.levels import natural_breaks
from spacy_cgcn.spatial.regions import units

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
