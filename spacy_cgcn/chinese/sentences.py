"""The sentences that the networks read."""

import re
from collections.abc import Iterator

# Only 。 and line breaks end a sentence: ! and ? also occur inside names and titles.
_SENTENCE = re.compile(r"[^ \n](?:[^。\n]*[^。\n ])?(?: *。[。”’)]*)?")


def sentences(folded: str) -> Iterator[tuple[int, int]]:
    """Start and end of each sentence of folded text, without the white space around it."""
    return (match.span() for match in _SENTENCE.finditer(folded))
