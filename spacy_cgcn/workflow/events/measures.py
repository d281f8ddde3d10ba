"""How well event records agree with the labelled articles."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

Record = dict[str, Any]


def shares(labels: Sequence[Record], records: Sequence[Record]) -> dict[str, tuple[int, int]]:
    """For each measure, how many are right, and of how many. Records are as `predict`'s."""
    verdicts = defaultdict(list)
    for label, record in zip(labels, records, strict=True):
        for measure, is_right in _judge(label, record["event"]):
            verdicts[measure].append(is_right)
        if record["kept"]:
            verdicts["kept articles that are sport"].append(bool(label["sport"]))
        if label["sport"]:
            verdicts["sport that is kept"].append(record["kept"])
            verdicts["sport"].append(record["sport"] == label["sport"])
    return {measure: (sum(found), len(found)) for measure, found in sorted(verdicts.items())}


def _judge(label: Record, event: Record | None) -> Iterator[tuple[str, bool]]:
    """An article that gets no event is wrong in every labelled field."""
    if not label["names"]:
        yield "no event where there is none", event is None
        return
    yield "name", event is not None and event["name"] in label["names"]
    for field in ("province", "city", "date"):
        if label[field] and not (field == "city" and label["province"] == "abroad"):
            yield field, event is not None and event[field] == label[field]
        elif not label[field] and field != "city":
            yield f"no {field} where none is shown", not (event and event[field])


def b_cubed(pairs: Iterable[tuple[Hashable, Hashable]]) -> tuple[float, float]:
    """Precision and recall of a clustering, from each item's found and true cluster."""
    both = Counter(pairs)
    found, true = (Counter(pair[side] for pair in both.elements()) for side in (0, 1))
    precision = sum(n * n / found[ours] for (ours, _), n in both.items())
    recall = sum(n * n / true[theirs] for (_, theirs), n in both.items())
    return precision / both.total(), recall / both.total()
