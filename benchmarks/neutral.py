"""People, places and organisations on UNER, whose labels are its annotators' and no tagger's.

python benchmarks/neutral.py general zh_core_web_sm zh_core_web_md [--lac PYTHON] [--split dev]
"""

import argparse
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from common import Entity, entities, f1, print_header, print_row

import spacy_cgcn
from spacy_cgcn.workflow.datasets import uner
from spacy_cgcn.workflow.datasets.sources import DOWNLOADS

_LAC_TYPES = {"PER": "PER", "nr": "PER", "LOC": "LOC", "ns": "LOC", "ORG": "ORG", "nt": "ORG"}
_RUN_LAC = "import json, timed; print(json.dumps(timed.load_lac()(json.loads(input()))))"


def by_pipeline(name: str, texts: list[str]) -> set[Entity]:
    found = entities(spacy_cgcn.load(name).pipe(texts))
    return {(*place, uner.TYPES[label]) for *place, label in found if label in uner.TYPES}


def by_lac(python: str, texts: list[str]) -> Iterator[Entity]:
    command = [str(Path(python).absolute()), "-c", _RUN_LAC]
    output = subprocess.check_output(
        command, input=json.dumps(texts), text=True, cwd=Path(__file__).parent
    )
    for number, (words, tags) in enumerate(json.loads(output.splitlines()[-1])):
        end = 0
        for word, tag in zip(words, tags, strict=True):
            start, end = end, end + len(word)
            if tag in _LAC_TYPES:
                yield number, start, end, _LAC_TYPES[tag]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipelines", nargs="*", default=["general"])
    parser.add_argument("--lac", metavar="PYTHON", help="of an environment that has LAC")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    args = parser.parse_args()
    sentences = uner.read(DOWNLOADS, args.split)
    texts = [sentence.text for sentence in sentences]
    gold = {(number, *span) for number, row in enumerate(sentences) for span in row.spans}
    print_header(["Tagger", "F1"])
    for name in args.pipelines:
        print_row([name, f"{f1(by_pipeline(name, texts), gold):.1f}"])
    if args.lac:
        print_row(["LAC", f"{f1(set(by_lac(args.lac, texts)), gold):.1f}"])


if __name__ == "__main__":
    main()
