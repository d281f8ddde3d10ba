import json

import pytest
import spacy
import toy


@pytest.fixture
def write_corpus(tmp_path):
    """Marked sentences, as `toy.parse` reads them, saved as JSON lines."""

    def write(marked, name="corpus.jsonl"):
        records = [{"text": text, "label": spans} for text, spans in map(toy.parse, marked)]
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))
        return tmp_path / name

    return write


@pytest.fixture
def write_ruler(tmp_path):
    """A pipeline of spaCy's own, whose mistakes are known in advance."""

    def write(names, factory="entity_ruler", **config):
        nlp = spacy.blank("zh")
        patterns = [{"pattern": name, "label": label} for name, label in names.items()]
        nlp.add_pipe(factory, config=config).add_patterns(patterns)
        nlp.to_disk(tmp_path / "ruler")
        return tmp_path / "ruler"

    return write


@pytest.fixture(scope="session")
def tagger(tmp_path_factory):
    """The folder of a tagger that stopped early enough to make mistakes."""
    folder = tmp_path_factory.mktemp("tagger")
    toy.trained(steps=12).to_disk(folder)
    return folder
