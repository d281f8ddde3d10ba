"""Tag strings directly, for a pipeline that is only our character tokenizer and our tagger.

Making each `Doc` and reading its spans back is work that the output does not need.
"""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from ..pipeline.annotation.texts import TextBatch
from ..pipeline.component import EntityTagger
from ..pipeline.tokenizer import CharTokenizer


def lone_tagger(nlp: Language) -> EntityTagger | None:
    pipes = [pipe for _, pipe in nlp.pipeline]
    is_plain = type(nlp.tokenizer) is CharTokenizer and list(map(type, pipes)) == [EntityTagger]
    return pipes[0] if is_plain else None  # type: ignore[return-value]


def entity_records(tagger: EntityTagger, texts: Sequence[str]) -> list[list[dict[str, Any]]]:
    """For each text, its `ents` as `cgcn extract` writes them."""
    batch, labels = TextBatch(texts), tagger.labels
    entities = tagger.find_entities(batch.folded, batch.permissions(labels))
    records: list[list[dict[str, Any]]] = [[] for _ in texts]
    for owner, start, end, label, confidence in batch.by_text(entities):
        record = {"start": start, "end": end, "label": labels[label]}
        text = texts[owner][start:end]
        records[owner].append(record | {"text": text, "confidence": round(confidence, 4)})
    return records
