import json

import pytest
import spacy
import toy

from spacy_cgcn.cli import main
from spacy_cgcn.pipeline.custom.relabelling import load_base, relabel
from spacy_cgcn.training import checkpoint

RENAMED = [marked.replace("LOC", "CITY").replace("TEAM", "CLUB") for marked in toy.MARKED]


def write_corpus(path, sentences):
    records = ({"text": text, "label": spans} for text, spans in map(toy.parse, sentences))
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(map(json.dumps, records)))
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("train")
    toy.trained().to_disk(folder / "base")
    write_corpus(folder / "clubs.jsonl", RENAMED)
    return folder


def train(folder, output, *flags, corpus="clubs.jsonl"):
    words = [folder / corpus, "--model", folder / "base", "-o", output, "--epochs=5", *flags]
    return main(["train", *map(str, words)])


def test_a_corpus_becomes_a_pipeline_with_scores_and_a_card(folder, tmp_path, capsys):
    output = tmp_path / "My $clubs"
    assert train(folder, output) == 0
    printed = capsys.readouterr()
    assert "No dev file: took" in printed.err
    assert "Scores on dev:\nCITY\tP 100.0\tR 100.0\tF1 100.0\n" in printed.out
    nlp = spacy.load(output)
    assert toy.ents(nlp("青岚队来到云溪市。")) == [(0, 3, "CLUB"), (5, 8, "CITY")]
    assert nlp.meta["name"] == "cgcn_my_clubs"
    assert "| `CLUB` | 100.0 |" in (output / "README.md").read_text("utf-8")
    assert "running" not in (output / "config.cfg").read_text("utf-8")
    assert list(tmp_path.iterdir()) == [output]


def test_new_labels_start_from_the_old_ones_that_they_resemble(folder):
    nlp, tagger = load_base(folder / "base")
    relabel(tagger, [toy.example(nlp, marked).reference for marked in RENAMED])
    for text, spans in map(toy.parse, RENAMED[::7]):
        assert toy.ents(nlp(text)) == spans


def test_a_stopped_run_goes_on_and_replaces_only_its_own_files(folder, tmp_path, capsys):
    save, output = checkpoint.save, tmp_path / "out"

    def save_and_stop(place, progress, nlp):
        save(place, progress, nlp)
        if progress.steps == 3:
            raise KeyboardInterrupt

    assert train(folder, output) == 0
    weights = (output / "cgcn_ner/model.safetensors").read_bytes()
    (output / "dist").mkdir()
    for name in ("notes.txt", "dist/mine.whl", "dist/zh_cgcn_out-0.1.0-py3-none-any.whl"):
        (output / name).write_text("mine")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoint, "save", save_and_stop)
        assert train(folder, output) == 130
    assert train(folder, output) == 0
    assert "Resuming after step 2" in capsys.readouterr().err
    assert (output / "cgcn_ner/model.safetensors").read_bytes() == weights
    assert (output / "notes.txt").exists()
    assert [path.name for path in output.glob("dist/*")] == ["mine.whl"]
    (output / "README.md").write_text("mine")
    assert train(folder, output) == 1
    assert "cgcn did not write it" in capsys.readouterr().err


def test_a_file_given_as_test_is_not_learned_from(folder, tmp_path, capsys):
    write_corpus(tmp_path / "corpus/first.jsonl", RENAMED[:10])
    write_corpus(tmp_path / "corpus/dev.jsonl", RENAMED[10:13])
    test = write_corpus(tmp_path / "corpus/second.jsonl", ["[鲲鹏杯|CUP]开赛"])
    assert train(folder, tmp_path / "out", "--test", test, corpus=test.parent) == 0
    assert "only test has examples of CUP" in capsys.readouterr().err
    meta = json.loads((tmp_path / "out/meta.json").read_bytes())
    assert "on 10 texts" in meta["description"] and meta["scored_on"] == "test"


@pytest.mark.parametrize(
    ("corpus", "output", "cause"),
    [
        ("absent.jsonl", "out", "no such file"),
        ("clubs.jsonl", "base", "both read and written"),
        ("clubs.jsonl", ".", "name a new one"),
        (".", "out", "read as a corpus"),
    ],
)
def test_mistakes_get_one_line_and_leave_nothing(folder, capsys, corpus, output, cause):
    assert train(folder, folder / output, corpus=corpus) == 1
    error = capsys.readouterr().err
    assert cause in error and error.count("\n") == 1
    assert sorted(path.name for path in folder.iterdir()) == ["base", "clubs.jsonl"]
