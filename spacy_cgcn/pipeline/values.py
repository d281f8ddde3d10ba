"""`span._.value`, computed when it is read, and `doc._.published`, which dates count from."""

from datetime import date
from typing import Any

from spacy.tokens import Doc, Span

# Where spaCy keeps an extension's value, so that `DocBin` and `Doc.to_json` carry it.
_PUBLISHED: Any = ("._.", "published", None, None)


def register_values() -> None:
    """Extensions of these names that the user has registered are left in place."""
    if not Doc.has_extension("published"):
        Doc.set_extension("published", getter=_get_published, setter=_set_published)
    if not Span.has_extension("value"):
        Span.set_extension("value", getter=_value)


def _get_published(doc: Doc) -> str | None:
    return doc.user_data.get(_PUBLISHED)


def _set_published(doc: Doc, published: date | str | None) -> None:
    doc.user_data[_PUBLISHED] = _timestamp(published)


def _timestamp(published: date | str | None) -> str | None:
    from ..chinese.dates import read_timestamp

    if published is None:
        return None
    timestamp = read_timestamp(str(published))
    if timestamp is None:
        raise ValueError(f"doc._.published is {published!r}; give a day, such as '2024-12-27'")
    return timestamp


def _value(span: Span) -> Any:
    from ..chinese.normalization import CONTEXT_AFTER, CONTEXT_BEFORE, entity_value

    if not len(span):
        return None
    # `Doc.text` is rebuilt on every call, which would be quadratic over a long text's entities.
    window = span.doc[max(span.start - CONTEXT_BEFORE, 0) : span.end + CONTEXT_AFTER]
    start, end = span.start_char - window.start_char, span.end_char - window.start_char
    return entity_value(window.text, start, end, span.label_, _timestamp(span.doc._.published))
