"""Universal NER's Chinese GSDSimp: labelled by that project's annotators, and never trained on."""

from pathlib import Path

from ...corpus.sentence import Sentence, Span

# The general pipeline's types that UNER has too, under UNER's names
TYPES = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC"}


def read(downloads: Path, split: str) -> list[Sentence]:
    content = (downloads / f"general/uner/zh_gsdsimp-ud-{split}.iob2").read_bytes().decode()
    return [_sentence(block.split("\n")) for block in content.strip().split("\n\n")]


def _sentence(lines: list[str]) -> Sentence:
    """The text comes from the comment above the words, which alone has its spaces."""
    text = next(line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
    spans: list[Span] = []
    end = 0
    for _, word, tag, *_ in (line.split("\t") for line in lines if not line.startswith("#")):
        start = text.index(word, end)
        end = start + len(word)
        if tag.startswith("B-"):
            spans.append(Span(start, end, tag[2:]))
        elif tag.startswith("I-"):
            spans[-1] = spans[-1]._replace(end=end)
    return Sentence(text, tuple(spans))
