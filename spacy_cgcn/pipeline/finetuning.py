"""Teach a saved pipeline new labels or a new domain, keeping what it knew."""

import zlib
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from thinc.api import fix_random_seed

from ..errors import InputError
from ..io.output import staged_pipeline
from ..pretrained import resolve
from ..training.loop import fit
from .component import EntityTagger, find_tagger
from .loading import load_pipeline

_BATCH_TOKENS = 700
_LEARN_RATE = 0.002
_DROPOUT = 0.35
_MIN_CONFIDENCE = 0.8  # Below this, an entity that the base model finds is left unknown.


def finetune(
    train: str | Path,
    output: str | Path,
    *,
    base: str | Path | None = None,
    dev: str | Path | None = None,
    steps: int = 300,
    complete: bool = False,
    seed: int = 0,
) -> dict[str, Any]:
    """Train `base` (default: the built-in pipeline) on a .spacy file and save it to `output`.

    Types that `base` knows and the corpus never marks count as unlabelled, and `base` fills them
    in, unless the corpus is `complete`. Returns the scores on `dev` by type, if it is given.
    """
    if steps < 1:
        raise InputError(f"steps is {steps}; give 1 or more")
    base = resolve(base)
    with staged_pipeline(Path(output), [train, dev, base]) as draft:
        nlp = load_pipeline(base)
        tagger = find_tagger(nlp)
        if tagger is None:
            raise InputError("has no cgcn_ner component; choose a pipeline trained with one", base)
        docs = _read_docs(nlp, Path(train))
        dev_docs = [] if dev is None else _read_docs(nlp, Path(dev))
        labelled = {span.label_ for doc in docs for span in doc.ents}
        if not labelled:
            raise InputError("marks no entities; check what `cgcn convert` printed for it", train)
        unlabelled = set() if complete else set(tagger.labels) - labelled
        _fill_in(tagger, docs, unlabelled)
        fix_random_seed(seed)
        tagger.prepare_for(examples := _examples(nlp, docs))
        fit(
            nlp,
            tagger.name,
            examples,
            steps=steps,
            learn_rate=_LEARN_RATE,
            dropout=_DROPOUT,
            batch_size=_BATCH_TOKENS,
        )
        scores = nlp.evaluate(_examples(nlp, dev_docs))["ents_per_type"] if dev_docs else None
        scores = {label: row for label, row in (scores or {}).items() if label not in unlabelled}
        _update_card(nlp, scores)
        nlp.to_disk(draft)
    return scores


def _read_docs(nlp: Language, path: Path) -> list[Doc]:
    if not path.is_file():
        raise InputError("no such file; check the path", path)
    try:
        return list(DocBin().from_disk(path).get_docs(nlp.vocab))
    except (ValueError, KeyError, zlib.error) as error:
        raise InputError("not a .spacy file; make one with `cgcn convert`", path) from error


def _examples(nlp: Language, docs: Sequence[Doc]) -> list[Example]:
    return [Example(nlp.make_doc(doc.text), doc) for doc in docs]


def _fill_in(tagger: EntityTagger, docs: Sequence[Doc], labels: Collection[str]) -> None:
    """Add the entities of types `labels` that the tagger finds around those of the corpus."""
    saved = tagger.threshold, tagger.spans_key
    tagger.threshold, tagger.spans_key = 0.0, None
    for doc, tagged in zip(docs, tagger.pipe(doc.copy() for doc in docs), strict=True):
        confident: list[Span] = []
        uncertain: list[Span] = []
        for span in tagged.ents:
            if span.label_ in labels:
                own = Span(doc, span.start, span.end, span.label_)
                (confident if span._.confidence >= _MIN_CONFIDENCE else uncertain).append(own)
        doc.set_ents(confident, missing=uncertain, default="unmodified")
    tagger.threshold, tagger.spans_key = saved


def _update_card(nlp: Language, scores: dict[str, Any]) -> None:
    # The base's description of its training text still holds; its scores do not.
    nlp.meta["description"] = f"Fine-tuned from {nlp.meta['name']}. {nlp.meta['description']}"
    nlp.meta["performance"] = {"ents_per_type": scores} if scores else {}
    nlp.meta["notes"] = nlp.meta.get("notes", "").partition("\n\n")[0]
