"""The character graph, read out of a trained `cgcn_ner`."""

from pathlib import Path

import numpy as np
from spacy.language import Language

from ...chinese.alphabet import fold
from ...errors import InputError
from ...model.nn.gcn import CharGCN
from ...pipeline.component import EntityTagger

Neighbours = dict[str, float]


class CharacterGraph:
    def __init__(self, nlp: Language, name: str | Path) -> None:
        shims = [pipe.shim for _, pipe in nlp.components if isinstance(pipe, EntityTagger)]
        layers = [
            (shim.inventory.characters, layer)
            for shim in shims
            if shim.is_ready
            for layer in shim.network.modules()
            if isinstance(layer, CharGCN)
        ]
        if not layers:
            raise InputError(
                "has no character graph; give a pipeline with a trained cgcn_ner", name
            )
        self._name = name
        self._characters, gcn = layers[0]  # Row 0 is for unknown characters, and has no edges.
        self._targets, self._offsets = gcn.neighbours.cpu().numpy(), gcn.offsets.cpu().numpy()
        # The vectors that chose the edges are not saved; the table started from them.
        table = gcn.table.detach().cpu().numpy()  # (characters + 1, width)
        table = table - table[1:].mean(axis=0)
        self._directions = table / np.linalg.norm(table, axis=1, keepdims=True).clip(min=1e-9)

    def node_for(self, character: str) -> str:
        if "\ud800" <= character <= "\udfff":
            raise InputError("the character did not arrive as text; set the terminal to UTF-8")
        if (node := fold(character)) not in self._characters:
            raise InputError(
                f"{character} (U+{ord(character):04X}) is not among the {len(self._characters):,} "
                f"characters of {self._name}, which reads it as unknown; try another"
            )
        return node

    def neighbours(self, node: str) -> Neighbours:
        """Those that `node` is averaged with, apart from itself."""
        row = self._characters.index(node) + 1
        rows = self._targets[self._offsets[row] : self._offsets[row + 1]]
        rows = rows[(rows != row) & (rows != 0)]
        cosines = self._directions[rows] @ self._directions[row]
        order = np.argsort(-cosines, kind="stable")
        return {self._characters[rows[place] - 1]: float(cosines[place]) for place in order}
