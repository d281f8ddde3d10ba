"""Tag a text of any length: sentence by sentence, and in overlapping windows past that."""

from collections.abc import Callable, Iterator

import numpy as np

from ..chinese.sentences import sentences
from ..model.passages import Entities, Passages

WINDOW = 256
OVERLAP = 64
_CHARACTERS_AT_ONCE = 1 << 16


def tag_in_windows(
    folded: str, permissions: np.ndarray, predict: Callable[[Passages], Entities]
) -> Entities:
    """The entities of `folded`, in order and without overlap."""
    windows = _windows(folded)
    found, owners = [], []
    for group in _groups(windows):
        spans = windows[group].tolist()
        passages = Passages.join(
            [folded[start:end] for start, end in spans],
            [permissions[start:end] for start, end in spans],
        )
        entities = predict(passages)
        rows = passages.starts.searchsorted(entities.starts, side="right") - 1
        found.append(entities.shifted((windows[group, 0] - passages.starts)[rows]))
        owners.append(rows + group.start)
    if not found:
        return Entities.none()
    return _stitch(Entities.concatenate(found), np.concatenate(owners), windows)


def _windows(folded: str) -> np.ndarray:
    windows = []
    for start, end in sentences(folded):
        while end - start > WINDOW:
            windows.append((start, start + WINDOW))
            start += WINDOW - OVERLAP
        windows.append((start, end))
    return np.array(windows, np.int64).reshape(-1, 2)


def _groups(windows: np.ndarray) -> Iterator[slice]:
    first = 0
    while first < len(windows):
        stop = int(windows[:, 0].searchsorted(windows[first, 0] + _CHARACTERS_AT_ONCE))
        yield slice(first, stop)
        first = stop


def _stitch(entities: Entities, owners: np.ndarray, windows: np.ndarray) -> Entities:
    """Where two windows overlap, take the first's entities up to a seam and the second's after."""
    overlapping = np.flatnonzero(windows[:-1, 1] > windows[1:, 0])
    if not len(overlapping):
        return entities
    kept = np.ones(len(owners), bool)
    bounds = owners.searchsorted(np.arange(len(windows) + 1))
    for left in overlapping.tolist():
        first, middle, stop = bounds[left : left + 3]
        starts, ends = entities.starts[first:stop], entities.ends[first:stop]
        seam = _seam(windows[left + 1, 0], starts, ends)
        before, after = slice(first, middle), slice(middle, stop)
        kept[before] &= entities.starts[before] < seam
        reach = entities.ends[before][kept[before]].max(initial=seam)
        kept[after] &= entities.starts[after] >= reach
    return entities.select(kept)


def _seam(overlap_start: int, starts: np.ndarray, ends: np.ndarray) -> int:
    """The place nearest the overlap's middle that no entity crosses; failing that, the middle."""
    places = overlap_start + np.arange(1, OVERLAP)
    crossed = ((starts < places[:, None]) & (places[:, None] < ends)).any(axis=1)
    return int(places[np.argmin(np.abs(places - overlap_start - OVERLAP // 2) + OVERLAP * crossed)])
