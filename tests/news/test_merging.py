import pytest

from spacy_cgcn.news.competitions.listing import COLUMNS, rows
from spacy_cgcn.news.competitions.matching import Competition, Report
from spacy_cgcn.news.competitions.merging import merge


def report(name, day="2023-12-10", province=None, city=None, reprints=0):
    event = {"name": name, "other_names": [], "province": province, "city": city, "date": day}
    return Report(event | {"venue": None, "teams": [], "people": []}, day, reprints)


@pytest.mark.parametrize(
    "names",
    [
        ("2023广州马拉松赛", "广马"),
        ("2023广州马拉松赛", "“示例杯”广州马拉松"),
        ("2023年世界游泳锦标赛", "游泳世锦赛"),
        ("首届“中国杯”国际足球锦标赛", "中国杯国际足球锦标赛"),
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
        ("世界杯", "中国杯"),
        ("中超", "村超"),
        ("NBA", "CBA全明星赛"),
        ("NBA全明星赛", "CBA全明星赛"),
        ("世界杯亚洲区预选赛", "世界杯南美区预选赛"),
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


@pytest.mark.parametrize(("person", "groups"), [("林远舟", [[0, 1]]), ("蒲文清", [[0], [1]])])
def test_two_names_of_one_stop_merge_if_someone_is_at_both(person, groups):
    reports = [
        report(f"滑雪世界杯{stop}站", province="河北", city="张家口") for stop in ("崇礼", "云溪谷")
    ]
    for one, name in zip(reports, ("林远舟", person), strict=True):
        one.event["people"], one.sport = [name], "winter"
    assert merge(reports) == groups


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


@pytest.mark.parametrize(
    ("league", "placed", "expected"),
    [("中超", "辽宁", None), ("中超", "abroad", None), ("英超", "abroad", "abroad")],
)
def test_one_placed_match_places_only_a_foreign_league(league, placed, expected):
    reports = [report(league, province=province) for province in (placed, None, None)]
    (row,) = rows(reports, merge(reports))
    assert row[COLUMNS.index("province")] == expected


def test_a_second_name_keeps_women_from_men():
    reports = [report("中国男排超级联赛"), report("排超联赛")]
    reports[1].event["other_names"] = ["中国女排超级联赛"]
    assert merge(reports) == [[0], [1]]


def test_the_same_players_in_one_week_do_not_join_two_leagues():
    reports = [report(name, province="abroad") for name in ("欧冠", "西甲", "欧洲联赛")]
    for one in reports:
        one.event["people"] = ["甲一", "乙二", "丙三", "丁四", "戊五"]
    assert merge(reports) == [[0], [1], [2]]


def test_games_are_one_competition_over_their_long_run_up():
    days = ("2021-02-04", "2021-10-27", "2022-02-10")
    assert merge([report("北京冬奥会", day) for day in days]) == [[0, 1, 2]]


def test_a_row_has_the_commonest_sport_and_games_have_many():
    reports = [report(name) for name in ("CBA联赛", "CBA联赛", "CBA联赛", "杭州亚运会")]
    for one, sport in zip(reports, ("general", "basketball", "basketball", "cue"), strict=True):
        one.sport = sport
    assert [row[-1] for row in rows(reports, merge(reports))] == ["basketball", "multi"]


def test_comparisons_grow_no_faster_than_the_competitions(monkeypatch):
    compared, excludes = [], Competition.excludes
    monkeypatch.setattr(Competition, "excludes", lambda *a: compared.append(1) or excludes(*a))

    def comparisons(count):
        compared.clear()
        names = (f"第{n}届广州马拉松" for n in range(1, count + 1))
        assert len(merge([report(name, province="广东", city="广州") for name in names])) == count
        return len(compared)

    assert comparisons(600) <= 12 * comparisons(60)


def test_a_bare_world_cup_joins_that_of_its_own_sport():
    reports = [report(name) for name in ("卡塔尔世界杯", "雪车世界杯", "世界杯", "世界杯")]
    for one, sport in zip(reports, ("football", "winter", "football", "volleyball"), strict=True):
        one.sport = sport
    assert merge(reports) == [[0, 2], [1], [3]]


def test_one_article_in_many_neither_names_nor_places_a_competition():
    reports = [report("世界杯") for _ in range(20)] + [report("贵州世界杯", province="贵州")]
    (row,) = rows(reports, [list(range(21))])
    assert (row[COLUMNS.index("name")], row[COLUMNS.index("province")]) == ("世界杯", None)


@pytest.mark.parametrize(
    ("league", "days"),
    [
        ("英超", ("2022-03-01", "2022-05-22", "2022-08-06")),
        ("中超", ("2022-09-01", "2022-11-30", "2023-02-10")),
    ],
)
def test_a_league_has_a_row_for_each_season(league, days):
    assert merge([report(league, day) for day in days]) == [[0, 1], [2]]


def test_without_dates_a_short_name_joins_the_most_reported_edition():
    names = ("2016赛季中超联赛", "2017赛季中超联赛", "2017赛季中超联赛", "中超")
    assert merge([report(name, None) for name in names]) == [[1, 2, 3], [0]]


def test_two_rows_join_once_a_report_has_used_both_names():
    names = (
        "第三届青禾围棋公开赛",
        "第三届青禾围棋公开赛",
        "第三届“云子杯”业余棋王赛",
        "青禾围棋公开赛",
    )
    reports = [report(name, province="云南", city="昆明") for name in names]
    assert merge(reports) == [[0, 1, 3], [2]]
    reports[3].event["other_names"] = ["业余棋王赛"]
    assert merge([Report(one.event, one.published, 0) for one in reports]) == [[0, 1, 2, 3]]


def test_each_sport_has_its_own_world_cup_qualifiers():
    reports = [report("世预赛") for _ in range(3)]
    for one, sport in zip(reports, ("football", "basketball", "football"), strict=True):
        one.sport = sport
    assert merge(reports) == [[0, 2], [1]]


@pytest.mark.parametrize(
    ("name", "groups"), [("2023女足世界杯", [[0, 1]]), ("2023中超联赛让路世界杯", [[0], [1]])]
)
def test_a_bare_name_joins_one_that_adds_only_the_sport(name, groups):
    reports = [report(name), report("世界杯")]
    for one in reports:
        one.event["people"] = ["甲一"]
    assert merge(reports) == groups
