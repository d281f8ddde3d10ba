"""Move an entity's end by one character where it parts a pair of brackets or quotation marks.

A CRF sees only neighbouring tags, so it cannot make one end of a name depend on the other.
"""

import numpy as np

from ..chinese.alphabet import to_codes
from ..model.nn.tags import MAY_END, MAY_START
from ..model.passages import Entities

# As folded. Single quotation marks are left out, since ’ is also an apostrophe.
_PAIRS = (("“", "”"), ("(", ")"), ("《", "》"), ("【", "】"), ("[", "]"))


def pair_brackets(folded: str, permissions: np.ndarray, entities: Entities) -> Entities:
    """Drop a lone mark at an entity's edge, or else take in its partner if that lies just outside.

    `entities` are in order, and `folded` has a line break after the last.
    """
    codes, starts, ends = to_codes(folded), entities.starts.copy(), entities.ends.copy()
    for opener, closer in _PAIRS:
        if opener not in folded and closer not in folded:
            continue
        openers, closers = (np.flatnonzero(codes == ord(mark)) for mark in (opener, closer))
        surplus = _count(openers, starts, ends) - _count(closers, starts, ends)
        for row in np.flatnonzero(np.abs(surplus) == 1).tolist():
            start, end = int(starts[row]), int(ends[row])
            if surplus[row] > 0:
                if folded[start] == opener and folded[start:end].count(opener) == 1:
                    start += 1
                elif folded[end] == closer:
                    end += 1
            elif folded[end - 1] == closer and folded[start:end].count(closer) == 1:
                end -= 1
            elif folded[start - 1] == opener:
                start -= 1
            first = ends[row - 1] if row else 0
            stop = starts[row + 1] if row + 1 < len(starts) else len(folded)
            free = first <= start < end <= stop
            if free and permissions[start] & MAY_START and permissions[end - 1] & MAY_END:
                starts[row], ends[row] = start, end
    return entities._replace(starts=starts, ends=ends)


def _count(places: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return places.searchsorted(ends) - places.searchsorted(starts)
