import json
import pickle
import shutil

import pytest
import spacy
import toy

import spacy_cgcn
from spacy_cgcn import InputError
from spacy_cgcn.cli import main
from spacy_cgcn.pretrained import SPORTS

TEXTS = ["青岚队来到云溪市。", "昨天苍狼队在𠮷水镇获胜！"]


@pytest.fixture(scope="module")
def nlp():
    return toy.trained()


@pytest.fixture
def folder(nlp, tmp_path):
    nlp.to_disk(tmp_path / "model")
    return tmp_path / "model"


def test_every_way_of_saving_keeps_the_answers_exactly(nlp, folder):
    from_bytes = toy.blank().from_bytes(nlp.to_bytes())
    for copy in (spacy.load(folder), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert copy.get_pipe("cgcn_ner").labels == ("LOC", "TEAM")
        assert toy.answers(copy.pipe(TEXTS)) == toy.answers(nlp.pipe(TEXTS))


def test_an_uninitialized_pipeline_saves_its_labels(tmp_path):
    nlp = toy.blank()
    nlp.get_pipe("cgcn_ner").add_label("LOC")
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert loaded.get_pipe("cgcn_ner").labels == ("LOC",)
    with pytest.raises(ValueError, match="initialize"):
        loaded("云溪市")


def test_loading_never_unpickles(folder, monkeypatch):
    for name in ("load", "loads", "Unpickler"):
        monkeypatch.setattr(pickle, name, None)
    monkeypatch.setattr("torch.load", None)
    assert spacy.load(folder)(TEXTS[0]).ents


def test_a_later_format_asks_for_an_upgrade(folder):
    path = folder / "cgcn_ner" / "cfg"
    settings = json.loads(path.read_bytes())
    assert settings["format_version"] == 1
    path.write_text(json.dumps({**settings, "format_version": 2}))
    with pytest.raises(InputError, match="upgrade spacy-cgcn"):
        spacy.load(folder)


@pytest.mark.parametrize("share", [0, 0.5, None])
@pytest.mark.parametrize(
    "name", ["cgcn_ner/model.safetensors", "cgcn_ner/cfg", "config.cfg", "meta.json"]
)
def test_a_truncated_or_missing_file_is_refused(folder, name, share):
    data = (folder / name).read_bytes()
    (folder / name).unlink()
    # A config that is cut after its components can still be a whole one.
    data = data.partition(b"[corpora]")[0] if name == "config.cfg" else data
    if share is not None:
        (folder / name).write_bytes(data[: int(len(data) * share)])
    with pytest.raises(InputError, match="model") as caught:
        spacy_cgcn.load(folder)
    assert "\n" not in str(caught.value)


def test_weights_of_another_model_are_refused(folder):
    shutil.copytree(SPORTS / "cgcn_ner", folder / "cgcn_ner", dirs_exist_ok=True)
    with pytest.raises(InputError, match="do not fit"):
        spacy_cgcn.load(folder)


@pytest.mark.parametrize("name", ["foreign", "absent"])
def test_a_folder_that_is_no_pipeline_gets_one_line(tmp_path, capsys, name):
    (tmp_path / "foreign").mkdir()
    (tmp_path / "foreign" / "pytorch_model.bin").write_bytes(pickle.dumps({}))
    (tmp_path / "text.txt").write_text("云溪市", encoding="utf-8")
    assert main(["extract", str(tmp_path / "text.txt"), "--model", str(tmp_path / name)]) == 1
    output, error = capsys.readouterr()
    assert (output, error.count("\n")) == ("", 1)
    assert name in error


def test_settings_set_in_python_survive_unless_the_config_has_changed_since(folder, tmp_path):
    nlp = spacy.load(folder)
    nlp.get_pipe("cgcn_ner").threshold = 0.9
    nlp.to_disk(folder)
    spacy.load(folder).to_disk(tmp_path / "again")
    for copy in (spacy.load(tmp_path / "again"), toy.blank().from_bytes(nlp.to_bytes())):
        assert copy.get_pipe("cgcn_ner").threshold == 0.9
    overridden = spacy.load(folder, config={"components.cgcn_ner.threshold": 0.5})
    assert overridden.get_pipe("cgcn_ner").threshold == 0.5


def test_exclude_leaves_out_the_weights_or_the_settings(nlp, tmp_path):
    tagger = nlp.get_pipe("cgcn_ner")
    for name, left in (("model", "cfg"), ("cfg", "model.safetensors")):
        tagger.to_disk(tmp_path / name, exclude=[name])
        assert [path.name for path in (tmp_path / name).iterdir()] == [left]
        for copy in (
            toy.blank().get_pipe("cgcn_ner").from_disk(tmp_path / name, exclude=[name]),
            toy.blank().get_pipe("cgcn_ner").from_bytes(tagger.to_bytes(), exclude=[name]),
        ):
            assert (copy.labels, copy.shim.is_ready) == (tagger.labels, name == "cfg")
