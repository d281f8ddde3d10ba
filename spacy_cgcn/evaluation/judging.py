"""Run a pipeline over references, and set what it finds against what is labelled."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import tee
from numbers import Real
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import InputError
from ..io.console import progress
from ..pipeline.gold import gold_spans
from .outcomes import Entity, Judged, match


@dataclass(frozen=True)
class Target:
    """Where a pipeline's entities are, and how `spacy evaluate` compares them."""

    spans_key: str | None
    is_declared: bool
    # spaCy's own scorer compares tokens, so it widens a prediction to the corpus's.
    widens: bool

    @classmethod
    def of(cls, nlp: Language, spans_key: str | None) -> "Target":
        # By key, with None for `doc.ents`: the last component to write there, whose score stands.
        factories: dict[str | None, str] = {}
        for name in nlp.pipe_names:
            meta, config = nlp.get_pipe_meta(name), nlp.get_pipe_config(name)
            if key := config.get("spans_key"):
                factories[key] = meta.factory
            if config.get("annotate_ents") or (not key and "doc.ents" in meta.assigns):
                factories[None] = meta.factory
        if spans_key is None and factories and None not in factories:
            if len(factories) > 1:
                keys = " and ".join(map(str, factories))
                raise InputError(f"the pipeline writes the spans {keys}; choose with --spans-key")
            (spans_key,) = factories
        widens = spans_key is None and factories.get(None) != "cgcn_ner"
        return cls(spans_key, spans_key in factories, widens)


def judge(
    nlp: Language, references: Iterable[Doc], target: Target, source: Path, notes: list[str]
) -> Iterator[Judged]:
    ahead, behind = tee(references)
    docs = nlp.pipe(_blank(nlp, reference, source) for reference in ahead)
    remarks: Counter[str] = Counter()
    pairs = progress(zip(behind, docs, strict=True), "Tagging", unit="texts")
    for number, (reference, doc) in enumerate(pairs, 1):
        if doc.text != reference.text:
            problem = f"the pipeline's tokenizer changes text {number}, so offsets would be wrong"
            raise InputError(f"{problem}; use another --model", source)
        if reference.has_unknown_spaces:
            remarks["texts saved without their spacing, so a space follows every token"] += 1
        yield _judge(reference, doc, target, remarks)
    notes += [f"{source}: {what}: {count:,}" for what, count in remarks.items()]


def _blank(nlp: Language, reference: Doc, source: Path) -> Doc:
    """The document that `spacy evaluate` would tag."""
    if reference.has_unknown_spaces:
        spaces = [bool(token.whitespace_) for token in reference]
        return Doc(nlp.vocab, words=[token.text for token in reference], spaces=spaces)
    text = reference.text
    if len(text) > nlp.max_length:
        problem = f"a text is longer than the pipeline's limit of {nlp.max_length:,} characters"
        raise InputError(f"{problem}; split it", source)
    return nlp.make_doc(text)


def _judge(reference: Doc, doc: Doc, target: Target, remarks: Counter[str]) -> Judged:
    key = target.spans_key
    gold = {Entity(s.start_char, s.end_char, s.label_) for s in gold_spans(reference, key)}
    found = doc.spans.get(key, ()) if key else doc.ents
    predicted: list[Entity] = []
    unjudged: list[Entity] = []
    distinct = {(span.start_char, span.end_char, span.label_): span for span in found}
    for (start, end, label), span in distinct.items():
        tokens = reference.char_span(start, end, alignment_mode="expand")
        if target.widens and tokens and (tokens.start_char, tokens.end_char) != (start, end):
            remarks["predictions widened to the corpus's tokens, as spaCy's scorer does"] += 1
            start, end = tokens.start_char, tokens.end_char
        entity = Entity(start, end, label, _confidence(span))
        is_known = key in reference.spans or all(token.ent_iob for token in tokens or ())
        (predicted if is_known or entity in gold else unjudged).append(entity)
    return match(reference.text, gold, predicted, unjudged)


def _confidence(span: Span) -> float | None:
    value = span._.confidence if span.has_extension("confidence") else None
    # Another plugin may keep something else under this name.
    return float(value) if isinstance(value, Real) and 0 <= float(value) <= 1 else None
