"""The tag scheme: O, then begin, middle, end and single for each label.

A new label appends its four tags, so a tag's number never changes.
"""

import torch
from torch import Tensor

OUTSIDE = 0
UNKNOWN = -1  # In gold tags only: any tag may be right.
BEGIN, MIDDLE, END, SINGLE = range(4)

# What an entity may do at a character. With none of them, the character is outside.
MAY_START, MAY_END, MAY_COVER = 1, 2, 4
UNRESTRICTED = MAY_START | MAY_END | MAY_COVER


def count_tags(n_labels: int) -> int:
    return 1 + 4 * n_labels


def tag_of(label: int, position: int) -> int:
    return 1 + 4 * label + position


def entity_tags(label: int, size: int) -> list[int]:
    positions = [BEGIN, *[MIDDLE] * (size - 2), END] if size > 1 else [SINGLE]
    return [tag_of(label, position) for position in positions]


def legal_transitions(n_labels: int) -> tuple[Tensor, Tensor, Tensor]:
    """Which tags may come first (tags,), follow one another (from, to), and come last (tags,)."""
    first = torch.tensor([True] + [True, False, False, True] * n_labels)
    last = torch.tensor([True] + [False, False, True, True] * n_labels)
    label = (torch.arange(count_tags(n_labels)) + 3) // 4
    continues = ~last[:, None] & ~first[None, :] & (label[:, None] == label[None, :])
    return first, (last[:, None] & first[None, :]) | continues, last


def tags_permitted(n_labels: int) -> Tensor:
    """For each combination of the MAY_ bits, the tags that it leaves: (8, tags)."""
    by_position = [MAY_COVER | MAY_START, MAY_COVER, MAY_COVER | MAY_END, UNRESTRICTED]
    needed = torch.tensor([0] + by_position * n_labels)
    return torch.arange(8)[:, None] & needed == needed
