"""A conditional logit: a softmax over each example's candidates, with an L2 penalty."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from ...news.events.ranking import Features

# A feature seen with fewer competitions would only remember those.
_FEWEST_GROUPS = 3
# A competition with n articles weighs as n to the power 1 - _DAMPING.
_DAMPING = 0.25


class Choice(NamedTuple):
    candidates: list[Features]
    is_right: list[bool]  # At least one is.
    group: str  # Articles on one competition are alike, and share a group.


def fit(choices: Sequence[Choice], penalty: float) -> dict[str, float]:
    choices = [choice for choice in choices if len(choice.candidates) > 1]
    seen = {(name, c.group) for c in choices for features in c.candidates for name in features}
    names = sorted(name for name, n in Counter(n for n, _ in seen).items() if n >= _FEWEST_GROUPS)
    if not names:
        return {}
    matrix = _matrix([features for c in choices for features in c.candidates], names)
    is_right = np.array([right for choice in choices for right in choice.is_right])
    owner = np.repeat(np.arange(len(choices)), [len(choice.candidates) for choice in choices])
    sizes = Counter(choice.group for choice in choices)
    importance = np.array([sizes[choice.group] ** -_DAMPING for choice in choices])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights  # (candidates,)
        log_all, share_all = _softmax(scores, owner)
        log_right, share_right = _softmax(np.where(is_right, scores, -np.inf), owner)
        value = importance @ (log_all - log_right) + penalty / 2 * weights @ weights
        return value, matrix.T @ (importance[owner] * (share_all - share_right)) + penalty * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x.round(3)
    return {name: float(weight) for name, weight in zip(names, weights, strict=True) if weight}


def _matrix(rows: list[Features], names: list[str]) -> csr_array:
    """Shape (candidates, features)."""
    columns = {name: column for column, name in enumerate(names)}
    cells = [
        (value, row, columns[name])
        for row, features in enumerate(rows)
        for name, value in features.items()
        if name in columns
    ]
    values, *places = zip(*cells, strict=True)
    return csr_array((values, tuple(places)), shape=(len(rows), len(names)))


def _softmax(scores: np.ndarray, owner: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each example's log-sum-exp, and each candidate's probability within its example."""
    totals = np.logaddexp.reduceat(scores, np.flatnonzero(np.diff(owner, prepend=-1)))
    return totals, np.exp(scores - totals[owner])
