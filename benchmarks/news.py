"""Figures for `cgcn news`: `python benchmarks/news.py [PART...]`, from the project's folder.

CGCN_MIRROR names the folder with the public data. `unseen` trains three screens, and `crawl` runs
`cgcn news` on 24,023 files; each takes minutes.
"""

import argparse
import csv
import gc
import os
import resource
import subprocess
import sys
import time
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from common import print_header, print_row

from spacy_cgcn.chinese.places.resolver import Place, cities, locate
from spacy_cgcn.news import Screen
from spacy_cgcn.news.competitions.matching import Report
from spacy_cgcn.news.competitions.merging import merge
from spacy_cgcn.news.events.names import parse_name
from spacy_cgcn.workflow.datasets.sources import CHINANEWS_2023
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


def merging() -> None:
    """Races in every city, two reports on each, over as many years as it takes. Medians."""

    def seconds(competitions: int) -> float:
        hosts, reports = cities(), []
        for number in range(2 * competitions):
            year, host = divmod(number // 2, len(hosts))
            place, day = hosts[host], date(1950 + year, 1, 1) + timedelta(host % 365)
            name = f"{day.year}{place.city}马拉松赛" if number % 2 else f"{place.city}马拉松"
            event = {"name": name, "other_names": [], "date": str(day), "people": []}
            reports.append(
                Report(event | {"province": place.province, "city": place.city}, None, 0)
            )
        parse_name.cache_clear()
        gc.collect()
        start = time.process_time()
        merge(reports)
        return time.process_time() - start

    seconds(10)  # Loads the gazetteer and the weights.
    rounds = [(seconds(1_000), seconds(10_000)) for _ in range(5)]
    few, many = map(median, zip(*rounds, strict=True))
    print_header(["CPU seconds, 1,000 competitions", "10,000", "Ratio"])
    print_row([round(few, 2), round(many, 2), round(many / few, 1)])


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
PARTS = {part.__name__: part for part in (crawl, screen, unseen, merging, races)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    chosen = parser.parse_args().parts or PARTS
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}")
    for name in filter(chosen.__contains__, PARTS):
        PARTS[name]()
        print()
