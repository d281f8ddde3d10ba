"""Teach the built-in pipeline one CLUENER type from 200 sentences, and see what it keeps.

python benchmarks/new_type.py FOLDER [TYPE] [dev], where FOLDER holds train.json and dev.json.
CLUENER's test labels are not public, so its dev file is the test set. With `dev`, the end of its
training file and SportsNER's dev split are scored instead.
"""

import random
import statistics
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from common import entities, f1, print_header, print_row, sports_docs
from spacy.language import Language

import spacy_cgcn
from spacy_cgcn.corpus import Sentence
from spacy_cgcn.corpus.docbin import write_docbin
from spacy_cgcn.corpus.read import read_quietly
from spacy_cgcn.pipeline.finetuning import finetune

_WITH_TYPE, _WITHOUT, _HELD_OUT = 100, 100, 1500


def only(label: str, path: Path) -> list[Sentence]:
    return [
        replace(sentence, spans=tuple(span for span in sentence.spans if span[2] == label))
        for sentence in read_quietly(path, on_error="skip")
    ]


def new_type_f1(nlp: Language, label: str, sentences: list[Sentence]) -> float:
    found = entities(nlp.pipe(sentence.text for sentence in sentences))
    gold = {(number, *span) for number, sentence in enumerate(sentences) for span in sentence.spans}
    return f1({entity for entity in found if entity[3] == label}, gold)


def old_types_f1(nlp: Language, label: str, split: str) -> float:
    docs = sports_docs(split)
    found = entities(nlp.pipe(doc.text for doc in docs))
    return f1({entity for entity in found if entity[3] != label}, entities(docs))


def main(folder: str, label: str = "game", split: str = "test") -> None:
    pool = only(label, Path(folder, "train.json"))
    pool, held_out = pool[:-_HELD_OUT], pool[-_HELD_OUT:]
    scored = only(label, Path(folder, "dev.json")) if split == "test" else held_out
    print_header(["Pipeline", f"F1, `{label}`", "F1, the ten old types"])
    print_row(["Built-in", "", f"{old_types_f1(spacy_cgcn.load(), label, split):.1f}"])
    for name, complete in (("`cgcn finetune`", False), ("with `--complete`", True)):
        runs = []
        for seed in range(1 if complete or split == "dev" else 3):
            sample = random.Random(seed).sample
            sentences = sample([sentence for sentence in pool if sentence.spans], _WITH_TYPE)
            sentences += sample([sentence for sentence in pool if not sentence.spans], _WITHOUT)
            with TemporaryDirectory() as scratch:
                write_docbin(sentences, corpus := Path(scratch, "train.spacy"))
                finetune(corpus, Path(scratch, "model"), complete=complete, seed=seed)
                nlp = spacy_cgcn.load(Path(scratch, "model"))
            runs.append((new_type_f1(nlp, label, scored), old_types_f1(nlp, label, split)))
        cells = (
            f"{statistics.mean(scores):.1f} ({', '.join(f'{score:.1f}' for score in scores)})"
            for scores in zip(*runs, strict=True)
        )
        print_row([name, *cells])


if __name__ == "__main__":
    main(*sys.argv[1:])
