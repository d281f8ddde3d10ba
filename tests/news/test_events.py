"""Entities are marked in the text, so no tagger's answer matters."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cgcn.news import find_event

LABELS = {"C": "SCOM", "L": "SLOC", "T": "STeam", "P": "SPER", "V": "SLevel", "N": "SN"}


def event_of(marked, published="2025-12-10T09:00:00"):  # a Wednesday
    text, ents = "", []
    for label, name, plain in re.findall(r"\[(\w) ([^\]]+)\]|([^\[]+)", marked):
        if label:
            ents.append({"start": len(text), "end": len(text + name), "label": LABELS[label]})
        text += name or plain
    return find_event(text, ents, title=text.partition("\n")[0], published=published)


def test_a_whole_record():
    assert event_of(
        "[P 岳松霖][C 广马]夺冠\n示例社北京12月7日电 "
        "2025[C 广州马拉松赛]7日在[L 天河体育中心]起跑。"
        "[V 决赛]中，来自[L 云南]的[T 高原队]选手[P 岳松霖]获得[N 冠军]。"
    ) == {
        "name": "2025广州马拉松赛",
        "other_names": ["广马"],
        "province": "广东",
        "city": "广州",
        "date": "2025-12-07",
        "venue": "天河体育中心",
        "stage": "决赛",
        "teams": ["高原队"],
        "people": ["岳松霖"],
        "results": ["冠军"],
        "media": [],
    }


@pytest.mark.parametrize(
    ("when", "published", "expected"),
    [
        ("昨晚", "2025-01-01", "2024-12-31"),
        ("31日", "2025-01-01", "2024-12-31"),
        ("12月30日", "2025-01-01", "2024-12-30"),
        ("将于1月3日", "2025-12-10", "2026-01-03"),
        ("将于本周六", "2025-12-10", "2025-12-13"),
        ("上周日", "2025-12-10", "2025-12-07"),
        ("十二月八日", "2025-12-10", "2025-12-08"),
        ("2025年3月2日", None, "2025-03-02"),
        ("昨晚", None, None),
        ("前日", "2025-12-10", "2025-12-08"),
        ("大前天", "2025-12-10", "2025-12-07"),
        ("将于下下周六", "2025-12-10", "2025-12-27"),
        ("将于后年4月2日", "2025-12-10", "2027-04-02"),
        ("将于6月的第三个周六", "2025-04-10", "2025-06-21"),
        ("于农历九月九日", "2025-10-30", None),
        ("8号", "2025-12-10", "2025-12-08"),
    ],
)
def test_dates(when, published, expected):
    marked = f"[C 全国击剑锦标赛]开赛\n[C 全国击剑锦标赛]{when}在[L 南京]举行。"
    assert event_of(marked, published)["date"] == expected


@pytest.mark.parametrize(
    ("body", "province", "city"),
    [
        ("示例社北京12月9日电 [C 全国击剑锦标赛]9日在[L 南京]开赛。", "江苏", "南京"),
        ("示例社北京12月9日电 [C 全国击剑锦标赛]9日开赛，来自[L 青岛]的选手夺冠。", None, None),
        ("[C 全国击剑锦标赛]9日在[L 韩国首尔]开赛，[L 山东]选手夺冠。", "abroad", None),
        ("[C 全国击剑锦标赛]9日在[L 南京奥体中心]开赛。", "江苏", "南京"),
        ("[C 全国击剑锦标赛]崇礼站9日开赛。", "河北", "张家口"),
        ("[C 全国击剑锦标赛]9日在[L 大运河南端]开赛。", None, None),
        ("[C 全国击剑锦标赛]9日开赛，主场作战的[T 天津队]获胜。", "天津", "天津"),
        ("在[L 瑞士]举行的执委会上，[C 全国击剑锦标赛]落户[L 宁波]。", "浙江", "宁波"),
        ("继去年在[L 西安]举行后，[C 全国击剑锦标赛]9日来到[L 南京]。", "江苏", "南京"),
        ("[C 全国击剑锦标赛]9日在京开赛。", "北京", "北京"),
        ("[C 全国击剑锦标赛]9日在[L 鼓楼区]开赛。", None, None),
        ("[C 全国击剑锦标赛]9日在[L 东方体育中心]开赛。", None, None),
        ("[C 全国击剑锦标赛]9日在[L 朝阳区]开赛。", None, None),
        ("[C 全国击剑锦标赛]9日在[L 黑龙江省肇东市朝阳街]开赛。", "黑龙江", "绥化"),
        ("[C 全国击剑锦标赛]9日在[L 南京西路]开赛。", None, None),
        ("[C 全国击剑锦标赛]9日在[L 南京]西路开赛。", None, None),
        (
            "[C 全国击剑锦标赛]9日在[L 西安]开赛。他曾在[L 杭州]举行的[C 亚运会]上夺冠。",
            "陕西",
            "西安",
        ),
    ],
)
def test_hosts(body, province, city):
    event = event_of(f"[C 全国击剑锦标赛]开赛\n{body}")
    assert (event["province"], event["city"]) == (province, city)


@pytest.mark.parametrize(
    "marked",
    [
        "老将宣布退役\n[P 蒲远舟]今天宣布退役，结束了十八年的运动生涯。",
        "[C 奥运]冠军走进校园\n[C 奥运]冠军[P 蒲远舟]今天来到一所小学，和孩子们一起做操。",
        "体育产业论坛举行\n与会者认为，[C 中超]、[C 中甲]的收入还有很大的增长空间。",
    ],
)
def test_a_competition_in_the_background_is_no_event(marked):
    assert event_of(marked) is None


def test_the_one_that_is_played_wins_over_the_one_remembered():
    event = event_of(
        "[C 冬奥]冠军再度夺金\n曾在[C 北京冬奥会]夺冠的[P 朴雪晴]，"
        "昨日在[C 速度滑冰世界杯奥斯陆站]决赛中夺冠。"
        "她此前在[C 速度滑冰世界杯北京站]获得亚军。"
    )
    assert (event["name"], event["other_names"]) == ("速度滑冰世界杯奥斯陆站", [])
    assert event["province"] == "abroad"


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("2025年第九届[C 云溪越野赛]", "2025年第九届云溪越野赛"),
        ("[C 全国飞盘系列赛][V 总决赛]", "全国飞盘系列赛总决赛"),
        ("[C 全国飞盘联赛][V 常规赛]", "全国飞盘联赛"),
        ("[C 亚洲杯]外围赛", "亚洲杯外围赛"),
    ],
)
def test_a_name_takes_in_what_the_tagger_keeps_apart(marked, name):
    assert event_of(f"选手齐聚南京参赛\n{marked}9日在[L 南京]开赛。")["name"] == name


def test_an_untagged_name_that_takes_place_is_the_event():
    event = event_of(
        "居民齐上阵\n12月9日，2025年青禾镇第三届拔河比赛在[L 南京]举行，"
        "12支队伍参赛，最终东村获得[N 冠军]。"
    )
    assert (event["name"], event["city"]) == ("2025年青禾镇第三届拔河比赛", "南京")


@pytest.mark.parametrize(
    ("published", "body", "expected"),
    [
        (
            "2025-12-10T07:00:00",
            "今晚，[C 全国冰壶锦标赛]在[L 西宁]落幕，东道主夺冠。",
            "2025-12-09",
        ),
        (
            "2025-12-10T22:00:00",
            "今晚，[C 全国冰壶锦标赛]在[L 西宁]落幕，东道主夺冠。",
            "2025-12-10",
        ),
        ("2025-12-10T07:00:00", "今晚，[C 全国冰壶锦标赛]将在[L 西宁]开幕。", "2025-12-10"),
    ],
)
def test_tonight_in_a_morning_paper_is_the_night_before(published, body, expected):
    assert event_of(f"冰壶消息\n{body}", published)["date"] == expected


def test_an_opening_quotation_does_not_hide_the_news():
    quotation = "“我们是头一回到这里来，心里很是激动。这一路上见到的人都特别热情。”"
    event = event_of(f"远客赴赛\n{quotation}9日，[C 全国击剑锦标赛]在[L 南京]开赛。")
    assert (event["city"], event["date"]) == ("南京", "2025-12-09")


def test_a_name_that_the_tagger_missed_is_taken_from_the_headline():
    event = event_of("全国少儿跳绳大赛在[L 长沙]举行\n全国少儿跳绳大赛9日在[L 长沙]举行。")
    assert (event["name"], event["city"]) == ("全国少儿跳绳大赛", "长沙")


def test_the_year_in_a_name_is_not_the_year_of_writing():
    marked = "[C 世界杯]抽签\n示例网北京3月2日电 [C 2030年世界杯]3月2日在[L 南京]举行抽签。"
    assert (event_of(marked, None) or {}).get("date") is None


@pytest.mark.parametrize(
    ("headline", "name"),
    [
        ("[C 冬奥会]短道速滑：[P 朴雪晴]夺得[N 金牌]", "冬奥会"),
        ("[C 英超]-[P 甲乙丙]破门 [T 曼联][N 2-1]逆转[T 狼队]", "英超"),
        ("[C 奥运]冠军[P 蒲远舟]晒新居", None),
    ],
)
def test_a_headline_alone(headline, name):
    assert (event_of(headline) or {}).get("name") == name


@pytest.mark.parametrize(
    ("main", "other"), [("世界杯", "中国杯"), ("贵州村超", "中超"), ("CBA全明星赛", "NBA")]
)
def test_a_like_name_in_the_same_article_is_no_other_spelling(main, other):
    event = event_of(f"[C {main}]开赛\n[C {main}]9日开赛，首轮比赛结束。有人拿它比作[C {other}]。")
    assert (event["name"], event["other_names"]) == (main, [])


PIECES = (
    "[C 世界杯] [C 广马] [C 2025] [C “杯] [L 朝阳] [T 队] [V 决赛] 2月30日 0月0日 昨晚 周六 在 举行"
)


@given(st.lists(st.sampled_from([*re.findall(r"\[.*?\]|\S+", PIECES), *"\n。，( 站暨电"])))
def test_any_text_gives_a_record_or_none(pieces):
    event = event_of("".join(pieces))
    assert event is None or event["name"].strip()


@pytest.mark.parametrize(
    "name",
    [
        "第三届云溪县毽球邀请赛",
        "[C “云溪杯”]职工木球大赛",
        "2025年“青山绿水”[L 云溪]冬季赛马大会",
    ],
)
def test_a_name_that_is_not_tagged_whole_is_found_in_its_clause(name):
    event = event_of(
        f"百余名选手同场竞技\n由县体育局主办的{name}9日在[L 西宁]举行，共有百人参加比赛。"
    )
    assert event["name"] == re.sub(r"\[. |\]", "", name)


def test_the_name_of_games_leaves_out_one_of_their_sports():
    event = event_of(
        "射箭决出首金\n9日，[C 第九届云溪省运动会]射箭比赛在[L 西宁]开赛，决出首枚金牌。"
    )
    assert event["name"] == "第九届云溪省运动会"


def test_many_quotations_in_one_clause_are_no_name():
    assert event_of("标题\n" + ("“”" * 21 + "，大赛") * 50) is None


def test_a_team_that_leads_the_table_is_no_run():
    assert event_of("[C 英超]-[T 青岚城][N 1-0][T 赤焰联]继续领跑![P 岳松霖]破门")["name"] == "英超"
