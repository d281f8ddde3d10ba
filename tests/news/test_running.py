import csv
import json
import shutil
from pathlib import Path

import pytest
from distributed import LocalCluster

from spacy_cgcn.cli import main
from spacy_cgcn.news import jobs, process_news, processing

SAMPLES = Path(__file__).parents[2] / "assets" / "samples" / "news"
RESULTS = ("articles.jsonl", "events.csv", "results.csv", "skipped.csv")


def contents(folder):
    return {name: (folder / name).read_bytes() for name in RESULTS}


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module", autouse=True)
def small_batches():
    """So that an article and its reprint go to different workers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs, "BATCH_TEXTS", 2)
        yield


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    folder = shutil.copytree(SAMPLES, tmp_path_factory.mktemp("in") / "crawl")
    (folder / "cut.xml").write_text("<doc><body>全国", encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def done(crawl, tmp_path_factory):
    output = tmp_path_factory.mktemp("out")
    return output, process_news(crawl, output, report=False)


@pytest.fixture(scope="module")
def records(done):
    return list(map(json.loads, (done[0] / "articles.jsonl").read_bytes().splitlines()))


def test_counts_add_up(done, records):
    output, summary = done
    assert (summary.read, summary.skipped, summary.duplicates) == (36, 1, 4)
    assert len(records) == summary.duplicates + summary.screened_out + summary.kept
    assert Path(table(output / "skipped.csv")[0]["source"]).name == "cut.xml"
    events = table(output / "events.csv")
    assert sum(int(row["articles"]) for row in events) == sum(bool(r["event"]) for r in records)


def test_records(records):
    by_name = {Path(record["source"]).name: record for record in records}
    original, reprint = by_name["guangzhou-marathon.txt"], by_name["guangzhou-marathon-reprint.xml"]
    assert (reprint["duplicate_of"], original["reprints"]) == (original["source"], 1)
    assert (original["event"]["city"], original["event"]["date"]) == ("广州", "2025-12-07")
    assert by_name["library-hours.txt"]["sports"] < 0.5 < original["sports"]
    assert all(r["text"][e["start"] : e["end"]] == e["text"] for r in records for e in r["ents"])


def test_editions_have_a_row_each(done):
    rows = [row for row in table(done[0] / "events.csv") if row["city"] == "广州"]
    assert [(row["first_date"], row["articles"]) for row in rows] == [
        ("2025-12-07", "2"),
        ("2024-12-08", "1"),
    ]


def test_local_workers_give_the_same_output(crawl, done, tmp_path):
    process_news(crawl, tmp_path, report=False, workers=2)
    assert contents(tmp_path) == contents(done[0])


def test_a_cluster_gives_the_same_output(crawl, done, tmp_path):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    sizes = {"n_workers": 2, "threads_per_worker": 1, "scheduler_kwargs": {"dashboard": False}}
    with LocalCluster(**loopback, **sizes) as cluster:
        flags = ["--no-report", "--scheduler", cluster.scheduler_address]
        assert main(["news", str(crawl), "-o", str(tmp_path), *flags]) == 0
    assert contents(tmp_path) == contents(done[0])


def test_the_command_replaces_only_its_own_files(tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("earlier")
    (tmp_path / "events.csv").write_text("event_id,name,other_names,province,city\n")
    assert main(["news", str(SAMPLES / "wire.jsonl"), "-o", str(tmp_path), "--no-maps"]) == 0
    assert "17 read" in capsys.readouterr().out
    assert (tmp_path / "notes.txt").read_text() == "earlier"
    assert table(tmp_path / "events.csv")[0]["name"] in (tmp_path / "report.html").read_text(
        "utf-8"
    )


def test_figures_of_an_earlier_report_are_removed(tmp_path):
    (tmp_path / "figures").mkdir()
    for name in ("stale.svg", "mine.svg"):
        (tmp_path / "figures" / name).write_text("earlier")
    (tmp_path / "report.html").write_text('<meta name="saved-files" content="figures/stale.svg">')
    process_news(SAMPLES / "harbin-skating.txt", tmp_path, report=False)
    assert (tmp_path / "figures" / "stale.svg").exists()  # The old page still stands.
    process_news(SAMPLES / "harbin-skating.txt", tmp_path, maps=False)
    assert not (tmp_path / "figures" / "stale.svg").exists()
    assert (tmp_path / "figures" / "mine.svg").exists()


def test_an_interrupted_run_leaves_earlier_output_whole(done, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    output = shutil.copytree(done[0], tmp_path / "out")
    monkeypatch.setattr(processing, "write_csv", interrupt)  # articles.jsonl is written by then.
    assert main(["news", str(SAMPLES / "harbin-skating.txt"), "-o", str(output)]) == 130
    assert {path.name: path.read_bytes() for path in output.iterdir()} == contents(done[0])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["missing.xml"], "no such file"),
        (["--body", "zhengwen"], "--body"),
        (["--keep", "cooking"], "--keep one of"),
        (["--screen", "blank:zh"], "no text classifier"),
        (["--model", "no-such-model"], "no such folder"),
        (["--threshold", "50"], "from 0 to 1"),
        (["--gpu-id", "99"], "GPU 99"),
    ],
)
def test_a_mistake_gets_one_line(flags, cause, tmp_path, capsys):
    assert main(["news", str(SAMPLES / "wire.jsonl"), *flags, "-o", str(tmp_path / "out")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not (tmp_path / "out").exists()


def test_a_wrapped_article_that_was_fetched_twice(tmp_path):
    body = (
        "10月26日上午，2025年全国帆船锦标赛在厦门五缘湾落下帷幕，来自各地的两百名选手参加了比赛。"
        "福建队的蒲远舟在最后一轮中后来居上，夺得男子单人艇冠军。"
    )
    wrapped = "\n".join(body[start : start + 20] for start in range(0, len(body), 20))
    line = json.dumps({"title": "蒲远舟夺冠", "content": wrapped, "url": "https://a.example/1"})
    (tmp_path / "crawl.jsonl").write_text(f"{line}\n{line}\n")
    summary = process_news(tmp_path / "crawl.jsonl", tmp_path / "out", report=False)
    first = json.loads((tmp_path / "out" / "articles.jsonl").read_bytes().splitlines()[0])
    assert (summary.duplicates, first["reprints"], first["sport"]) == (1, 0, "boats")
    assert (first["text"], first["event"]["name"]) == (
        f"蒲远舟夺冠\n{body}",
        "2025年全国帆船锦标赛",
    )
    assert "福建队(船艇)" in [ent.get("name") for ent in first["ents"]]
