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
from spacy_cgcn.training import driver, soap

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
        "components.cgcn_ner.entity_swap": 0.0,
        **{f"{MODEL}.{part}.width": 8 for part in ("characters", "cnn", "adversary")},
        **{f"{MODEL}.{part}.hidden_width": 8 for part in ("shared", "private")},
        "training.batcher.size": 100,
        "training.max_steps": 20,
        "training.eval_frequency": 5,
        "training.optimizer.learn_rate.warmup_steps": 2,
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
            running = driver.train_resumably(
                config, tmp_path / "out", gpu_id=-1, overrides=overrides | changes
            )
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


def test_a_run_with_soap_resumes_too(run, tmp_path, monkeypatch):
    monkeypatch.setattr(soap, "_STEPS_PER_BASIS", 4)
    config = spacy.util.load_config(CONFIG)
    config["training"]["optimizer"]["@optimizers"] = "spacy_cgcn.SOAP.v1"
    config["training"]["optimizer"].pop("L2_is_weight_decay", None)
    config.to_disk(tmp_path / "soap.cfg", interpolate=False)
    run = partial(run, config=tmp_path / "soap.cfg")
    run()
    whole = results(tmp_path / "out")
    assert [run(8), run()] == [8, 15]
    assert results(tmp_path / "out") == whole


def test_a_run_stopped_twice_ends_as_plain_spacy_train_does(run, unbroken, tmp_path, capsys):
    # Steps count from 0, and checkpoints follow steps 5, 10, 15 and 20.
    assert [run(8), run(6), run()] == [8, 6, 10]
    assert "Resuming after step 10" in capsys.readouterr().out
    assert results(tmp_path / "out") == unbroken
    left = sorted(path.name for path in tmp_path.glob("*/*"))
    assert left == ["log.jsonl", "model-best", "model-last"]


def test_slow_runs_save_between_evaluations(run, unbroken, tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "CHECKPOINT_SECONDS", -1)
    run(3)
    monkeypatch.setattr(driver, "CHECKPOINT_SECONDS", 600)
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
    assert capsys.readouterr().out.count("an unfinished run") == 3
    small.write_segmented(tmp_path)
    assert run(**own) == 5


@pytest.mark.parametrize("name", ["progress.json", "cgcn_ner.adam.safetensors"])
def test_a_damaged_checkpoint_gets_one_line(run, tmp_path, name):
    run(1)
    next(tmp_path.rglob(name)).write_bytes(b"{")
    with pytest.raises(InputError, match="checkpoint is damaged; delete it"):
        run()
