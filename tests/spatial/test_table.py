"""Tables as they come."""

import pytest
from openpyxl import Workbook

from spacy_cgcn import InputError
from spacy_cgcn.spatial import Layout, Settings, analyse_table


def volumes(pattern):
    """Without the regions that have 0."""
    return {name: region.volume for name, region in pattern.regions.items() if region.volume}


def by_key(patterns):
    return {key: volumes(pattern) for key, pattern in patterns.items()}


@pytest.mark.parametrize(
    "text",
    [
        "省份,年份,赛事数|广东,2023,6|浙江,2023,4|北京,2023,1|广东,2024,8|浙江,2024,2|北京,2024,1",
        "分省数据||地区;2023年;2024年|广东省;6;8|浙江省;4;2|北 京;1;1|全国;11;11|注：初步数据",
        "Year\tGuangdong\tZhejiang\tBeijing\t全国|2023\t6\t4\t1\t11|2024\t8\t2\t1\t11",
        "id,adcode,year,value|1,440000,2023,6|2,330000,2023,4|3,110000,2023,1|4,440000,2024,8|"
        "5,330000,2024,2|6,110000,2024,1",
    ],
    ids=["long", "yearbook", "regions as columns", "codes"],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_layouts_agree(read, text, encoding):
    assert by_key(read(text, encoding=encoding).periods) == {
        "2023": {"广东": 6, "浙江": 4, "北京": 1},
        "2024": {"广东": 8, "浙江": 2, "北京": 1},
    }


POSTS = (
    "time,region,reposts,likes,topic|2024-01-03 08:00,IP属地：广东,5,1,run|"
    "2024-01-03 09:00,IP属地：广东,1,0,ski|2024-02-01 10:00,IP属地：中国香港,0,2,run|"
    "不详,IP属地：广东,2,2,run|2024-02-02 10:00,IP属地：日本,9,9,run|2024-02-02 11:00,,3,3,ski"
)


def test_posts_are_counted_and_every_row_is_accounted_for(read):
    study = read(POSTS)
    assert volumes(study.overall) == {"广东": 3, "香港": 1}
    assert by_key(study.periods) == {
        "2024-01": {"广东": 2},
        "2024-02": {"香港": 1},
    }
    assert {kind: part.rows for kind, part in study.left_out.items()} == {"abroad": 1, "blank": 1}
    assert (study.source.rows, study.source.rows_used, study.source.undated_rows) == (6, 4, 1)


def test_a_few_posts_are_counted_too(read):
    study = read("time,region,reposts|2024-01-03,IP属地：广东,5|2024-01-03,IP属地：北京,0")
    assert volumes(study.overall) == {"北京": 1, "广东": 1}
    assert study.source.other_columns == {"reposts": "number"}


def test_a_table_by_year_can_have_many_gaps(read):
    study = read("省份,年份,赛事数|广东,2021,6|浙江,2022,4|北京,2023,1|广东,2024,8")
    assert volumes(study.overall) == {"广东": 14, "浙江": 4, "北京": 1}


def test_rates_are_averaged_and_half_years_make_years(read):
    study = read("省,时间,参与率|广东,2023年上半年,10%|广东,2023年下半年,14%|北京,2023H2,20%")
    assert by_key(study.periods) == {"2023": {"北京": 20, "广东": 12}}


def test_value_group_and_filters(read):
    study = read(POSTS, value="Reposts", group="topic")
    assert by_key(study.groups) == {"run": {"广东": 7}, "ski": {"广东": 1}}
    narrowed = read(POSTS, Settings(mainland=True, since="2024"), where={"topic": "RUN"})
    assert volumes(narrowed.overall) == {"广东": 1}
    apart = {kind: part.rows for kind, part in narrowed.left_out.items()}
    assert apart == {"filtered": 2, "outside_dates": 1, "abroad": 1, "not_mainland": 1}


WIDE = (
    "跑步,滑雪,area,time|10,,广东,2023-01-01|20,6,广东,2023-01-08|90,2,广东,2024-01-07|"
    "4,8,吉林,2023-01-01|6,8,吉林,2023-01-08"
)


def test_a_wide_index_gives_annual_means_and_a_missing_year_is_no_data(read):
    study = read(WIDE, value="跑步")
    assert by_key(study.periods) == {"2023": {"广东": 15, "吉林": 5}, "2024": {"广东": 90}}
    assert study.periods["2024"].regions["广东"].level == len(study.overall.levels.bounds)
    assert volumes(read(WIDE, value="跑步", aggregate="sum").overall) == {"广东": 120, "吉林": 10}


def test_value_columns_are_groups_and_only_baidus_blanks_are_zero(read):
    assert volumes(read(WIDE, value="all").groups["滑雪"])["广东"] == pytest.approx(8 / 3)
    rates = read(WIDE.replace("滑雪", "参与率"), value="参与率")
    assert volumes(rates.overall)["广东"] == 4
    assert list(read("省,赛事数|广东,3|北京,|上海,0").overall.regions) == ["广东", "上海"]


def test_a_long_export_keeps_the_sum_of_devices_and_compares_keywords(tmp_path):
    book = Workbook()
    book.active.append(["关键词", "数据源", "日期", "地区", "指数"])
    for word, base in (("跑步", 10), ("滑雪", 1)):
        for day in (1, 2):
            for place, size in (("全国", 9), ("广东", 2), ("浙江", 1)):
                for device, parts in (("All", 3), ("PC", 1), ("Mobile", 2)):
                    index = base * day * size * parts
                    book.active.append([word, device, f"2020-01-0{day}", place, str(index)])
    book.save(tmp_path / "index.xlsx")
    groups = by_key(analyse_table(tmp_path / "index.xlsx").groups)
    assert groups == {"跑步": {"广东": 90, "浙江": 45}, "滑雪": {"广东": 9, "浙江": 4.5}}
    on_pc = analyse_table(tmp_path / "index.xlsx", layout=Layout(where={"数据源": "pc"}))
    assert volumes(on_pc.groups["跑步"]) == {"广东": 30, "浙江": 15}


def test_the_level_chooses_between_province_and_city_columns(read):
    text = "省份,城市,年,月|吉林,吉林,2024,1|吉林,长春,2024,2|北京,北京,2024,2|浙江,,2024,2"
    assert volumes(read(text).overall) == {"吉林": 2, "北京": 1, "浙江": 1}
    cities = read(text, Settings(level="city"))
    assert volumes(cities.overall) == {"北京": 1, "长春": 1, "吉林市": 1}
    assert (list(cities.periods), cities.left_out["no_city"].rows) == (["2024-01", "2024-02"], 1)


@pytest.mark.parametrize(
    ("text", "level", "layout", "regions"),
    [
        ("省|广东|广东|北京", "province", {}, 31),
        ("省|广东|广东|香港", "province", {}, 34),
        ("市|广州|广州|北京", "city", {}, 372),
        ("市|杭州|杭州|宁波", "city", {}, 11),
        ("省|广东|浙江|北京", "province", {"where": {"省": ["广东", "北京"]}}, 2),
        ("省,赛事数|广东,2|北京,1", "province", {}, 2),
    ],
)
def test_a_region_without_events_has_zero_and_one_without_a_figure_no_data(
    read, text, level, layout, regions
):
    assert read(text, Settings(level=level), **layout).overall.n == regions


def test_a_races_name_gives_its_city_within_its_province(read):
    text = "省份,赛事名称|浙江,2025杭州夜跑|浙江,桐庐山地赛|江苏,黄山杯越野赛|吉林,朝阳区迎春跑"
    study = read(text, Settings(level="city"))
    assert volumes(study.overall) == {"杭州": 2, "长春": 1}
    assert study.left_out["no_city"].names == {"江苏": 1}


def test_each_group_is_measured_in_each_period_on_its_own_levels(read):
    study = read(POSTS, value="likes", group="topic")
    assert by_key(study.group_periods["run"]) == {"2024-01": {"广东": 1}, "2024-02": {"香港": 2}}
    assert study.group_periods["run"]["2024-01"].levels.bounds == study.groups["run"].levels.bounds
    assert study.group_periods["ski"]["2024-02"].total == 0


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        (WIDE, {}, r"several columns hold numbers \(跑步, 滑雪\)"),
        ("from,to|广东,北京|上海,浙江", {}, r"hold places \(from, to\); choose one with --region"),
        ("省,start,end|广东,2024-01-01,2024-02-01", {}, r"hold dates \(start, end\)"),
        ("a,b|x,1|y,2", {}, "no column of Chinese place names among: a, b"),
        ("省,n|广东,1", {"value": "m"}, "no column 'm'; choose among: 省, n"),
        ("省,n|广东,1||北京,-2", {}, "line 4: '-2' under 'n'"),
        ("省,n|广东,1|北京,很多", {}, "line 3: '很多' under 'n'"),
        ("省,n|广东,1.324|北京,870", {}, "line 2: the point in '1.324'"),
        ("省,n|广东,1", {"time": "n"}, "no dates under 'n'"),
        ("省,类|广东,甲", {"where": {"类": "乙"}}, "no row has '乙' under '类'; choose among: 甲"),
        ("省,类|广东,甲", {"aggregate": "mean"}, "no column holds numbers"),
        ("省,n|全国,1", {"region": "省"}, "no row names a province .1 national"),
        ("省,n", {}, "no rows"),
        ("广东,10|北京,5|上海,3", {}, "the row with '广东' looks like data; add a header"),
        ("端,省,指数|PC,广东,1|Mobile,广东,2", {}, "mix devices under '端'"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, text, layout, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        read(text, **layout)


def test_periods_need_dates(read):
    with pytest.raises(InputError, match="--time"):
        read("省,n|广东,1", Settings(periods="year"))
