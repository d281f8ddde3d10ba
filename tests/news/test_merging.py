import pytest

from spacy_cgcn.news.events.merging import COLUMNS, Report, merge, rows


def report(name, day="2023-12-10", province=None, city=None, reprints=0):
    event = {"name": name, "other_names": [], "province": province, "city": city, "date": day}
    return Report(event | {"venue": None, "teams": [], "people": []}, day, reprints)


@pytest.mark.parametrize(
    "names",
    [
        ("2023广州马拉松赛", "广马"),
        ("2023广州马拉松赛", "“示例杯”广州马拉松"),
        ("2023年世界游泳锦标赛", "游泳世锦赛"),
        ("杭州第19届亚洲运动会", "杭州亚运会"),
        ("2023-2024赛季中国男子篮球职业联赛", "CBA联赛"),
    ],
)
def test_spellings_merge(names):
    assert merge([report(name) for name in names]) == [[0, 1]]


@pytest.mark.parametrize(
    "names",
    [
        ("2023广州马拉松赛", "2024广州马拉松赛"),
        ("2023广州马拉松赛", "2023深圳马拉松赛"),
        ("第五届万宁冲浪公开赛", "第六届万宁冲浪公开赛"),
        ("杭州亚运会", "杭州亚残运会"),
        ("全国游泳锦标赛", "全国跳水锦标赛"),
        ("短道速滑世界杯北京站", "短道速滑世界杯首尔站"),
        ("中国羽毛球大师赛", "日本羽毛球大师赛"),
        ("CBA联赛", "WCBA联赛"),
    ],
)
def test_different_competitions_stay_apart(names):
    assert merge([report(name) for name in names]) == [[0], [1]]


def test_a_short_form_joins_the_edition_of_its_time():
    reports = [report("2023广州马拉松赛"), report("2024广州马拉松赛", "2024-12-08")]
    reports += [report("广马", "2024-12-07"), report("广马", "2023-12-11")]
    assert merge(reports) == [[0, 3], [1, 2]]


def test_a_vague_second_name_joins_nothing():
    reports = [report(name, province="abroad") for name in ("橄榄球世界杯", "卡塔尔世界杯")]
    for one in reports:
        one.event["other_names"] = ["世界杯"]
    assert merge(reports) == [[0], [1]]


def test_a_sponsor_does_not_split_one_week_in_one_city():
    names = ("2023中国羽毛球大师赛", "2023示例·中国羽毛球大师赛")
    assert merge([report(name, province="广东", city="深圳") for name in names]) == [[0, 1]]


def test_the_row():
    reports = [
        report("广马", "2023-12-09"),
        report("2023广州马拉松赛", "2023-12-10", "广东", "广州", 3),
    ]
    (row,) = (dict(zip(COLUMNS, row, strict=True)) for row in rows(reports, merge(reports)))
    expected = {"name": "2023广州马拉松赛", "other_names": "广马", "city": "广州", "articles": 2}
    expected |= {"first_date": "2023-12-09", "last_date": "2023-12-10", "reprints": 3}
    assert expected.items() <= row.items()


def test_a_league_has_no_one_host():
    reports = [report("CBA联赛", province=province) for province in ("广东", "山东", "辽宁")]
    (row,) = rows(reports, merge(reports))
    assert row[COLUMNS.index("province")] is None


def test_one_placed_match_does_not_place_its_league():
    reports = [report("中超", province=province) for province in ("辽宁", None, None)]
    (row,) = rows(reports, merge(reports))
    assert row[COLUMNS.index("province")] is None


def test_a_second_name_keeps_women_from_men():
    reports = [report("中国男排超级联赛"), report("排超联赛")]
    reports[1].event["other_names"] = ["中国女排超级联赛"]
    assert merge(reports) == [[0], [1]]
