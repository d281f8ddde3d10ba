"""A run that is stopped goes on to the very weights of one that is not."""

import json
from functools import partial
from pathlib import Path

import pytest
import spacy
import toy
import toy_adversarial as small
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin

from spacy_cgcn import InputError
from spacy_cgcn.pipeline.component import EntityTagger
from spacy_cgcn.training import batching, driver, soap
from spacy_cgcn.training import run as training_run
from spacy_cgcn.workflow.distillation.teaching import teach

CONFIG = Path(__file__).parents[2] / "configs" / "adversarial.cfg"
MODEL = "components.cgcn_ner.model"


@pytest.fixture(scope="module")
def overrides(tmp_path_factory):
    folder, nlp = tmp_path_factory.mktemp("corpus"), toy.blank()
    DocBin(docs=[toy.example(nlp, m).reference for m in toy.MARKED]).to_disk(folder / "toy.spacy")
    return {
        "paths.train": str(folder / "toy.spacy"),
        "paths.dev": str(folder / "toy.spacy"),
        "paths.segmentation": str(small.write_segmented(folder)),
        "paths.char_vectors": None,
        **{f"{MODEL}.{part}.width": 8 for part in ("characters", "cnn", "adversary")},
        **{f"{MODEL}.{part}.hidden_width": 8 for part in ("shared", "private")},
        "training.batcher.size": 100,
        "training.max_steps": 20,
        "training.eval_frequency": 5,
        "training.optimizer.learn_rate.initial_rate": 0.05,
    }


@pytest.fixture
def run(overrides, tmp_path, monkeypatch):
    """Trains, to the end or for `updates` steps, and says how many steps it took."""
    update = EntityTagger.update

    def train(updates=None, config=CONFIG, **changes):
        calls = []

        def counted(self, *args, **kwargs):
            if len(calls) == updates:
                raise KeyboardInterrupt
            calls.append(1)
            return update(self, *args, **kwargs)

        monkeypatch.setattr(EntityTagger, "update", counted)
        try:
            settings = driver.read_config(config, overrides | changes)
            running = driver.train_resumably(settings, tmp_path / "out").folder
        except KeyboardInterrupt:
            return len(calls)
        driver.finish(running, tmp_path / "out")
        return len(calls)

    return train


def results(folder):
    names = ("model-best", "model-last")
    scores = [json.loads((folder / name / "meta.json").read_bytes()) for name in names]
    weights = [(folder / name / "cgcn_ner/model.safetensors").read_bytes() for name in names]
    log = map(json.loads, (folder / "log.jsonl").read_bytes().splitlines())
    curve = [(row["epoch"], row["step"], row["losses"], row["score"]) for row in log]
    return [meta["performance"]["ents_f"] for meta in scores], weights, curve


@pytest.fixture(scope="module")
def unbroken(overrides, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    log = {"training.logger.output_file": str(folder / "log.jsonl")}
    spacy_train(CONFIG, folder, overrides=overrides | log)
    return results(folder)


def test_a_student_resumes_with_soap_at_its_place_in_the_soft_targets(run, tmp_path, monkeypatch):
    toy.trained(steps=5).to_disk(tmp_path / "teacher")
    (tmp_path / "gathered.txt").write_text("\n".join(small.PLAIN), encoding="utf-8")
    teach([tmp_path / "teacher"], tmp_path)
    monkeypatch.setattr(batching, "SOFT_TARGET_CHARACTERS", 150)  # An epoch is five steps.
    monkeypatch.setattr(soap, "_STEPS_PER_BASIS", 4)
    config = spacy.util.load_config(CONFIG)
    config["training"]["optimizer"]["@optimizers"] = "spacy_cgcn.SOAP.v1"
    config["training"]["optimizer"].pop("L2_is_weight_decay", None)
    config["initialize"]["components"]["cgcn_ner"]["lessons"] = str(
        tmp_path / "lessons.safetensors"
    )
    config.to_disk(tmp_path / "soap.cfg", interpolate=False)
    run = partial(run, config=tmp_path / "soap.cfg")
    run()
    whole = results(tmp_path / "out")
    assert [run(8), run()] == [8, 15]
    assert results(tmp_path / "out") == whole


def test_a_run_stopped_twice_ends_as_plain_spacy_train_does(run, unbroken, tmp_path, capsys):
    # Steps count from 0, and checkpoints follow steps 5, 10, 15 and 20.
    assert [run(8), run(6), run()] == [8, 6, 10]
    assert "Resuming after step 10" in capsys.readouterr().err
    assert results(tmp_path / "out") == unbroken
    left = sorted(path.name for path in tmp_path.glob("*/*"))
    assert left == ["log.jsonl", "model-best", "model-last"]


def test_slow_runs_save_between_evaluations(run, unbroken, tmp_path, monkeypatch):
    monkeypatch.setattr(training_run, "CHECKPOINT_SECONDS", -1)
    run(3)
    monkeypatch.setattr(training_run, "CHECKPOINT_SECONDS", 600)
    assert run() == 18
    assert results(tmp_path / "out") == unbroken


def test_patience_and_the_best_model_outlast_a_stop(run, tmp_path):
    frozen = {"training.optimizer.learn_rate.initial_rate": 0.0, "training.patience": 12}
    assert [run(7, **frozen), run(**frozen)] == [7, 7]
    assert spacy.load(tmp_path / "out/model-best").get_pipe("cgcn_ner").labels == ("LOC", "TEAM")


def test_other_settings_or_data_neither_resume_nor_spoil_a_run(run, tmp_path, capsys):
    own = {"paths.segmentation": str(small.write_segmented(tmp_path))}
    run(17, **own)
    assert run(7, **own, **{"system.seed": 1}) == 7
    (tmp_path / "words.txt").write_text("松江 下雨", encoding="utf-8")
    assert run(7, **own) == 7
    assert capsys.readouterr().err.count("an unfinished run") == 3
    small.write_segmented(tmp_path)
    assert run(**own) == 5


@pytest.mark.parametrize("name", ["progress.json", "cgcn_ner.trainer.safetensors"])
def test_a_damaged_checkpoint_gets_one_line(run, tmp_path, name):
    run(1)
    next(tmp_path.rglob(name)).write_bytes(b"{")
    with pytest.raises(InputError, match="checkpoint is damaged; delete it"):
        run()


def test_a_finished_run_leaves_the_users_files_in_its_folder(run, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/notes.txt").write_text("mine")
    run(**{"training.max_steps": 1})
    assert (tmp_path / "out/notes.txt").read_text() == "mine"
    assert (tmp_path / "out/model-best/config.cfg").is_file()


@pytest.mark.parametrize("key", ["training.dropuot", "components.cgcn_ner.model.widht"])
def test_a_mistake_in_the_config_gets_one_line(run, key):
    with pytest.raises(InputError, match=f"not valid.*{key.rpartition('.')[2]}") as caught:
        run(**{key: 1})
    assert "\n" not in str(caught.value)
