"""A built-in pipeline on other scripts and lengths: python benchmarks/robustness.py NAME [dev]."""

import re
import sys
import time

from common import (
    Entity,
    corpus_articles,
    corpus_docs,
    entities,
    f1,
    peak_megabytes,
    print_header,
    print_row,
)
from opencc import OpenCC
from spacy.language import Language

import spacy_cgcn


def in_script(nlp: Language, name: str, split: str, conversion: str | None) -> float:
    docs = corpus_docs(name, split)
    texts = [doc.text for doc in docs]
    if conversion:
        texts = list(map(OpenCC(conversion).convert, texts))
        assert list(map(len, texts)) == [len(doc.text) for doc in docs]
    return f1(entities(nlp.pipe(texts)), entities(docs))


def in_articles(nlp: Language, name: str, split: str) -> float:
    """Only some sentences of an article have labels; entities that touch those are scored."""
    articles = corpus_articles(name, split)
    found: set[Entity] = {
        (number, start, end, label)
        for number, start, end, label in entities(nlp.pipe(row["text"] for row in articles))
        if any(start < stop and first < end for first, stop in articles[number]["sentences"])
    }
    gold = {(number, *span) for number, row in enumerate(articles) for span in row["spans"]}
    return f1(found, gold)


def time_long_documents(nlp: Language, name: str, split: str) -> None:
    text = "".join(row["text"] for row in corpus_articles(name, split))
    for form, source in (("with", text), ("without", re.sub(r"\W", "", text))):
        for size in (100_000, 1_000_000):
            document = (source * (size // len(source) + 1))[:size]
            start = time.process_time()
            nlp(document)
            spent = time.process_time() - start
            peak = peak_megabytes()
            print(
                f"{size:,} characters {form} punctuation: {spent:.1f} s of CPU, peak {peak:.0f} MB"
            )


def main(name: str = "sports", split: str = "test") -> None:
    nlp = spacy_cgcn.load(name)
    print_header(["Text", "F1"])
    scripts = {"Sentences": None, "Traditional, Taiwan": "s2tw", "Traditional, Hong Kong": "s2hk"}
    for form, conversion in scripts.items():
        print_row([form, f"{in_script(nlp, name, split, conversion):.2f}"])
    print_row(["Whole articles", f"{in_articles(nlp, name, split):.2f}"])
    time_long_documents(nlp, name, split)


if __name__ == "__main__":
    main(*sys.argv[1:])
