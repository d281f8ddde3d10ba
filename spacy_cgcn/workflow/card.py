"""A trained pipeline's card: what it learned from, on what terms, and how well it does."""

import json
from collections import Counter
from importlib.metadata import version as installed_version
from pathlib import Path
from typing import Any

from spacy.util import load_config

from ..evaluation import evaluate
from ..io.decoding import read_text
from ..pipeline.custom.packaging import SPACY_VERSIONS
from ..pipeline.loading import load_pipeline
from .datasets.prepare import description

_ADVERSARIAL = "spacy_cgcn.Adversarial.v1"
_TRANSFORMER = "spacy_cgcn.Transformer.v1"


def describe(name: str, model: Path, scores: dict[str, Any], corpus: Path) -> dict[str, Any]:
    """The pipeline's meta.json, from which spaCy writes its README."""
    meta = json.loads(read_text(model / "meta.json"))
    config = load_config(model / "config.cfg", interpolate=True)
    models = [part["model"] for part in config["components"].values() if "model" in part]
    adversarial = any(part.get("@architectures") == _ADVERSARIAL for part in models)
    transformer = _transformer_in(models)
    extra = "[bert]" if transformer else ""
    tagger = "the adversarial tagger" if adversarial else "CGCN-SAN"
    per_type = scores.get("ents_per_type") or {}
    notes = [
        "Traditional and full-width characters are read as their simplified, half-width forms.",
        *_outside_knowledge(config, transformer),
        "",
        "All scores are on the corpus's test split.",
        _on_unseen(model, corpus),
        *_table("Type", {f"`{label}`": row["f"] for label, row in per_type.items()}),
        *_table("Source", _by_source(model, corpus / "test_articles.jsonl")),
    ]
    meta.update(
        name=f"cgcn_{name}",
        description=f"Chinese named entities with {tagger}. {description(name)}",
        spacy_version=SPACY_VERSIONS,
        requirements=[f"spacy-cgcn{extra}>={installed_version('spacy-cgcn')}"],
        performance={key: value for key, value in scores.items() if key.startswith("ents_")},
        notes="\n".join(notes),
    )
    return meta


def _transformer_in(models: list[dict[str, Any]]) -> str | None:
    parts = (model.get("characters") or {} for model in models)
    return next((part["name"] for part in parts if part.get("@layers") == _TRANSFORMER), None)


def _outside_knowledge(config: dict[str, Any], transformer: str | None) -> list[str]:
    lines = [
        "Pretrained vectors, where used, come from the embedding table of bert-base-chinese",
        "(Apache-2.0) and from Word2vec on Chinese text; word tags come from jieba (MIT).",
    ]
    if transformer:
        lines = [f"It holds the weights of {transformer}, whose licence applies to them."]
    given = config["initialize"]["components"].values()
    if any(part.get("segmentation") for part in given):
        lines += [
            "It also learned word segmentation: unless the trainer gave other text, from People's",
            "Daily of January 1998, segmented at Peking University.",
        ]
    if any(part.get("network") and not part.get("lessons") for part in given):
        lines += [
            "It starts from a trained pipeline's network, by default that of spacy-cgcn's general",
            "pipeline, whose terms apply to its weights too.",
        ]
    if any(part.get("lessons") for part in given):
        lines.append("It also learned from further text that teacher models scored.")
    return lines


def _on_unseen(model: Path, corpus: Path) -> str:
    figures = evaluate(corpus / "test.spacy", model=model, train=corpus / "train.spacy")
    unseen = figures["entities"]["unseen"]["total"]
    if not unseen["gold"]:
        return "Every name in it is also in the training split."
    return (
        f"On the {unseen['gold']:,} entities whose names are not in the training split, "
        f"F1 is {100 * unseen['f']:.1f}."
    )


def _by_source(model: Path, articles: Path) -> dict[str, float]:
    """F1 on the labelled sentences of each source, for a corpus that records its sources."""
    if not articles.is_file():
        return {}
    nlp = load_pipeline(model)
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for article in map(json.loads, articles.read_bytes().splitlines()):
        gold, source = set(map(tuple, article["spans"])), article.get("source", "all")
        found = {
            (start + span.start_char, start + span.end_char, span.label_)
            for start, end in article["sentences"]
            for span in nlp(article["text"][start:end]).ents
        }
        right[source] += len(gold & found)
        total[source] += len(gold) + len(found)
    return {source: 2 * right[source] / count for source, count in total.items() if count}


def _table(heading: str, f1: dict[str, float]) -> list[str]:
    rows = [f"| {name} | {100 * value:.1f} |" for name, value in sorted(f1.items())]
    return ["", f"| {heading} | F1 |", "| --- | --- |", *rows] if rows else []
