import json
import re
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from PIL import Image

from spacy_cgcn.cli import main
from spacy_cgcn.io.tables import read_table
from spacy_cgcn.report import drawing, writing

SAMPLES = Path(__file__).parents[2] / "assets" / "samples" / "spatial"


def spatial(table, folder, *flags):
    return main(["spatial", str(table), "-o", str(folder), *flags])


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture(scope="module", autouse=True)
def small_pngs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drawing, "_DOTS_PER_INCH", 60)
        yield


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    assert spatial(SAMPLES / "search_index.csv", folder, "--value", "all") == 0
    return folder


@pytest.fixture
def small_table(tmp_path):
    path = tmp_path / "small.csv"
    path.write_text("城市,数量\n深圳,5\n东莞,2\n", encoding="utf-8")
    return path


def test_every_figure_and_table_of_the_page_is_saved(report):
    page = (report / "report.html").read_text("utf-8")
    figures, tables = (
        re.findall(f'<figure id="{kind}-(\\w+)"', page) for kind in ("figure", "table")
    )
    assert {"map", "period_maps", "hot_spots", "rank_size", "pyramid", "level_curves"} <= set(
        figures
    )
    assert {"concentration", "rank_size", "levels", "regions", "groups"} <= set(tables)
    for name in figures:
        assert Image.open(report / "figures" / f"{name}.png").width > 250
        drawn = ElementTree.parse(report / "figures" / f"{name}.svg")
        assert drawn.find(".//{*}path") is not None
        assert drawn.find(".//{*}text") is None, "text would need a font where it is opened"
    assert all((report / "tables" / f"{name}.csv").is_file() for name in tables)
    assert not re.search(r'(src|href)="(?!#|data:)', page)


def test_json_and_csv_hold_the_same_unrounded_numbers(report):
    result = json.loads((report / "spatial.json").read_text("utf-8"))
    assert (list(result["periods"]), list(result["groups"])) == (
        ["2024", "2025"],
        ["马拉松", "滑雪"],
    )
    table = read_table(report / "tables" / "rank_size.csv")
    slopes = [float(cells[table.find("q")]) for _, cells in table.rows]
    assert slopes == [p["rank_size"]["q"] for p in [result["overall"], *result["periods"].values()]]


def test_headings_are_saved_as_they_are(report):
    assert "E2,E4,E11," in (report / "tables" / "concentration.csv").read_text("utf-8")


def test_figures_use_a_packaged_font_that_has_chinese_and_leave_no_settings_behind():
    before = dict(matplotlib.rcParams)
    with drawing.house_style():
        path = font_manager.findfont(font_manager.FontProperties(), fallback_to_default=False)
    assert "pylopdf_fonts_zh_cn" in str(path)
    assert all(FT2Font(path).get_char_index(ord(character)) for character in "广东儋濮齊")
    assert dict(matplotlib.rcParams) == before


def test_rates_factors_and_flows_each_get_a_sentence_a_figure_and_a_table(tmp_path):
    flags = ["--per", SAMPLES / "population.csv", "--factors", SAMPLES / "factors.csv"]
    flags += ["--origin", "举办地", "--language", "en"]
    assert spatial(SAMPLES / "runners.csv", tmp_path, *map(str, flags)) == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    figures = "rates raw_map zones theil centre_path factors interactions flow_map decay"
    tables = "rates zones inequality factors interactions flows flow_summary"
    wanted = [f'id="figure-{name}"' for name in figures.split()]
    wanted += [f'id="table-{name}"' for name in tables.split()]
    wanted += ["highest rate", "not cause", "falls with distance", "within the zones"]
    assert [text for text in wanted if text not in page] == []


def test_city_level_in_english(small_table, tmp_path, capsys):
    assert spatial(small_table, tmp_path, "--level", "city", "--language", "en") == 0
    assert "2 at city level, from 城市" in capsys.readouterr().out
    assert "深圳 leads with 71.4%" in (tmp_path / "report.html").read_text("utf-8")


def test_without_maps_and_with_names_that_stay_text(tmp_path):
    table = tmp_path / "<i>.csv"
    table.write_text('name,n\n"=1+1",5\n<b>--$x\x01</b>,2\n', encoding="utf-8")
    assert spatial(table, tmp_path, "--level", "custom") == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    assert not any(mark in page for mark in ("<b>--", "<i>.csv", 'id="maps"'))
    assert "'=1+1" in (tmp_path / "tables" / "regions.csv").read_text("utf-8")
    ElementTree.parse(tmp_path / "figures" / "strength.svg")


def test_a_run_is_repeatable_and_a_failed_one_changes_nothing(small_table, tmp_path, monkeypatch):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures" / "mine.txt").write_text("keep")
    assert spatial(small_table, tmp_path, "--no-maps") == 0
    before = contents(tmp_path)
    assert {Path("figures/mine.txt"), Path("small.csv")} < before.keys()
    assert Path("figures/map.svg") not in before
    assert spatial(small_table, tmp_path, "--no-maps") == 0

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(writing, "render", interrupt)
    assert spatial(small_table, tmp_path, "--no-maps", "--language", "en") == 130
    assert contents(tmp_path) == before


def test_a_run_removes_the_last_runs_other_files_and_only_those(small_table, tmp_path):
    out = tmp_path / "out"
    assert spatial(small_table, out, "--no-maps", "--where", "城市=深圳") == 0
    assert (out / "tables" / "left_out.csv").exists()
    (out / "figures" / "map.png").write_text("mine")
    assert spatial(small_table, out, "--no-maps") == 0
    assert not (out / "tables" / "left_out.csv").exists()
    assert (out / "figures" / "map.png").read_text() == "mine"


def test_a_run_that_places_under_half_says_so_first(tmp_path, capsys):
    (tmp_path / "table.csv").write_text("地点\n深圳\n广东\n浙江\n全国\n", encoding="utf-8")
    flags = ["--no-maps", "--language", "en", "--level", "city"]
    assert spatial(tmp_path / "table.csv", tmp_path, *flags) == 0
    assert capsys.readouterr().out.startswith("warning  only 1 of 3 rows")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.index("Only 1 of 3 rows") < page.index("falls in 深圳")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--value", "人数"], "no column '人数'"),
        (["--where", "城市"], "COLUMN=TEXT"),
        (["--periods", "weekly"], "year, quarter, month"),
        (["--per", "missing.csv"], "missing.csv"),
        (["--classes", "50"], "from 2 to 9"),
        (["--boundaries", "missing.geojson"], "no such file"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(small_table, tmp_path, capsys, flags, message):
    assert spatial(small_table, tmp_path / "out", *flags) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


def test_the_table_is_never_overwritten(small_table, tmp_path):
    (tmp_path / "tables").mkdir()
    table = small_table.rename(tmp_path / "tables" / "regions.csv")
    before = contents(tmp_path)
    assert (spatial(table, tmp_path), spatial(table, table)) == (1, 1)
    assert contents(tmp_path) == before
