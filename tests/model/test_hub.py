import re
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

import spacy_cgcn
from spacy_cgcn.model import hub


@pytest.mark.parametrize(
    ("error", "cause"),
    [(EntryNotFoundError, "has no safetensors"), (LocalEntryNotFoundError, "the network")],
)
def test_a_hub_model_without_safetensors_is_refused(monkeypatch, error, cause):
    def download(name, file, revision):
        raise error(file)

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(hub, "_library", object)  # Loading anything would fail another way.
    with pytest.raises(spacy_cgcn.InputError, match=f"someone/pickled: .*{cause}"):
        hub.read_pretrained("someone/pickled", ["云"])


def test_the_models_that_we_name_are_fetched_at_a_commit(monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda name, file, revision: revision)
    configs = "".join(path.read_text("utf-8") for path in Path(__file__).parents[2].glob("*/*.cfg"))
    names = set(re.findall(r'(?m)^name = "([\w-]+/[\w-]+)"', configs))
    assert names
    for name in names:
        assert re.fullmatch("[0-9a-f]{40}", str(hub.hub_file(name, "vocab.txt")))
