import re
import tomllib
from importlib.resources import files
from itertools import chain
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn.report.findings import findings
from spacy_cgcn.report.grids import study_grids
from spacy_cgcn.report.wording import Wording
from spacy_cgcn.spatial import analyse, analyse_table
from spacy_cgcn.spatial.geography import label_points
from spacy_cgcn.spatial.reasons import Reason
from spacy_cgcn.spatial.regions import Apart, units

PROVINCES = list(units("province"))
WORDS = {language: Wording(language, "province") for language in ("zh", "en")}


def told(study, language="en"):
    found = findings(study, WORDS[language], of_news=False)
    return " ".join([*chain(*found.sections.values()), found.warning, found.left_out])


def headlines(study):
    return " ".join(text for _, text in findings(study, WORDS["en"], of_news=False).headlines)


def test_both_languages_have_the_same_texts_and_fields():
    def outline(language):
        texts = tomllib.loads(
            (files("spacy_cgcn.report.wording") / f"{language}.toml").read_text("utf-8")
        )
        return {
            f"{section}.{key}": {f for _, f, _, _ in Formatter().parse(text) if f}
            - {"unit", "units"}
            for section in texts.keys() - {"province"}
            for key, text in texts[section].items()
        }

    assert outline("zh") == outline("en")
    needed = {*(f"reason.{reason.name}" for reason in Reason), *(f"apart.{kind}" for kind in Apart)}
    assert needed <= outline("zh").keys()
    assert all(WORDS["en"].region(name).isascii() for name in PROVINCES)


@pytest.mark.parametrize(
    ("volumes", "phrases"),
    [
        (
            {"广东": 60, "北京": 20, "上海": 10, "浙江": 10, "全国": 100},
            ["Guangdong leads with 60.0%", "3.00 times", "so dominates", "(E4 = 1.50), it is over-",
             "Only 4 provinces", "falls steeply", "apart: 1 (1 national totals)"],
        ),
        ({"广东": 5, "北京": 5, "上海": 4}, ["Beijing and Guangdong share first", "fairly even"]),
        ({"广东": 5, "北京": 5}, ["All 2 provinces have the same volume, 5."]),
        ({"广东": 0, "北京": 0}, ["No volume falls"]),
        (
            {name: lon for name, (lon, _) in label_points("province").items()},
            ["falls slowly", "differs significantly from Zipf", "are alike", "hot spots"],
        ),
        (
            {name: 1 / rank for rank, name in enumerate(sorted(PROVINCES), 1)},
            ["no single province dominates", "inversely proportional", "cannot be rejected"],
        ),
    ],
)  # fmt: skip
def test_sentences_follow_the_numbers(volumes, phrases):
    text = told(analyse(volumes))
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_a_period_of_stray_rows_is_not_compared(tmp_path):
    rows = ["广东,2022-03-01", *(f"{name},2023-03-01" for name in ["广东", *PROVINCES[:5]])]
    rows += [f"{name},2024-03-01" for name in PROVINCES[:5] * 2 + ["北京"] * 2]
    (tmp_path / "posts.csv").write_text("\n".join(["省,日期", *rows]), encoding="utf-8")
    text = told(analyse_table(tmp_path / "posts.csv"))
    assert "peaked in 2024" in text
    assert "The Gini coefficient went from 0.81 in 2023 to 0.86 in 2024" in text
    assert "Guangdong and Beijing each came first" in text


def test_a_centre_that_comes_back_and_clusters_that_cancel_out_are_told(tmp_path):
    rows = [
        f"{name},{year},{40 + sign * (lat - 35) + (name == '青海'):.1f}"
        for year, sign in ((2022, -1), (2023, 2), (2024, -1))
        for name, (_, lat) in label_points("province").items()
    ]
    (tmp_path / "races.csv").write_text("\n".join(["省,年份,赛事数", *rows]), encoding="utf-8")
    text = headlines(analyse_table(tmp_path / "races.csv"))
    assert re.search(
        r"From 2022 to 2023 the centre moved about \d{3} km north; by 2024 .* 0 km", text
    )
    assert "significantly alike in 3 of 3 periods" in text


@given(st.dictionaries(st.sampled_from(PROVINCES), st.integers(0, 6), min_size=1))
def test_any_study_can_be_told_and_tabulated(volumes):
    study = analyse(volumes)
    for language, words in WORDS.items():
        text = told(study, language)
        assert text.strip()
        assert not any(hole in text for hole in ("None", " nan", "{", "—"))
        for grid in study_grids(study, words):
            assert {len(row) for row in grid.shown(50)} == {len(grid.header)}
