"""The figures of docs/news.md: `python benchmarks/news.py [PART...]`, from the project's folder.

CGCN_MIRROR names the folder with the public data. `unseen` trains three screens, and `crawl` runs
`cgcn news` on 24,023 files; each takes minutes.
"""

import argparse
import csv
import json
import os
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from common import print_header, print_row

from spacy_cgcn.chinese.places.resolver import Place, locate
from spacy_cgcn.news import Screen, process_news
from spacy_cgcn.workflow.datasets.sources import CHINANEWS_2023
from spacy_cgcn.workflow.datasets.tarballs import members
from spacy_cgcn.workflow.screen import training as screen_training
from spacy_cgcn.workflow.screen.docbins import write_corpus
from spacy_cgcn.workflow.screen.examples import SOURCES, read_public

DATA = Path(os.environ.get("CGCN_MIRROR", "assets/downloads"))
SHARES = ("texts", "sports", "precision", "recall", "f1", "others_kept")


@cache
def public_news():
    return read_public(DATA)


def screen() -> None:
    print_header(["Test set", *SHARES])
    for name, items in public_news().tests.items():
        print_row([name, *map(screen_training.score(Screen(), items).get, SHARES)])


def unseen() -> None:
    news, rows = public_news(), []
    for name in SOURCES:
        with TemporaryDirectory() as scratch:
            corpus, model = Path(scratch, "corpus"), Path(scratch, "model")
            write_corpus(news.without(name), corpus, seed=0)
            screen_training.train(Path("configs/screen.cfg"), corpus, model)
            scores = screen_training.score(Screen(model), news.sources[name])
        rows.append([name, scores["sports"], scores["recall"], scores["others_kept"]])
    print_header(["Source left out", "Sports texts", "Kept", "Other news kept"])
    for row in rows:
        print_row(row)


def event_labels() -> list[dict]:
    lines = (DATA / "sportsner" / "events.jsonl").read_bytes().splitlines()
    return [json.loads(line) | {"held": n % 3 == 2} for n, line in enumerate(lines)]


def labelled_records(labels: list[dict]) -> list[dict]:
    """The lines of articles.jsonl for the labelled articles, a duplicate's being its original's."""
    numbers = {label["doc"]: number for number, label in enumerate(labels)}
    with TemporaryDirectory() as scratch:
        crawl, output = Path(scratch, "crawl"), Path(scratch, "output")
        crawl.mkdir()
        for name, content in members(DATA / CHINANEWS_2023.path, CHINANEWS_2023.folders):
            if name in numbers:
                (crawl / f"{numbers[name]:03}.xml").write_bytes(content)
        process_news(crawl, output, report=False)
        records = list(map(json.loads, (output / "articles.jsonl").read_bytes().splitlines()))
    by_source = {record["source"]: record for record in records}
    return [by_source[record["duplicate_of"] or record["source"]] for record in records]


def judge(label: dict, event: dict | None) -> Iterator[tuple[str, bool]]:
    """An article that the screen drops, or that gets no event, is wrong in every labelled field."""
    if not label["names"]:
        yield "null when about none", event is None
        return
    name = event["name"] if event else "\0"
    yield "name, exactly", name in label["names"]
    yield "name, or containing", any(name in gold or gold in name for gold in label["names"])
    for field in ("province", "city", "date"):
        if label[field] and not (field == "city" and label["province"] == "abroad"):
            yield field, bool(event) and event[field] == label[field]
    if not label["province"]:
        yield "no province when none shown", not (event and event["province"])


def events() -> None:
    labels, verdicts = event_labels(), defaultdict(lambda: ([], []))
    for label, record in zip(labels, labelled_records(labels), strict=True):
        for measure, is_right in judge(label, record["event"]):
            verdicts[measure][label["held"]].append(is_right)
    print_header(["Event records", "Working two thirds", "Held-aside third", "All"])
    for measure, (working, held) in verdicts.items():
        print_row([measure, *map(share, (working, held, working + held))])


def share(verdicts: list[bool]) -> str:
    return f"{sum(verdicts) / len(verdicts):.1%} ({sum(verdicts)}/{len(verdicts)})"


def races() -> None:
    with (DATA / "geo" / "road_races_2026.csv").open(encoding="utf-8-sig", newline="") as file:
        pairs = [(locate(row["name"]), row["province"]) for row in csv.DictReader(file)]
    right = [isinstance(place, Place) and gold.startswith(place.province) for place, gold in pairs]
    unresolved = sum(not isinstance(place, Place) for place, _ in pairs)
    print_header(["Race names in their province", "Wrong", "Unresolved"])
    print_row([share(right), right.count(False) - unresolved, unresolved])


def crawl() -> None:
    with TemporaryDirectory() as scratch:
        command = ["-m", "spacy_cgcn", "news", DATA / CHINANEWS_2023.path, "-o", scratch]
        start = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True)
        seconds = time.perf_counter() - start
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print_header(["Wall-clock seconds", "CPU seconds", "Peak MB"])
    print_row([round(seconds), round(usage.ru_utime + usage.ru_stime), usage.ru_maxrss // 1024])


# The crawl goes first, since a child's peak memory starts from its parent's size.
PARTS = {part.__name__: part for part in (crawl, screen, unseen, events, races)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    chosen = parser.parse_args().parts or PARTS
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}")
    for name in filter(chosen.__contains__, PARTS):
        PARTS[name]()
        print()
