"""What the tagger's benchmarks share. They run from the project's folder."""

import json
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab

Entity = tuple[int, int, int, str]  # The text's number, start, end, label


def corpus_file(corpus: str, name: str) -> Path:
    path = Path("corpus", corpus, name)
    if not path.is_file():
        steps = (
            f"spacy project run {step} . --vars.corpus {corpus}" for step in ("fetch", "convert")
        )
        sys.exit(f"{path}: no such file; run `{' && '.join(steps)}`")
    return path


def corpus_docs(corpus: str, split: str) -> list[Doc]:
    return list(DocBin().from_disk(corpus_file(corpus, f"{split}.spacy")).get_docs(Vocab()))


sports_file, sports_docs = partial(corpus_file, "sports"), partial(corpus_docs, "sports")


def corpus_articles(corpus: str, split: str) -> list[dict]:
    with corpus_file(corpus, f"{split}_articles.jsonl").open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def examples(nlp: Language, docs: Iterable[Doc]) -> list[Example]:
    return [
        Example(nlp.make_doc(doc.text), Doc(nlp.vocab).from_bytes(doc.to_bytes())) for doc in docs
    ]


def entities(docs: Iterable[Doc]) -> set[Entity]:
    return {
        (number, span.start_char, span.end_char, span.label_)
        for number, doc in enumerate(docs)
        for span in doc.ents
    }


def f1(found: set[Entity], gold: set[Entity]) -> float:
    return 200 * len(found & gold) / (len(found) + len(gold))


def peak_megabytes(process: int | str = "self") -> float:
    """Linux only. `getrusage` would count the peak of the process that started this one."""
    return int(Path(f"/proc/{process}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def print_row(cells: Sequence[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(cells: Sequence[str]) -> None:
    print_row(cells)
    print("|---" * len(cells) + "|")
