"""Changes to the annotation that the user asks for."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from ..errors import InputError
from ..io.column_names import caseless
from .corpus import Corpus
from .sentence import Sentence


def rename_labels(corpus: Corpus, rename: Mapping[str, str]) -> None:
    """A new name of O removes the entities, and ? makes their characters unknown."""
    counts = Counter(span.label for sentence in corpus for span in sentence.spans)
    if not counts.keys() & rename.keys():
        found = ", ".join(sorted(counts)[:30]) or "none"
        raise InputError(f"no entity is labelled {' or '.join(rename)}; the labels are: {found}")
    for old, new in rename.items():
        if not new.strip() or not new.isprintable():
            raise InputError(f"{old} needs a new name; give a label, O or ?")
        done = {"O": "removed", "?": "made unknown"}.get(new, f"renamed to {new}")
        corpus.notes.append(f"{old} entities {done}: {counts[old]:,}")
    corpus[:] = [_renamed(sentence, rename) for sentence in corpus]


def _renamed(sentence: Sentence, rename: Mapping[str, str]) -> Sentence:
    spans = [span._replace(label=rename.get(span.label, span.label)) for span in sentence.spans]
    unknown = [(start, end) for start, end, label in spans if label == "?"]
    return Sentence(
        sentence.text,
        tuple(span for span in spans if span.label not in ("O", "?")),
        tuple(sorted([*sentence.unknown, *unknown])),
    )


def note_similar_labels(corpus: Corpus) -> None:
    """LOC, loc and ＬＯＣ stay three labels, but the user is likely to have meant one."""
    spellings = defaultdict(list)
    for label in sorted({span.label for sentence in corpus for span in sentence.spans}):
        spellings[caseless(label).strip(".,")].append(label)
    for labels in spellings.values():
        if len(labels) > 1:
            corpus.notes.append(f"{' and '.join(labels)} are separate labels; --rename joins them")


def mark_gaps_unknown(corpus: Corpus) -> None:
    corpus[:] = [replace(sentence, unknown=sentence.gaps()) for sentence in corpus]
