from pathlib import Path

import pytest
from statsmodels.stats.weightstats import CompareMeans

from spacy_cgcn.workflow.experiments.page import margin, render
from spacy_cgcn.workflow.experiments.results import Result, read_results
from spacy_cgcn.workflow.experiments.steps import PAGE, RESULTS
from spacy_cgcn.workflow.experiments.variants import TABLES

ROOT = Path(__file__).parents[2]


def runs(variant, scores):
    return [
        Result("lstm_layers", "resume", variant, seed, 8, f1, f1, f1, 1.0, 1.0, f1, 1600, "", "")
        for seed, f1 in enumerate(scores)
    ]


def test_the_margin_is_welchs():
    one, other = [93.1, 93.9, 93.4], [92.0, 92.2, 92.1, 91.7]
    low, high = CompareMeans.from_data(one, other).tconfint_diff(usevar="unequal")
    assert margin(runs("1", one), runs("2", other)) == pytest.approx((high - low) / 2)


@pytest.mark.parametrize(
    ("one", "two", "verdict"),
    [
        ([95, 95.1, 95.2], [93, 93.1, 93.2], "Holds"),
        ([93, 93.1, 93.2], [95, 95.1, 95.2], "**Fails**"),
        ([95, 93, 94], [93, 94, 93.2], "Within noise"),
        ([94], [93.5], "Within noise"),
        ([94], [90], "Holds"),
    ],
)
def test_verdicts(one, two, verdict):
    lines = render(runs("1", one) + runs("2", two)).splitlines()
    (line,) = (line for line in lines if line.startswith("| One BiLSTM layer"))
    assert line.endswith(f"| {verdict} |")


def test_the_manuals_page_is_that_of_the_results_and_lacks_no_row():
    results = read_results(ROOT / RESULTS)
    assert (ROOT / PAGE).read_text("utf-8") == render(results)
    assert {result[:4] for result in results} >= {
        (name, corpus, variant, seed)
        for name, table in TABLES.items()
        for corpus in table.corpora
        for variant in table.variants
        for seed in range(3 if corpus == "resume" else 1)
    }
