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
from ..io.console import note
from ..pretrained import resolve
from ..training.loop import fit
from .component import EntityTagger
from .custom.folder import staged_output
from .custom.relabelling import load_base, predicted
from .custom.retention import describe_takeovers, find_takeovers, retention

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
    overlap: bool = False,
    seed: int = 0,
) -> dict[str, Any]:
    """Train `base` (default: the built-in pipeline) on a .spacy file and save it to `output`.

    Types that `base` knows and the corpus never marks count as unlabelled, and `base` fills them
    in, unless the corpus is `complete`. Returns the scores on `dev` by type, if it is given.

    A new type that marks what an old one does is refused, unless `overlap` allows it. How well
    the old types were kept is told on standard error, and saved as `meta["retention"]`.
    """
    if steps < 1:
        raise InputError(f"steps is {steps}; give 1 or more")
    base = resolve(base)
    with staged_output(Path(output), [train, dev, base]) as draft:
        nlp, tagger = load_base(base)
        docs = _read_docs(nlp, Path(train))
        dev_docs = [] if dev is None else _read_docs(nlp, Path(dev))
        labelled = {span.label_ for doc in docs for span in doc.ents}
        if not labelled:
            raise InputError("marks no entities; check what `cgcn convert` printed for it", train)
        old, before = tagger.labels, list(predicted(tagger, docs))
        unlabelled = set() if complete else set(old) - labelled
        if not overlap and (takeovers := find_takeovers(docs, before, old, unlabelled)):
            raise InputError(describe_takeovers(takeovers), train)
        before = list(predicted(tagger, dev_docs)) if dev_docs else before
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
        kept = retention(before, list(predicted(tagger, dev_docs or docs)), old)
        _update_card(nlp, scores, kept)
        nlp.to_disk(draft)
    _tell_retention(kept, "dev" if dev_docs else "training")
    return scores


def _tell_retention(kept: dict[str, dict[str, int]], split: str) -> None:
    if not kept:
        note(f"The old types are unchecked: the base finds none in the {split} texts")
        return
    same, found = (sum(row[key] for row in kept.values()) for key in ("kept", "found"))
    by_type = ", ".join(f"{label} {row['kept']}/{row['found']}" for label, row in kept.items())
    note(
        f"Old types: {same / found:.0%} of the {found:,} entities that the base finds in the "
        f"{split} texts are kept ({by_type})"
    )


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


def _update_card(nlp: Language, scores: dict[str, Any], kept: dict[str, Any]) -> None:
    # The base's description of its training text still holds; its scores do not.
    nlp.meta["description"] = f"Fine-tuned from {nlp.meta['name']}. {nlp.meta['description']}"
    nlp.meta["performance"] = {"ents_per_type": scores} if scores else {}
    nlp.meta["retention"] = kept
    nlp.meta.pop("scored_on", None)
    nlp.meta["notes"] = nlp.meta.get("notes", "").partition("\n\n")[0]
