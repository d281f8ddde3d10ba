"""How `cgcn extract` scales with input and workers. Linux only.

python benchmarks/scaling.py times it; close other programs first.
python benchmarks/scaling.py memory streams 100 million characters through it.
"""

import itertools
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from common import peak_megabytes, sports_file

CGCN = [sys.executable, "-m", "spacy_cgcn"]
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def news_lines(characters: int) -> Iterator[str]:
    lines = sports_file("unlabelled.txt").read_text(encoding="utf-8").splitlines(keepends=True)
    random.Random(0).shuffle(lines)
    for line in itertools.cycle(lines):
        if characters <= 0:
            return
        characters -= len(line)
        yield line


def seconds(*words: object) -> float:
    start = time.perf_counter()
    subprocess.run([*CGCN, *map(str, words)], env=ONE_THREAD, check=True, capture_output=True)
    return time.perf_counter() - start


def time_extract() -> None:
    print(f"cgcn --help: {statistics.median(seconds('--help') for _ in range(9)):.2f} s")
    with TemporaryDirectory() as folder:
        source, output = Path(folder, "news.txt"), Path(folder, "entities.jsonl")
        for millions, workers in ((1.5, 1), (15, 1), (15, 2)):
            source.write_text("".join(news_lines(int(millions * 1e6))), encoding="utf-8")
            spent = seconds("extract", source, "--lines", "-o", output, "--workers", workers)
            print(f"{millions}M characters, {workers} worker(s): {spent:.1f} s", flush=True)


def watch_memory(characters: int = 100_000_000) -> None:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "encoding": "utf-8"}
    with subprocess.Popen([*CGCN, "extract", "-"], env=ONE_THREAD, **pipes) as process:
        sent, step = 0, characters // 10
        for line in news_lines(characters):
            process.stdin.write(line)
            sent += len(line)
            if sent // step > (sent - len(line)) // step:
                peak = peak_megabytes(process.pid)
                print(f"after {sent / 1e6:.0f}M characters: peak {peak:.0f} MB", flush=True)
    sys.exit(process.returncode)


if __name__ == "__main__":
    watch_memory() if sys.argv[1:] == ["memory"] else time_extract()
