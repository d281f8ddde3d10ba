"""`span._.confidence`, which holds only while the span has the label that it was given for."""

from typing import Any

from spacy.tokens import Span

# Keys of `doc.user_data` have the form that spaCy gives an extension's, so that it moves
# their offsets in `Span.as_doc` and `Doc.from_docs`.
_VALUE, _LABEL = "confidence", "confidence_label"


def register_confidence() -> None:
    # Not on import: every spaCy user with the plugin installed imports this module.
    if not Span.has_extension(_VALUE):
        Span.set_extension(_VALUE, getter=_get, setter=_set)


def store(user_data: dict[Any, Any], start: int, end: int, label: str, confidence: float) -> None:
    """Going through a `Span` takes ten times as long."""
    user_data["._.", _VALUE, start, end] = confidence
    user_data["._.", _LABEL, start, end] = label


def _get(span: Span) -> float | None:
    data: dict[Any, Any] = span.doc.user_data
    start, end = span.start_char, span.end_char
    label = data.get(("._.", _LABEL, start, end))
    if label and span.label and label != span.label_:
        return None
    return data.get(("._.", _VALUE, start, end))


def _set(span: Span, confidence: float) -> None:
    store(span.doc.user_data, span.start_char, span.end_char, span.label_, confidence)
