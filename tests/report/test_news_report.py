import argparse
import json
import re
import shutil
from pathlib import Path

import pytest

from spacy_cgcn import InputError
from spacy_cgcn.chinese.dates import read_date
from spacy_cgcn.cli.report_options import add_report_arguments, report_options
from spacy_cgcn.io.tables import read_table
from spacy_cgcn.report import write_news_report
from spacy_cgcn.report.crawl import competitions
from spacy_cgcn.report.crawl.charts import _bin
from spacy_cgcn.report.crawl.digest import read_digest
from spacy_cgcn.report.wording import Wording
from spacy_cgcn.spatial import Settings


def table(folder, name):
    return [cells for _, cells in read_table(folder / "tables" / f"{name}.csv").rows]


def test_volume_is_articles_with_their_reprints(tmp_path, article, write_crawl):
    articles = [
        article("甲", event_id=1, reprints=2, url="https://www.a.example/1"),
        article("乙", event_id=1, host="北京", url="https://b.example/2", published="2025-03-04"),
        article("丙", event_id=2, host="山东", url="https://b.example/3"),
        article("丁", event_id=3, url="https://b.example/4", published=None),
        article("戊"),
        article("己", kept=False),
        *[article("甲", kept=False, duplicate_of="a")] * 2,
    ]
    hosts = [("广马", "广东", "广州"), ("联赛", "", ""), ("温网", "abroad", "")]
    write_news_report(write_crawl(tmp_path, articles, hosts), language="en", maps=False)
    result = json.loads((tmp_path / "spatial.json").read_text("utf-8"))
    assert [r["volume"] for r in result["overall"]["regions"].values()] == [4, 1, *[0] * 29]
    assert list(result["overall"]["regions"])[:2] == ["广东", "山东"]
    assert {n: p["total"] for n, p in result["groups"].items()} == {"a.example": 3, "b.example": 2}
    assert result["left_out"]["abroad"]["rows"] == 1
    assert [int(count) for _, count in table(tmp_path, "funnel")] == [1, 8, 2, 6, 5, 4, 3]
    assert table(tmp_path, "competitions") == [["广马", "4"], ["联赛", "1"], ["温网", "1"]]
    assert [row[1:] for row in table(tmp_path, "timeline")] == [["3", "2"], ["0", "0"], ["1", "0"]]


def test_competitions_can_be_the_groups(tmp_path, article, write_crawl):
    parser = argparse.ArgumentParser()
    add_report_arguments(parser)
    options = report_options(parser.parse_args(["--group", "competition", "--no-maps"]))
    articles = [article("甲", event_id=1, reprints=2), article("乙", event_id=2, host="山东")]
    hosts = [("广马", "广东", "广州"), ("联赛", "", "")]
    write_news_report(write_crawl(tmp_path, articles, hosts), **options)
    assert [row[:2] for row in table(tmp_path, "groups")] == [["广马", "广东"], ["联赛", "山东"]]


def test_sports_are_counted_and_can_be_the_groups(tmp_path, article, write_crawl):
    sports = ["tennis", "tennis", "golf", None]
    articles = [article("甲", event_id=1, sport=sport) for sport in sports]
    folder = write_crawl(tmp_path, articles, [("省运会", "广东", "")])
    write_news_report(folder, language="en", maps=False, group="sport")
    assert table(folder, "sports") == [["tennis", "2"], ["golf", "1"]]
    assert {row[0] for row in table(folder, "groups")} == {"tennis", "golf", "(no sport)"}


def test_people_and_teams_count_every_article_that_names_them(tmp_path, article, write_crawl):
    names = [("林远舟", "SPER"), ("林远舟", "SPER"), ("青岚队", "STeam")]
    articles = [article("林远舟加盟青岚队", marked=names, event_id=k) for k in (1, None, None)]
    articles[2]["ents"][2] |= {"text": "青岚", "name": "青岚队"}
    digest = read_digest(write_crawl(tmp_path, articles, [("联赛", "", "")]))
    assert (digest.people, digest.teams) == ({"林远舟": 3}, {"青岚队": 3})


def test_rates_and_flows_to_where_articles_are_filed(tmp_path, article, write_crawl):
    articles = [
        article("甲", "示例社广州3月2日电 比赛结束。", event_id=1, reprints=2),
        article("乙", "比赛结束。（长沙晚报）", event_id=1, marked=[("长沙晚报", "SM")]),
        article("丙", event_id=2),
    ]
    (sizes := tmp_path / "sizes.csv").write_text("省,人口\n广东,8\n海南,1\n", encoding="utf-8")
    folder = write_crawl(tmp_path / "out", articles, [("广马", "广东", ""), ("环岛赛", "海南", "")])
    page = write_news_report(folder, maps=False, settings=Settings(per=sizes))
    assert [row[:3] for row in table(folder, "rates")] == [
        ["海南", "1", "1.0"],
        ["广东", "2", "0.5"],
    ]
    assert [row[1:3] for row in table(folder, "flows")] == [["广东", "3.0"], ["湖南", "1.0"]]
    assert "75.0% 发自举办地" in page.read_text("utf-8")


def test_a_folder_of_release_0_1_opens(tmp_path):
    """Written by `cgcn news --no-report` of that release, from four of assets/samples/news."""
    shutil.copytree(Path(__file__).parent / "fixtures" / "news_0_1", tmp_path, dirs_exist_ok=True)
    page = write_news_report(tmp_path, maps=False).read_text("utf-8")
    assert [row[:3:2] for row in table(tmp_path, "regions")[:2]] == [
        ["广东", "2.0"],
        ["浙江", "1.0"],
    ]
    assert [int(count) for _, count in table(tmp_path, "funnel")] == [0, 4, 1, 3, 2, 2, 2]
    assert table(tmp_path, "people")
    assert "广州马拉松" in page


@pytest.mark.parametrize("case", ["no articles", "no events", "no places", "one place"])
def test_few_or_no_events(tmp_path, article, write_crawl, case):
    articles, hosts, sentence = {
        "no articles": ([], [], "No article was kept"),
        "no events": ([article("甲\ud83d", published=None)], [], "No volume falls"),
        "no places": ([article("甲", event_id=1)], [("联赛", "", "")], "1 without a place"),
        "one place": ([article("甲", event_id=1)], [("广马", "广东", "")], "falls in Guangdong"),
    }[case]
    page = write_news_report(write_crawl(tmp_path, articles, hosts), language="en").read_text(
        "utf-8"
    )
    assert sentence in page
    assert not re.search(r"\b(nan|None)\b", page)


def test_a_large_crawl_is_cut_to_the_budget(tmp_path, article, write_crawl, monkeypatch):
    monkeypatch.setattr(competitions, "MAX_ARTICLES", 4)
    monkeypatch.setattr(competitions, "MAX_CHARACTERS", 310)
    long = [article("长", "赛" * 500 + "冠军", event_id=1, marked=[("冠军", "SN")])] * 9
    folder = write_crawl(
        tmp_path, [*long, article("短", "文" * 8, event_id=2)], [("甲", "", "")] * 2
    )
    data = competitions.event_data(folder, read_digest(folder), Wording("en", "province"))
    shown = [
        [(len(a["text"]), a["cut"], a["spans"]) for a in e["articles"]] for e in data["events"]
    ]
    assert shown == [[(100, True, [])] * 3, [(10, False, [])]]
    assert data["events"][0]["counts"] == [9, 0]
    assert "holds 4 articles" in data["note"]


@pytest.mark.parametrize(
    ("last", "step", "columns"),
    [("2023-01-31", "day", 30), ("2023-12-31", "week", 52), ("2027-12-31", "month", 60)],
)
def test_the_timelines_step_follows_the_span(last, step, columns):
    found, bins, every_bin = _bin([read_date(day).first for day in ("2023-01-02", last)])
    assert (found, len(every_bin), bins) == (step, columns, [every_bin[0], every_bin[-1]])


@pytest.mark.parametrize("line", ["{", "[]", '{"kept": true}'])
def test_a_damaged_line_is_named(tmp_path, article, write_crawl, line):
    with (write_crawl(tmp_path, [article("甲")]) / "articles.jsonl").open("a") as file:
        file.write(line)
    with pytest.raises(InputError, match="articles.jsonl, line 2"):
        write_news_report(tmp_path)
