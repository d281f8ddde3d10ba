"""New sentences for teachers to score: gathered ones with other names in them.

A student that meets each rare name in one sentence learns the pair by heart. From variants it
learns what a name of each type looks like, and what stands around one.
"""

import random
from collections import Counter, defaultdict
from itertools import accumulate

from ...model.passages import Entities, Passages
from ...pipeline.windows import WINDOW

_SWAPPED = 0.5  # The chance that a name is replaced
_SPLICED = 0.5  # The chance that its replacement is made up, from the halves of two names
_DRAWS = 4096

_Mention = tuple[int, int, int]  # Start, end and label


class Variants:
    def __init__(self, seed: int = 0) -> None:
        self._random = random.Random(seed)
        self._sentences: list[tuple[str, list[_Mention]]] = []
        self._counts: Counter[tuple[str, int]] = Counter()

    def learn(self, passages: Passages, entities: Entities) -> None:
        rows = passages.starts.searchsorted(entities.starts, side="right") - 1
        own = entities.shifted(-passages.starts[rows])
        mentions = defaultdict(list)
        for row, start, end, label in zip(*(a.tolist() for a in (rows, *own[:3])), strict=True):
            mentions[row].append((start, end, label))
        lines = passages.text.split("\n")
        for row, found in mentions.items():
            self._sentences.append((lines[row], found))
            self._counts.update((lines[row][start:end], label) for start, end, label in found)

    def write(self, characters: int) -> list[str]:
        """Up to `characters` of them, each once; fewer if there are not so many to be made."""
        names, alike = defaultdict(list), defaultdict(list)
        for name, label in self._counts:
            names[label].append(name)
            alike[label, len(name)].append(name)
        chance, pick = self._random.random, self._random.choice

        def other(label: int) -> str:
            name = pick(names[label])
            if chance() >= _SPLICED:
                return name
            cut = self._random.randint(1, max(1, len(name) - 1))
            return name[:cut] + pick(alike[label, len(name)])[cut:]

        weights = list(accumulate(self._rarity(*sentence) for sentence in self._sentences))
        taken, written = {text for text, _ in self._sentences}, list[str]()
        while weights and weights[-1]:
            before = len(written)
            for text, found in self._random.choices(self._sentences, cum_weights=weights, k=_DRAWS):
                for start, end, label in reversed(found):
                    if chance() < _SWAPPED:
                        text = text[:start] + other(label) + text[end:]
                if text not in taken and len(text) <= WINDOW:
                    if (characters := characters - len(text)) < 0:
                        return written
                    taken.add(text)
                    written.append(text)
            if len(written) - before < _DRAWS // 10:
                break
        return written

    def _rarity(self, text: str, mentions: list[_Mention]) -> float:
        """Each name has one share, divided among its mentions. Numbers are rare but easy."""
        names = ((text[start:end], label) for start, end, label in mentions)
        return sum(1 / self._counts[name] for name in names if not any(map(str.isdigit, name[0])))
