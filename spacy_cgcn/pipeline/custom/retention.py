"""What fine-tuning does to the types that a pipeline already knows."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from .relabelling import Entity, marked

_FEWEST_SHARED = 5  # Fewer may be the tagger's own mistakes.
_TAKEOVER_SHARE = 0.5


class Takeover(NamedTuple):
    new: str
    old: str
    shared: int  # Entities that have both types
    found: int  # Entities of the old type


def find_takeovers(
    docs: Sequence[Doc],
    found: Sequence[list[Entity]],
    known: Collection[str],
    to_keep: Collection[str],
) -> list[Takeover]:
    """New types that `docs` give to most of what the tagger has `found` of a type `to_keep`.

    The two must also agree on a fair part of the new type: in text unlike its own, a tagger puts
    a few stray entities on any kind of name.
    """
    totals = Counter(label for entities in found for _, _, label in entities)
    new_totals: Counter[str] = Counter()
    shared: Counter[tuple[str, str]] = Counter()
    for doc, entities in zip(docs, found, strict=True):
        new = {(start, end): label for start, end, label in marked(doc) if label not in known}
        new_totals.update(new.values())
        shared.update((new[start, end], old) for start, end, old in entities if (start, end) in new)
    return [
        Takeover(new, old, count, totals[old])
        for (new, old), count in shared.most_common()
        if old in to_keep
        and count >= max(_FEWEST_SHARED, _TAKEOVER_SHARE * totals[old], new_totals[new] / 5)
    ]


def describe_takeovers(takeovers: Sequence[Takeover]) -> str:
    facts = ", and ".join(
        f"{one.new} marks {one.shared:,} of the {one.found:,} {one.old} entities"
        for one in takeovers
    )
    renames = {one.new: one.old for one in reversed(takeovers)}
    flag = ",".join(f"{new}={old}" for new, old in reversed(renames.items()))
    return (
        f"{facts} that the pipeline finds here, so it would forget the old type. Keep the old name "
        f"with `cgcn convert --rename {flag}`, learn only your types with `cgcn train`, or accept "
        "the loss with --overlap"
    )


def retention(
    before: Sequence[list[Entity]], after: Sequence[list[Entity]], labels: Sequence[str]
) -> dict[str, dict[str, int]]:
    """For each old type, how many entities were `found` before, and how many of them are `kept`."""
    found = Counter(label for entities in before for _, _, label in entities)
    kept = Counter(
        label for old, new in zip(before, after, strict=True) for _, _, label in set(old) & set(new)
    )
    return {label: {"found": found[label], "kept": kept[label]} for label in labels if found[label]}
