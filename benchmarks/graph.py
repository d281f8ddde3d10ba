"""Does a graph of components and readings help where it should? python benchmarks/graph.py

Each graph's tagger learns a part of the general corpus, and is scored on dev: as it is, on names
with a character that it has seldom seen, and with a homophone typed into every name.
"""

import random
import statistics
from collections import Counter, defaultdict

import spacy
from common import Entity, corpus_docs, entities, examples, f1, print_header, print_row
from pypinyin import lazy_pinyin
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import fix_random_seed

from spacy_cgcn.chinese.alphabet import fold
from spacy_cgcn.training.loop import fit

GRAPHS, SEEDS = ("NearestGraph", "FormSoundGraph"), range(3)
SENTENCES, STEPS, RARE = 2500, 400, 2
NAMES = {"PERSON", "ORG", "GPE", "LOC", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART"}


def train(graph: str, seed: int, docs: list[Doc]) -> Language:
    overrides = {
        "components.cgcn_ner.model.characters.graph": {"@layers": f"spacy_cgcn.{graph}.v1"},
        "paths.char_vectors": "vectors/general/characters.bin",
        "paths.word_vectors": "vectors/general/words.bin",
    }
    fix_random_seed(seed)
    nlp = spacy.util.load_model_from_config(
        spacy.util.load_config("configs/default.cfg", overrides)
    )
    sample = examples(nlp, docs)
    nlp.initialize(lambda: sample)
    fit(nlp, "cgcn_ner", sample, steps=STEPS, learn_rate=0.004, dropout=0.35, batch_size=1000)
    return nlp


def mistyped(texts: list[str], names: set[Entity], counts: Counter[str]) -> list[str]:
    """One character of each name becomes a common one with the same pinyin."""
    homophones = defaultdict(list)
    for character, _ in counts.most_common(2000):
        homophones[tuple(lazy_pinyin(character))].append(character)
    rows, draw = list(map(list, texts)), random.Random(0)
    for number, start, end, _ in sorted(names):
        place = draw.randrange(start, end)
        right = rows[number][place]
        wrong = [other for other in homophones[tuple(lazy_pinyin(right))] if other != right]
        rows[number][place] = draw.choice(wrong or [right])
    return list(map("".join, rows))


def main() -> None:
    docs = random.Random(0).sample(corpus_docs("general", "train"), SENTENCES)
    dev = corpus_docs("general", "dev")
    texts, gold = [fold(doc.text) for doc in dev], entities(dev)
    counts = Counter(fold("".join(doc.text for doc in docs)))
    names = {entity for entity in gold if entity[3] in NAMES}
    rare = {e for e in names if min(counts[c] for c in texts[e[0]][e[1] : e[2]]) <= RARE}
    typed = mistyped(texts, names, counts)
    print_header(["Graph", "F1", f"Recall, {len(rare)} rare", f"Recall, {len(names)} mistyped"])
    for graph in GRAPHS:
        rows = []
        for seed in SEEDS:
            nlp = train(graph, seed, docs)
            found, despite = entities(nlp.pipe(texts)), entities(nlp.pipe(typed))
            recalls = len(found & rare) / len(rare), len(despite & names) / len(names)
            rows.append((f1(found, gold), *(100 * recall for recall in recalls)))
        columns = zip(*rows, strict=True)
        print_row(
            [graph, *(f"{statistics.mean(c):.1f} ± {statistics.stdev(c):.1f}" for c in columns)]
        )


if __name__ == "__main__":
    main()
