"""All the figures on a pipeline's entities, and warnings on how to read them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.vocab import Vocab

from ..chinese.alphabet import fold
from ..errors import InputError
from ..io.console import progress
from ..pipeline.gold import gold_spans
from .calibration import calibration
from .judging import Target, judge
from .mistakes import confusion, worst_errors
from .outcomes import Judged
from .references import read_references
from .scores import LEVEL, RESAMPLES, score

MAX_TYPES = 500
_FEW_TEXTS = 30
_LABELS_LISTED = 12
_MIN_DUPLICATE_LENGTH = 10  # Shorter texts, such as headings, recur by chance.


def evaluate_entities(
    nlp: Language,
    corpus: Path,
    train: Path | None,
    *,
    spans_key: str | None,
    errors: int,
    seed: int,
    notes: list[str],
) -> dict[str, Any]:
    target = Target.of(nlp, spans_key)
    texts = list(judge(nlp, read_references(corpus, nlp.vocab, notes), target, corpus, notes))
    _check(texts, target, corpus)
    names = None if train is None else _training_names(train, texts, target.spans_key, notes)
    scores = score(texts, names, seed)
    notes += _warnings(scores["per_type"], len(texts))
    return {
        "texts": len(texts),
        "spans_key": target.spans_key,
        "unjudged": sum(judged.n_unjudged for judged in texts),
        "bootstrap": {"resamples": RESAMPLES, "level": LEVEL, "seed": seed},
        **scores,
        "confusion": confusion(texts, list(scores["per_type"])),
        "errors": worst_errors(texts, errors),
        "calibration": calibration(texts, scores["total"]["gold"]),
    }


def _check(texts: list[Judged], target: Target, corpus: Path) -> None:
    gold = {e.label for judged in texts for e in judged.correct + judged.false_negatives}
    found = {e.label for judged in texts for e in judged.correct + judged.false_positives}
    # A custom component may set entities without declaring it, so it is given its chance first.
    if not (target.is_declared or found or any(judged.n_unjudged for judged in texts)):
        if target.spans_key:
            raise InputError(f"the pipeline writes no spans {target.spans_key}; check --spans-key")
        remedy = "leave out the corpus for its training curves, or use `spacy evaluate`"
        raise InputError(f"the pipeline sets no entities; {remedy}")
    if not gold:
        place = f"doc.spans[{target.spans_key!r}] or doc.ents" if target.spans_key else "doc.ents"
        raise InputError(f"no entities in {place}; give a labelled corpus", corpus)
    if len(gold | found) > MAX_TYPES:
        raise InputError(f"more than the limit of {MAX_TYPES} types; check the labels", corpus)


def _training_names(
    train: Path, texts: list[Judged], spans_key: str | None, notes: list[str]
) -> set[str]:
    names: set[str] = set()
    trained_on: set[str] = set()
    for doc in progress(read_references(train, Vocab(), notes), "Reading", unit="texts"):
        folded = fold(doc.text)
        names.update(folded[s.start_char : s.end_char] for s in gold_spans(doc, spans_key))
        if len(folded) >= _MIN_DUPLICATE_LENGTH:
            trained_on.add(folded)
    if not names:
        raise InputError("no entities; give the labelled training corpus to --train", train)
    if shared := sum(fold(judged.text) in trained_on for judged in texts):
        notes.append(f"texts that are also in the training corpus: {shared:,} of {len(texts):,}")
    return names


def _warnings(per_type: dict[str, Any], n_texts: int) -> Iterator[str]:
    unfound = [label for label, row in per_type.items() if not row["predicted"]]
    unlabelled = [label for label, row in per_type.items() if not row["gold"]]
    if unfound:
        yield f"types that the pipeline never predicts: {_listed(unfound)}"
    if unlabelled:
        yield (
            f"types that the corpus never labels, so they count as wrong: {_listed(unlabelled)} "
            "(see --rename and --partial of cgcn convert)"
        )
    if n_texts < _FEW_TEXTS:
        yield f"the intervals come from resampling texts, and {n_texts} is too few to trust them"


def _listed(labels: list[str]) -> str:
    return ", ".join(labels[:_LABELS_LISTED]) + (", …" if len(labels) > _LABELS_LISTED else "")
