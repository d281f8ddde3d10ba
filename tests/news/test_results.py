import csv
import json
from datetime import date

import pytest

from spacy_cgcn.news import process_news
from spacy_cgcn.news.results import ledger

CUP = "2025年全国篮球锦标赛"
ARTICLES = [
    (
        "2025-06-08",
        f"{CUP}落幕",
        f"6月8日，{CUP}在南昌落幕。决赛中，江西队以88比80战胜湖南队，夺得冠军。"
        "在2019年男篮世界杯上，西班牙队战胜阿根廷队。",
    ),
    (
        "2025-06-09",
        f"{CUP}湖南队憾失桂冠",
        f"昨晚，{CUP}决赛在南昌举行，湖南队80-88不敌江西队。赛后，教练说年轻球员仍需磨炼。",
    ),
    (
        "2025-06-02",
        f"{CUP}开赛",
        f"6月2日，{CUP}在南昌开赛，小组赛首轮江西队以70比65击败湖南队，现场观众超过五千人。",
    ),
    (
        "2025-06-05",
        f"{CUP}四强产生",
        f"6月5日，{CUP}在南昌决出四强。江西队凭借70比65战胜湖南队，排在小组前列，士气正旺。",
    ),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    lines = (json.dumps(dict(zip(("date", "title", "body"), a, strict=True))) for a in ARTICLES)
    (folder / "crawl.jsonl").write_text("\n".join(lines))
    process_news(folder / "crawl.jsonl", folder / "out", report=False)
    return folder / "out"


@pytest.fixture(scope="module")
def rows(folder):
    with (folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        return [{name: cell.strip() for name, cell in row.items()} for row in csv.DictReader(file)]


def test_each_match_stands_once_with_the_winners_score_first(rows):
    fields = ("competition", "date", "loser", "score", "articles")
    wins = [tuple(map(row.get, fields)) for row in rows if row["winner"] == "江西队(篮球)"]
    assert wins == [
        (CUP, "2025-06-02", "湖南队(篮球)", "70-65", "2"),
        (CUP, "2025-06-08", "湖南队(篮球)", "88-80", "2"),
    ]


def test_background_does_not_belong_to_the_articles_competition(rows):
    (row,) = (row for row in rows if row["winner"].startswith("西班牙"))
    assert (row["event_id"], row["competition"], row["date"]) == ("", "2019年男篮世界杯", "")


def test_an_articles_result_points_to_its_sentence_and_its_row(folder, rows):
    article = json.loads((folder / "articles.jsonl").read_bytes().splitlines()[1])
    (result,) = (result for result in article["results"] if result.get("score"))
    assert (result["winner"], result["score"]) == (["江西队"], "80-88")
    assert article["text"][result["start"] : result["end"]].startswith("昨晚")
    assert article["source"] in rows[result["result_id"] - 1]["sources"].split("; ")


def claim(day, score, *, names_day):
    return ledger.Claim(
        source=day,
        sentence="",
        kind="win",
        sides=(frozenset(["青岚"]), frozenset(["云溪"])),
        place=None,
        score=score,
        competition=CUP,
        event_id=1,
        sport=None,
        day=day,
        names_day=names_day,
        near=date.fromisoformat(day).toordinal(),
        confidence=0.9,
    )


def days_and_scores(*claims):
    events = {1: [CUP]}
    table = ledger.rows(ledger.gather(claims, events), events)
    named = (dict(zip(ledger.COLUMNS, row, strict=True)) for row in table)
    return [(row["date"], row["score"]) for row in named]


@pytest.mark.parametrize("names_day", [False, True])
def test_a_recalled_match_keeps_the_day_of_its_report(names_day):
    report = claim("2025-06-02", None, names_day=names_day)
    recall = claim("2025-06-07", (70, 65), names_day=False)
    assert days_and_scores(report, recall) == [("2025-06-02", "70-65")]


def test_a_later_match_that_names_its_day_is_another():
    first = claim("2025-06-02", None, names_day=False)
    second = claim("2025-06-07", (70, 65), names_day=True)
    assert days_and_scores(first, second) == [("2025-06-02", None), ("2025-06-07", "70-65")]
