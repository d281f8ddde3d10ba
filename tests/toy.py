"""A toy corpus and a small tagger, for tests that train."""

import itertools
import re

import spacy
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

PLACES = ["云溪市", "白沙镇", "松江", "临川县", "望海城"]
TEAMS = ["青岚队", "赤焰队", "飞羽俱乐部", "苍狼队"]
PATTERNS = ["[{t}|TEAM]来到[{p}|LOC]。", "[{p}|LOC]下雨了", "昨天[{t}|TEAM]在[{p}|LOC]获胜！"]
MARKED = [
    pattern.format(t=team, p=place)
    for pattern, team, place in itertools.product(PATTERNS, TEAMS, PLACES)
]
SMALL_MODEL = {
    "characters": {"width": 16},
    "bigrams": {"width": 4},
    "word_tags": {"width": 4},
    "words": {"width": 8, "vector_width": 8},
    "encoder": {"hidden_width": 16},
    "attention": {"heads": 2, "head_width": 4},
}


def parse(marked):
    """ "去[云溪市|LOC]" gives ("去云溪市", [(1, 4, "LOC")])."""
    text, spans = "", []
    for plain, name, label in re.findall(r"([^\[]+)|\[(.+?)\|(\w+)\]", marked, re.DOTALL):
        if name:
            spans.append((len(text), len(text) + len(name), label))
        text += plain or name
    return text, spans


def example(nlp, marked, labels=None, rest="outside"):
    """The reference has a token per character, as `cgcn convert` writes it."""
    text, spans = parse(marked)
    reference = spacy.tokens.Doc(nlp.vocab, words=list(text), spaces=[False] * len(text))
    kept = [reference.char_span(*span) for span in spans if labels is None or span[2] in labels]
    reference.set_ents(kept, default=rest)
    return Example(nlp.make_doc(text), reference)


def blank(model=None, **config):
    tokenizer = {"@tokenizers": "spacy_cgcn.CharTokenizer.v1"}
    nlp = spacy.blank("zh", config={"nlp": {"tokenizer": tokenizer}})
    nlp.add_pipe("cgcn_ner", config={"model": {**SMALL_MODEL, **(model or {})}, **config})
    return nlp


def update(nlp, examples, steps, learn_rate=0.02):
    optimizer = Adam(learn_rate, use_averages=False)
    return [nlp.update(examples, sgd=optimizer, drop=0.1)["cgcn_ner"] for _ in range(steps)]


def trained(labels=None, steps=40, model=None, **config):
    nlp = blank(model, **config)
    examples = [example(nlp, marked, labels) for marked in MARKED]
    fix_random_seed(0)
    nlp.initialize(lambda: examples)
    update(nlp, examples, steps)
    return nlp


def ents(doc):
    return [(span.start_char, span.end_char, span.label_) for span in doc.ents]


def answers(docs):
    return [[(s.start_char, s.end_char, s.label_, s._.confidence) for s in d.ents] for d in docs]
