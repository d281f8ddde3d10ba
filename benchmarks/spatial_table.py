"""Time `cgcn spatial` on a generated table of posts: python benchmarks/spatial_table.py [ROWS]."""

import csv
import random
import resource
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_cgcn.chinese.places.resolver import cities


def write_posts(path: Path, rows: int) -> None:
    """Five years of posts from every city, each with its own id, time and text."""
    chance = random.Random(0)
    names = [f"IP属地：{place.province} {place.city}" for place in cities()]
    chance.shuffle(names)
    places = chance.choices(names, [1 / rank for rank in range(1, len(names) + 1)], k=rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "发布时间", "属地", "话题", "转发数", "正文"])
        for number, place in enumerate(places):
            time = datetime(2020, 1, 1) + timedelta(seconds=chance.randrange(5 * 365 * 86400))
            topic, reposts = f"话题{chance.randrange(10)}", int(chance.lognormvariate(1, 2))
            writer.writerow([number, time, place, topic, reposts, f"今天的第{number}场比赛很精彩"])


def main(rows: int = 1_000_000) -> None:
    with TemporaryDirectory() as scratch:
        table, spent = Path(scratch, "posts.csv"), 0.0
        write_posts(table, rows)
        for level in ("province", "city"):
            flags = ["-o", scratch, "--value", "转发数", "--group", "话题", "--level", level]
            command = [sys.executable, "-m", "spacy_cgcn", "spatial", str(table), *flags]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            usage = resource.getrusage(resource.RUSAGE_CHILDREN)
            seconds, spent = (
                usage.ru_utime + usage.ru_stime - spent,
                usage.ru_utime + usage.ru_stime,
            )
            print(f"{level}: {seconds:.1f} s of CPU, peak so far {usage.ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
