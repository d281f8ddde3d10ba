"""Every cell is used, or known to be a total, a code, a label or a note; or the run stops."""

from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from spacy_cgcn import InputError
from spacy_cgcn.spatial import Settings, analyse_table

QUICK = Settings(shuffles=99)


def volumes(study):
    return {name: region.volume for name, region in study.overall.regions.items() if region.volume}


READ = {
    "footnoted number": ("省,场次|湖南,30②|湖北,8", {}, {"湖南": 30, "湖北": 8}),
    "scaled numbers": ("省,播放量|湖南,2.5萬|湖北,1.5千|河南,1.2千万", {},
                       {"湖南": 25e3, "湖北": 1500, "河南": 12e6}),
    "years over kinds": ("省,2021年,,2022年,|,骑行,徒步,骑行,徒步|湖南,1,20,3,40|湖北,2,10,4,30",
                         {"value": "骑行"}, {"湖南": 4, "湖北": 6}),
    "years over quarters": ("省,2021年,,|,一季度,二季度,合计|湖南,1,2,3|湖北,2,4,6", {},
                            {"湖南": 3, "湖北": 6}),
    "row of units": ("省,场次|,(场)|湖南,3|湖北,8", {}, {"湖南": 3, "湖北": 8}),
    "years in headings": ("省,2021年场次,2022年场次,增长率|湖南,2,4,100%|湖北,4,5,25%", {},
                          {"湖南": 6, "湖北": 9}),
    "years in keywords": ("地区,日期,2022世界杯,2023亚运会|湖南,2023-01-01,2,4|湖北,2023-01-01,1,",
                          {"value": "all"}, {"湖南": 3, "湖北": 0.5}),
    "year and its halves": ("省,2022年,2022H1,2022H2|湖南,7,3,4|湖北,2,2,0", {},
                            {"湖南": 7, "湖北": 2}),
    "range of years": ("省,2020,2021,2022,2020-2022|湖南,1,2,3,6|湖北,1,1,1,3", {},
                       {"湖南": 6, "湖北": 3}),
    "subtotal of years": ("省,年,场次|湖南,2021,2|湖南,2022,7|湖南,小计,9|湖北,小计,4", {},
                          {"湖南": 9, "湖北": 4}),
    "subtotal of kinds": ("省,项目,场次|湖南,骑行,2|湖南,徒步,7|湖南,,9|湖北,骑行,1|湖北,,5", {},
                          {"湖南": 9, "湖北": 6}),
    "column of totals": ("省,骑行,徒步,合计|湖南,1,2,3|湖北,4,4,8", {}, {"湖南": 3, "湖北": 8}),
    "province and cities": ("地区,场次|湖南省,9|长沙市,5|岳麓区,2|株洲市,3|武汉市,4|宜昌市,2", {},
                            {"湖南": 9, "湖北": 6}),
    "city column": ("省份,城市,场次|湖南,长沙,5|湖南,株洲,3|湖南,全省,8|湖北,武汉,4", {},
                    {"湖南": 8, "湖北": 4}),
    "city column, any headings": ("所在省,所在地级市,场次|湖南,长沙,5|湖南,株洲,3|湖北,武汉,4", {},
                                  {"湖南": 8, "湖北": 4}),
    "the corps is not all of Xinjiang": ("省,场次|新疆,5|新疆兵团,2|湖北,4", {},
                                         {"新疆": 7, "湖北": 4}),
    "codes": ("areacode,city|17,长沙|230,株洲|5,武汉", {}, {"湖南": 2, "湖北": 1}),
    "editions": ("赛事名称,地点,年份,届次|岳麓登高,湖南,2022,9|东湖夜跑,湖北,2022,30", {},
                 {"湖南": 1, "湖北": 1}),
    "means": ("prov,year,mean,max|湖南,2021,6,9|湖南,2022,8,9|湖北,2022,10,30", {"value": "mean"},
              {"湖南": 7, "湖北": 10}),
    "attention": ("省,年,关注度|湖南,2021,6|湖南,2022,8|湖北,2022,10", {}, {"湖南": 7, "湖北": 10}),
    "a post fetched twice": ("mid,时间,属地,点赞|7,2022-05-01 8:00,湖南,1|7,2022-05-01 8:00,湖南,4|"
                             "8,2022-05-01 9:00,湖南,0", {}, {"湖南": 2}),
    "ids that Excel rounded": ("mid,属地|4.67E+15,湖南|4.67E+15,湖南", {}, {"湖南": 2}),
    "check-ins": ("微博正文,发布位置|晨跑,株洲·神农湖|夜跑,宜昌|休息,", {}, {"湖南": 1, "湖北": 1}),
    "addresses": ("地址,场次|湖南省醴陵市南京街3号,4|湖南省醴陵市青云路8号,1", {}, {"湖南": 5}),
    "a repeated row, added on request": ("省,场次|湖南,3|湖北,8|湖南,3", {"aggregate": "sum"},
                                         {"湖南": 6, "湖北": 8}),
}  # fmt: skip


@pytest.mark.parametrize(("text", "layout", "expected"), READ.values(), ids=READ)
def test_read(read, text, layout, expected):
    study = read(text, QUICK, **layout)
    assert volumes(study) == expected
    apart = sum(part.rows for part in study.left_out.values())
    assert study.source.rows_used + apart == study.source.rows


REFUSED = {
    "two kinds": ("省,2021年,,2022年,|,骑行,徒步,骑行,徒步|湖南,1,20,3,40|湖北,2,10,4,30", {},
                  "several columns hold numbers .骑行, 徒步"),
    "another quantity": ("省,人口,2021,2022|湖南,66,1,2|湖北,58,3,4", {}, "numbers .人口, value"),
    "two tables": ("省,人数|湖南,3|湖北,8|表二 观众,|省,人数|湖南,300|湖北,800", {"value": "人数"},
                   "second table seems to begin at line 4"),
    "pasted row": ("省,场次|湖南,3|湖北,8|湖南省,3", {"value": "场次"},
                   "line 4 repeats '湖南省' of line 2"),
    "sum or count": ("省,人数|湖南,3|湖北,8|湖南,5", {}, "--aggregate sum, or count"),
    "races or runners": ("赛事名称,地点,人数|岳麓登高,湖南,900|东湖夜跑,湖北,300", {},
                         "seems to be an event"),
    "sum or mean": ("省,年,得票|湖南,2021,6|湖南,2022,8|湖北,2022,10", {},
                    "sum or --aggregate mean"),
    "total of more": ("省,项目,场次|湖南,骑行,2|湖南,合计,9", {},
                      "line 3 .* is 9, but .* add up to 2"),
    "year with a quarter missing": ("省,2022Q1,2022Q2,2022年|湖南,1,2,9", {}, "is 9, but"),
    "cities exceed": ("地区,场次|湖南,2|长沙,5", {}, "湖南 on line 2 has less"),
    "rates of cities": ("市,参与率|长沙,5|株洲,2|武汉,1", {}, "--level city"),
    "dittos": ("省,年,场次|湖南,2021,2|,2022,7|湖北,2021,1|,2022,4", {},
               "line 3 has a figure but no"),
    "rough numbers": ("省,场次|湖南,约30|湖北,8以上", {}, "line 2: '约30'"),
    "a cell too many": ("省,场次|湖南,1,200|湖北,8|河南,5", {}, "line 2"),
}  # fmt: skip


@pytest.mark.parametrize(("text", "layout", "message"), REFUSED.values(), ids=REFUSED)
def test_refused(read, text, layout, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read(text, QUICK, **layout)


def test_an_export_with_an_empty_year_and_footnotes(read):
    text = "数据库：分省|指标：泳池(个)|地区,2025年,2024年,2023年|湖南省,,5,4|湖北省,,2,1"
    text += "|注：虚构。|来源：无"
    study = read(text, QUICK, encoding="gbk")
    assert (list(study.periods), study.left_out) == (["2023", "2024"], {})
    assert (study.source.values, study.source.note_lines) == (["泳池(个)"], [6, 7])


def test_a_header_of_merged_cells(tmp_path):
    book = Workbook()
    for row in (["省", "场次"], [None, 2021, 2022], ["湖南", 2, 7], ["湖北", 1, 3]):
        book.active.append(row)
    book.active.merge_cells("A1:A2")
    book.active.merge_cells("B1:C1")
    book.save(tmp_path / "table.xlsx")
    study = analyse_table(tmp_path / "table.xlsx")
    assert (volumes(study), list(study.periods)) == ({"湖南": 9, "湖北": 4}, ["2021", "2022"])


def test_an_old_workbook():
    study = analyse_table(Path(__file__).parents[1] / "io" / "fixtures" / "table.xls")
    assert (study.source.values, study.source.rows_used) == (["数量"], 2)


REGIONS, YEARS = ["湖南", "湖北", "河南", "北京", "云南"], ["2021", "2022", "2023"]
NOTES = ["注：均为虚构", "资料来源：示例年鉴", "*初步数", "湖南、湖北两省为估计值。", "单位：场"]


@st.composite
def cluttered(draw):
    """The volumes of a clean table, and its rows once people have added to it."""
    regions, years = REGIONS[: draw(st.integers(3, 5))], YEARS[: draw(st.integers(2, 3))]
    cells = {key: draw(st.integers(1, 400)) for key in product(regions, years)}
    expected = {name: sum(cells[name, year] for year in years) for name in regions}
    total = draw(st.sampled_from(["合计", "总计", "小计", "Total"]))
    if draw(st.booleans()):
        cells |= {(name, total): expected[name] for name in regions}
        years = [*years, total]
    if whole := draw(st.sampled_from([None, "全国", total, "中部地区"])):
        cells |= {(whole, year): sum(cells[name, year] for name in regions) for year in years}
        regions = [*regions, whole]
    header, *rows = draw(
        st.sampled_from(
            [
                [["省份", "年份", "场次"], *([*key, value] for key, value in cells.items())],
                [["地区", *years], *([name, *(cells[name, y] for y in years)] for name in regions)],
                [["年份", *regions], *([y, *(cells[name, y] for name in regions)] for y in years)],
            ]
        )
    )
    order = draw(st.permutations(range(len(header))))
    header, *rows = ([row[k] for k in order] for row in [header, *draw(st.permutations(rows))])
    for extra in draw(st.lists(st.sampled_from([header, *([note] for note in NOTES)]), max_size=3)):
        rows.insert(draw(st.integers(0, len(rows))), extra)
    return expected, [header, *rows]


def test_clutter_gives_the_same_volumes_or_a_refusal(tmp_path):
    path, outcomes = tmp_path / "table.csv", []

    @settings(max_examples=150)
    @given(cluttered())
    def check(case):
        expected, rows = case
        path.write_text("\n".join(",".join(map(str, row)) for row in rows), encoding="utf-8")
        try:
            study = analyse_table(path, settings=Settings(shuffles=99, periods="none"))
        except InputError:
            # Beside provinces' columns, a zone's is rightly refused, however often it is drawn.
            if "中部地区" not in rows[0]:
                outcomes.append(False)
        else:
            outcomes.append(True)
            assert volumes(study) == expected

    check()
    assert sum(outcomes) > 0.9 * len(outcomes), "refusing everything would pass too"
