"""How far the sports screen leans towards keeping, chosen on texts held out of training."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import DocBin

from ...model.text_cnn import text_shim
from ...news.screen import THRESHOLD

# A lost article loses its event and its results too; a needless one costs a little time.
_ARTICLE_RECALL = 0.97
_SUREST = 1e-6


class Lean(NamedTuple):
    """Added to the logit of sport."""

    headline: float
    article: float


class Scored(NamedTuple):
    scores: np.ndarray  # (texts,), from 0 to 1
    gold: np.ndarray  # (texts,), true for sport


class Fold(NamedTuple):
    """A screen, and the files of texts that it has not seen."""

    nlp: Language
    headlines: Path
    articles: Path


def choose_lean(headlines: Scored, articles: Scored) -> Lean:
    """Keep as many headlines as are sport, and nearly all the articles that are."""
    lines = (
        np.quantile(_logits(headlines.scores), 1 - headlines.gold.mean()),
        np.quantile(_logits(articles.scores[articles.gold]), 1 - _ARTICLE_RECALL),
    )
    return Lean(*(round(-float(line), 2) for line in lines))


def set_lean(nlp: Language, lean: Lean) -> None:
    textcat: Any = nlp.get_pipe("textcat")
    text_shim(textcat.model).set_lean(textcat.labels.index("sports"), **lean._asdict())


def cross_validate(folds: Sequence[Fold]) -> tuple[Lean, dict[str, dict[str, float]]]:
    """The lean, and the folds' figures with it."""
    lean = choose_lean(**_held_out(folds))
    for fold in folds:
        set_lean(fold.nlp, lean)
    return lean, {kind: shares(scored) for kind, scored in _held_out(folds).items()}


def shares(scored: Scored) -> dict[str, float]:
    """Percentages for the class `sports`, and the share of other news that is kept with it."""
    kept, gold = scored.scores >= THRESHOLD, scored.gold
    right = (kept & gold).sum()
    found = {
        "precision": right / max(kept.sum(), 1),
        "recall": right / gold.sum(),
        "f1": 2 * right / (kept.sum() + gold.sum()),
        "others_kept": kept[~gold].mean(),
    }
    counts = {"texts": len(gold), "sports": int(gold.sum())}
    return counts | {name: round(100 * float(share), 2) for name, share in found.items()}


def _held_out(folds: Sequence[Fold]) -> dict[str, Scored]:
    return {
        "headlines": _scored([(fold.nlp, fold.headlines) for fold in folds]),
        "articles": _scored([(fold.nlp, fold.articles) for fold in folds]),
    }


def _scored(files: list[tuple[Language, Path]]) -> Scored:
    scores, gold = [], []
    for nlp, path in files:
        docs = list(DocBin().from_disk(path).get_docs(nlp.vocab))
        gold += [doc.cats["sports"] == 1 for doc in docs]
        scores += [doc.cats["sports"] for doc in nlp.pipe(docs)]
    return Scored(np.array(scores), np.array(gold))


def _logits(scores: np.ndarray) -> np.ndarray:
    unsure = scores.clip(_SUREST, 1 - _SUREST)
    return np.log(unsure / (1 - unsure))
