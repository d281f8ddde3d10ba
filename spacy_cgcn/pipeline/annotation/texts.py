"""Many texts as the one string that the tagger reads, and the way back to offsets in each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np

from ...chinese.alphabet import LINE_BREAK, SPACE, fold, to_codes
from ...model.nn.tags import MAY_COVER, UNRESTRICTED
from ...model.passages import Entities
from ..wrapping import find_wraps, without_wraps

# Commas and brackets are left out: folded, they are also the Chinese ones that follow an address.
_ASCII_RUN = re.compile(r"[A-Za-z0-9][A-Za-z0-9._~:/?#@&=+%-]{5,}")
_ADDRESS = re.compile(
    r"(?:https?:/|ftp:/|www\.).*"
    r"|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}"
    r"|(?<![\w.-])(?:[\w-]+\.)+(?:com|net|org|gov|edu|cn|hk|tw|io|cc|tv|me|ly)/.*",
    re.IGNORECASE,
)
_ADDRESS_LABEL = re.compile(
    "mail|link|website|homepage|contact|(?<![a-z])(?:url|uri|web)(?![a-z])|邮|网址|链接|联系",
    re.IGNORECASE,
)


class TextBatch:
    """`folded` holds the texts unwrapped, each followed by a line break."""

    def __init__(self, texts: Sequence[str]) -> None:
        starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
        self.starts = np.array(starts)  # (texts + 1,), in the texts as given and joined
        wraps = [
            (first + start, first + end, spaced)
            for first, text in zip(starts, texts, strict=False)
            for start, end, spaced in find_wraps(text)
        ]
        self.folded, self.offsets = without_wraps(fold("\n".join(texts) + "\n"), wraps)

    def permissions(self, labels: Iterable[str]) -> np.ndarray:
        """The MAY_ bits of each folded character.

        No entity has a blank at either end, or lies in a web or e-mail address, unless one of
        the tagger's `labels` is for those.
        """
        codes = to_codes(self.folded)
        bits = np.full(len(codes), UNRESTRICTED, np.uint8)
        bits[(codes == SPACE) | (codes == LINE_BREAK)] = MAY_COVER
        addresses = list(_addresses(self.folded))
        if addresses and not any(map(_ADDRESS_LABEL.search, labels)):
            for start, end in addresses:
                bits[start:end] = 0
        return bits

    def as_given(self, entities: Entities) -> Entities:
        """Entities of `folded`, with offsets in the texts as given and joined."""
        return entities._replace(
            starts=self.offsets[entities.starts], ends=self.offsets[entities.ends - 1] + 1
        )

    def by_text(self, entities: Entities) -> Iterator[tuple[int, int, int, int, float]]:
        """For each entity of `folded`: its text's number, start, end, label and confidence."""
        entities = self.as_given(entities)
        owners = self.starts.searchsorted(entities.starts, side="right") - 1
        columns = (owners, *entities.shifted(-self.starts[owners]))
        return zip(*(column.tolist() for column in columns), strict=True)


def _addresses(folded: str) -> Iterator[tuple[int, int]]:
    for run in _ASCII_RUN.finditer(folded):
        for address in _ADDRESS.finditer(run[0]):
            yield run.start() + address.start(), run.start() + address.end()
