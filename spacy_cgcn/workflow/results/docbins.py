"""SportsNER's sentences with their entities and labelled results."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from spacy.vocab import Vocab

from ...chinese.alphabet import fold
from ...corpus.sentence import Sentence
from ...errors import InputError
from ...model.results.reading import read
from ...model.results.statement import Result
from ...pipeline.results.records import from_record, set_results, to_record
from ...pipeline.tokenizer import CharTokenizer

RESULTS = Path("assets/sportsner_results.jsonl")
# Further training sentences, those on which earlier models were least sure, with their own spans
HARD_RESULTS = Path("assets/sportsner_results_hard.jsonl")
# Dev has too few results to choose by. These are of other documents, drawn at random.
HELD_OUT_RESULTS = Path("assets/sportsner_results_held_out.jsonl")

Labelled = tuple[Sentence, list[Result]]


def read_labels(path: Path) -> dict[str, list[Result]]:
    """By the sentence's checksum."""
    labels = {}
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            label = json.loads(line)
            labels[label["sha1"]] = [from_record(record, int) for record in label["results"]]
        except (ValueError, KeyError, TypeError):
            raise InputError("not a line of results; restore this file", path, number) from None
    return labels


def may_state_result(sentence: Sentence) -> bool:
    """The network never reads the others, so there is nothing to learn from them."""
    return read(fold(sentence.text), sentence.spans).may_state_result


def with_results(sentences: Iterable[Sentence], labels: dict[str, list[Result]]) -> list[Labelled]:
    """A sentence without a line has no word that hints at a result, and counts as stating none."""
    return [(s, labels.get(hashlib.sha1(s.text.encode()).hexdigest()[:12], [])) for s in sentences]


def labelled_docs(labelled: Iterable[Labelled]) -> DocBin:
    tokenizer, docs = CharTokenizer(Vocab()), DocBin(store_user_data=True)
    for sentence, results in labelled:
        doc = tokenizer(sentence.text)
        spans = [Span(doc, *span) for span in sentence.spans]
        doc.set_ents(spans)
        set_results(doc, [to_record(result, spans.__getitem__) for result in results])
        docs.add(doc)
    return docs


def read_docs(path: Path, nlp: Language) -> list[Doc]:
    if not path.is_file():
        raise InputError("no such file; run the step results-prepare", path)
    return list(DocBin().from_disk(path).get_docs(nlp.vocab))


def untagged(docs: Iterable[Doc], nlp: Language) -> list[Example]:
    return [Example(nlp.make_doc(doc.text), doc) for doc in docs]
