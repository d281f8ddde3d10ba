"""Precision, recall and F1 on exact span and label."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Span
from spacy.training import Example

from .gold import gold_spans


def score_entities(
    examples: Iterable[Example], *, spans_key: str | None = None, **kwargs: Any
) -> dict[str, Any]:
    """Scored by offsets, so tokens need no aligning. Unannotated text counts neither way."""
    by_label: dict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        gold = {_key(span) for span in gold_spans(example.reference, spans_key)}
        found = example.predicted.spans.get(spans_key, ()) if spans_key else example.predicted.ents
        predicted = {_key(span) for span in found}
        for _, _, label in gold & predicted:
            by_label[label].tp += 1
        for _, _, label in gold - predicted:
            by_label[label].fn += 1
        for start, end, label in predicted - gold:
            tokens = example.reference.char_span(start, end, alignment_mode="expand") or ()
            if spans_key in example.reference.spans or all(token.ent_iob for token in tokens):
                by_label[label].fp += 1
    total = sum(by_label.values(), PRFScore())
    scores = {
        **total.to_dict(),
        "per_type": {label: by_label[label].to_dict() for label in sorted(by_label)},
    }
    prefix = f"spans_{spans_key}" if spans_key else "ents"
    return {f"{prefix}_{name}": value if len(total) else None for name, value in scores.items()}


def _key(span: Span) -> tuple[int, int, str]:
    return span.start_char, span.end_char, span.label_
