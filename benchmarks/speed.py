"""Text in, entities out: the built-in pipelines beside their peers. docs/figures.md has the method.

python benchmarks/speed.py. Close other programs first.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from common import (
    corpus_articles,
    corpus_docs,
    entities,
    f1,
    peak_megabytes,
    print_header,
    print_row,
)
from peers import spacy_ner_to_time

ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "BLIS", "MKL")}
KINDS = ("Sentences", "Articles")
# For one call: about a fifth of a second's work, and for BERT a second's
FAST, MIDDLING, SLOW, SLOWEST = 24_000, 8_000, 2_400, 600


class Tagger:
    """A process that runs timed.py."""

    def __init__(
        self,
        title: str,
        corpus: str,
        characters: int,
        *words: str,
        python: str = sys.executable,
        **settings: str,
    ) -> None:
        self.title, self.corpus, self.characters = title, corpus, characters
        self.is_ours = words[0] == "ours"
        self.process = subprocess.Popen(
            [python, Path(__file__).with_name("timed.py"), *words],
            env=os.environ | ONE_THREAD | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def ask(self, texts: list[str], threads: int = 1, entities: bool = False) -> dict[str, Any]:
        request = {"texts": texts, "threads": threads, "entities": entities}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline() or sys.exit(f"{self.title} failed"))


def start_taggers(args: argparse.Namespace) -> Iterator[Tagger]:
    for corpus in args.corpora:
        name = args.general if corpus == "general" else ""
        yield Tagger(corpus, corpus, FAST, "ours", name)
        if "torch" in args.peers:
            yield Tagger(f"{corpus}, torch", corpus, MIDDLING, "ours", name, CGCN_BACKEND="torch")
        if "ner" in args.peers:
            folder = str(spacy_ner_to_time(corpus))
            yield Tagger(f"spaCy's `ner`, {corpus}", corpus, SLOW, "spacy", folder)
    if args.before:
        yield Tagger("sports, before", "sports", FAST, "ours", "", PYTHONPATH=args.before)
    corpus = args.corpora[-1]
    if args.lac:
        yield Tagger("LAC", corpus, MIDDLING, "lac", "", python=args.lac)
    if "zh_core_web_sm" in args.peers:
        yield Tagger("`zh_core_web_sm`", corpus, SLOW, "spacy", "zh_core_web_sm")
    if "bert" in args.peers:
        yield Tagger("BERT", corpus, SLOWEST, "bert", "")


def portions(texts: list[str], characters: int) -> Iterator[list[str]]:
    """Runs of texts that have `characters` in all, the last cut short; round and round."""
    portion, room = [], characters
    for text in itertools.cycle(texts):
        portion.append(text[:room])
        room -= len(text)
        if room <= 0:
            yield portion
            portion, room = [], characters


def time_in_turn(
    taggers: list[Tagger], texts: dict[str, list[str]], rounds: int, clock: str
) -> dict[tuple[str, int], list[float]]:
    """Characters a second in each round, by title and threads. A first round warms them up."""
    speeds = defaultdict(list)
    feeds = {tagger: portions(texts[tagger.corpus], tagger.characters) for tagger in taggers}
    for tagger in taggers:
        tagger.ask(next(feeds[tagger]))
    for _, tagger in itertools.product(range(rounds), taggers):
        portion = next(feeds[tagger])
        speeds[tagger.title, 1].append(tagger.characters / tagger.ask(portion)[clock])
        if tagger.title == tagger.corpus and clock == "wall":
            speeds[tagger.title, 2].append(tagger.characters / tagger.ask(portion, 2)[clock])
    return speeds


def print_speeds(taggers: list[Tagger], docs: dict, speeds: list[dict], clock: str) -> None:
    columns = [f"{kind}, characters/s" for kind in KINDS]
    print_header(["Tagger", "Threads", *columns, "40 characters, ms", "Peak MB", "F1"])
    for tagger in taggers:
        texts, score = [doc.text for doc in docs[tagger.corpus]], ""
        forty = [text[:40] for text in texts if len(text) >= 40][:9]
        latency = median(tagger.ask([text])[clock] for text in forty) * 1e3
        memory = peak_megabytes(tagger.process.pid)
        if tagger.is_ours:
            found = set(map(tuple, tagger.ask(texts, entities=True)["entities"]))
            score = f"{f1(found, entities(docs[tagger.corpus])):.2f}"
        for threads, rest in ((1, [f"{latency:.1f}", f"{memory:.0f}", score]), (2, [""] * 3)):
            if (tagger.title, threads) in speeds[0]:
                rates = [f"{median(kind[tagger.title, threads]):,.0f}" for kind in speeds]
                print_row([tagger.title, threads, *rates, *rest])


def print_ratios(taggers: list[Tagger], speeds: list[dict]) -> None:
    """Each is the median of the rounds' ratios, which cancels the machine's slow spells."""
    pairs = [
        ((tagger.corpus, 2), (tagger.corpus, 1), f"{tagger.corpus}: two threads against one")
        if tagger.title == tagger.corpus
        else ((tagger.corpus, 1), (tagger.title, 1), f"{tagger.corpus} against {tagger.title}")
        for tagger in taggers
    ]
    print_header(["Times as fast", *KINDS])
    for ours, other, title in pairs:
        if ours in speeds[0]:
            ratios = ([a / b for a, b in zip(k[ours], k[other], strict=True)] for k in speeds)
            print_row([title, *(f"{median(kind):.2f}" for kind in ratios)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add, peers = parser.add_argument, ["torch", "ner", "zh_core_web_sm", "bert"]
    add("--peers", nargs="*", choices=peers, default=peers)
    add("--lac", metavar="PYTHON", help="an interpreter that has LAC")
    add("--before", metavar="FOLDER", help="another version's checkout, with its kernel built")
    add("--corpora", nargs="+", choices=["sports", "general"], default=["sports", "general"])
    add("--general", default="general", metavar="M", help="a pipeline to time in its place")
    add("--split", default="test", choices=["dev", "test"])
    add("--rounds", type=int, default=11)
    add("--clock", default="wall", choices=["wall", "cpu"], help="cpu for a busy machine")
    args = parser.parse_args()
    taggers = list(start_taggers(args))
    docs = {corpus: corpus_docs(corpus, args.split) for corpus in args.corpora}
    sentences = {corpus: [doc.text for doc in own] for corpus, own in docs.items()}
    rows = corpus_articles("sports", args.split)
    articles = [row["text"] for row in rows if len(row["text"]) > 300]
    speeds = [
        time_in_turn(taggers, texts, args.rounds, args.clock)
        for texts in (sentences, dict.fromkeys(docs, articles))
    ]
    print_ratios(taggers, speeds)
    print()
    print_speeds(taggers, docs, speeds, args.clock)
    for tagger in taggers:
        tagger.process.communicate()


if __name__ == "__main__":
    main()
