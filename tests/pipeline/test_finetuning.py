import pytest
import toy
from spacy.tokens import DocBin

import spacy_cgcn
from spacy_cgcn.cli import main

TEXT = "青岚队来到云溪市。"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A pipeline that knows places, and a corpus that marks only teams."""
    folder = tmp_path_factory.mktemp("finetune")
    nlp = toy.trained(labels={"LOC"})
    nlp.to_disk(folder / "base")
    docs = [toy.example(nlp, marked, {"TEAM"}).reference for marked in toy.MARKED]
    DocBin(docs=docs).to_disk(folder / "teams.spacy")
    return folder


def finetune(folder, output, *flags, corpus="teams.spacy"):
    paths = [folder / corpus, "--model", folder / "base", "-o", output]
    return main(["finetune", *map(str, [*paths, *flags])])


def test_learns_the_new_type_and_keeps_the_old(folder, tmp_path, capsys):
    assert finetune(folder, tmp_path, "--dev", folder / "teams.spacy") == 0
    assert capsys.readouterr().out == "TEAM\tP 100.0\tR 100.0\tF1 100.0\n"
    assert toy.ents(spacy_cgcn.load(tmp_path)(TEXT)) == [(0, 3, "TEAM"), (5, 8, "LOC")]


def test_a_complete_corpus_overrules_the_old_types(folder, tmp_path):
    assert finetune(folder, tmp_path, "--complete") == 0
    assert toy.ents(spacy_cgcn.load(tmp_path)(TEXT)) == [(0, 3, "TEAM")]


def test_never_replaces_a_folder_of_other_files(folder, tmp_path, capsys):
    (tmp_path / "thesis.txt").write_text("mine")
    assert finetune(folder, tmp_path) == 1
    assert "name a new one" in capsys.readouterr().err
    assert (tmp_path / "thesis.txt").read_text() == "mine"


@pytest.mark.parametrize("corpus", ["absent.spacy", "base/meta.json"])
def test_a_bad_corpus_gets_one_line(folder, tmp_path, capsys, corpus):
    assert finetune(folder, tmp_path / "out", corpus=corpus) == 1
    error = capsys.readouterr().err
    assert error.count("\n") == 1
    assert corpus.split("/")[-1] in error
    assert not (tmp_path / "out").exists()


def test_the_built_in_pipeline_learns_with_spacys_own_loop():
    nlp = spacy_cgcn.load()
    examples = [toy.example(nlp, "他们在[青岚|STeam]家里吃饭。")]
    assert toy.ents(nlp(examples[0].text)) != [(3, 5, "STeam")]
    optimizer = nlp.resume_training()
    for _ in range(20):
        nlp.update(examples, sgd=optimizer)
    assert toy.ents(nlp(examples[0].text)) == [(3, 5, "STeam")]
