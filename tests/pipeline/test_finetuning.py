import shutil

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
    printed = capsys.readouterr()
    assert printed.out == "TEAM\tP 100.0\tR 100.0\tF1 100.0\n"
    assert "100% of the 60 entities that the base finds in the dev texts" in printed.err
    assert toy.ents(spacy_cgcn.load(tmp_path)(TEXT)) == [(0, 3, "TEAM"), (5, 8, "LOC")]


def test_a_new_type_that_takes_over_an_old_one_needs_a_choice(folder, tmp_path, capsys):
    nlp, corpus = toy.blank(), tmp_path / "cities.spacy"
    marked = (marked.replace("LOC", "CITY") for marked in toy.MARKED)
    DocBin(docs=[toy.example(nlp, one).reference for one in marked]).to_disk(corpus)
    assert finetune(folder, tmp_path / "out", corpus=corpus) == 1
    error = capsys.readouterr().err
    assert "CITY marks 60 of the 60 LOC" in error and "--rename CITY=LOC`" in error
    assert not (tmp_path / "out").exists()
    assert finetune(folder, tmp_path / "out", "--overlap", "--steps=1", corpus=corpus) == 0


def test_a_complete_corpus_overrules_the_old_types(folder, tmp_path, capsys):
    assert finetune(folder, tmp_path, "--complete") == 0
    assert "kept (LOC 0/60)" in capsys.readouterr().err
    assert toy.ents(spacy_cgcn.load(tmp_path)(TEXT)) == [(0, 3, "TEAM")]


def test_never_replaces_a_folder_of_other_files(folder, tmp_path, capsys):
    (tmp_path / "thesis.txt").write_text("mine")
    assert finetune(folder, tmp_path) == 1
    assert "name a new one" in capsys.readouterr().err
    assert (tmp_path / "thesis.txt").read_text() == "mine"


def test_someone_elses_meta_json_does_not_make_a_pipeline(folder, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "meta.json").write_text('{"name": "mine"}')
    assert finetune(folder, tmp_path) == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == [".git", "meta.json"]


def test_the_base_is_not_replaced(folder, capsys):
    assert finetune(folder, folder / "base") == 1
    assert "both read and written" in capsys.readouterr().err


def test_an_earlier_pipeline_is_replaced_but_for_the_notes_in_it(folder, tmp_path):
    shutil.copytree(folder / "base", tmp_path, dirs_exist_ok=True)
    notes = [tmp_path / name for name in ("notes.txt", "vocab/notes.txt", "cgcn_ner/notes.txt")]
    for path in notes:
        path.write_text("mine")
    assert finetune(folder, tmp_path, "--steps=1") == 0
    assert spacy_cgcn.load(tmp_path).meta["description"].startswith("Fine-tuned")
    assert {path.read_text() for path in notes} == {"mine"}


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
