"""What version 0.1.0 saved still opens, and damaged weights are refused with or without a checksum.

`format_1/` was written by that version, and `answers.json` holds what it answered.
"""

import json
import shutil
from pathlib import Path

import pytest
import safetensors.torch
import torch
import toy

import spacy_cgcn
from spacy_cgcn import InputError
from spacy_cgcn.pretrained import SPORTS
from spacy_cgcn.training.distillation.soft_targets import SoftTargets

STORED = Path(__file__).parent / "format_1"
ANSWERS = json.loads((STORED / "answers.json").read_bytes())
WEIGHTS = "cgcn_ner/model.safetensors"
GCN, LSTM = "embedders.characters", "encoders.0.rightward.0.weight_ih_l0"


def check_answers(nlp, expected):
    for found, wanted in zip(toy.answers(nlp.pipe(expected)), expected.values(), strict=True):
        assert [list(entity[:3]) for entity in found] == [entity[:3] for entity in wanted]
        assert [e[3] for e in found] == pytest.approx([e[3] for e in wanted], abs=0.02)


def test_a_pipeline_gives_the_same_answers_also_when_saved_again(tmp_path):
    nlp = spacy_cgcn.load(STORED / "pipeline")
    check_answers(nlp, ANSWERS["pipeline"])
    nlp.to_disk(tmp_path)
    check_answers(spacy_cgcn.load(tmp_path), ANSWERS["pipeline"])


def test_the_sports_pipeline_gives_the_same_entities(sports):
    check_answers(sports, ANSWERS["sports"])


def test_a_lesson_file_holds_its_teachers_answers_and_teaches_them():
    path = STORED / "lessons.safetensors"
    targets = SoftTargets.load(path)
    assert (targets.labels, targets.text) == (("LOC", "TEAM"), ANSWERS["lessons"]["text"])
    assert targets.scores.double().sum() == pytest.approx(ANSWERS["lessons"]["sum"])
    nlp = toy.blank()
    examples = [toy.example(nlp, toy.MARKED[0])]
    nlp.config["initialize"]["components"] = {"cgcn_ner": {"lessons": str(path)}}
    nlp.initialize(lambda: examples)
    toy.update(nlp, examples, 40)
    found = [[list(entity) for entity in toy.ents(doc)] for doc in nlp.pipe(ANSWERS["pipeline"])]
    assert found == [[entity[:3] for entity in ents] for ents in ANSWERS["pipeline"].values()]


def assert_refused(folder, cause):
    with pytest.raises(InputError, match=f"damaged.*{cause}") as caught:
        spacy_cgcn.load(folder)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "place", "value", "cause"),
    [
        (LSTM, (0, 0), torch.nan, "NaN"),
        ("crf.transitions", (0, 0), -torch.inf, "out of range"),
        ("output.bias", 0, 1e30, "out of range"),
        (LSTM, ..., 0, "zeros"),
        ("output.weight", ..., 0, "zeros"),
        (f"{GCN}.neighbours", 3, 10**6, "graph"),
        (f"{GCN}.neighbours", 3, -1, "graph"),
        (f"{GCN}.neighbours", ..., 0, "graph"),
        (f"{GCN}.offsets", 2, 10**6, "graph"),
        ("inventory.bigrams", ..., 0, "bigrams"),
        ("inventory.json", ..., 0, ""),
    ],
)
def test_bad_contents_are_refused_without_a_checksum(tmp_path, name, place, value, cause):
    shutil.copytree(STORED / "pipeline", tmp_path, dirs_exist_ok=True)
    tensors = safetensors.torch.load((tmp_path / WEIGHTS).read_bytes())
    if tensors[name].is_floating_point():
        tensors[name] = tensors[name].float()
    tensors[name][place] = value
    (tmp_path / WEIGHTS).write_bytes(safetensors.torch.save(tensors))
    assert_refused(tmp_path, cause)


def test_a_lost_stretch_of_the_built_in_weights_is_refused(tmp_path):
    shutil.copytree(SPORTS, tmp_path, dirs_exist_ok=True)
    data = bytearray((tmp_path / WEIGHTS).read_bytes())
    data[len(data) // 2 : len(data) // 2 + 8192] = bytes(8192)
    (tmp_path / WEIGHTS).write_bytes(data)
    assert_refused(tmp_path, "(zeros|checksum)")


@pytest.mark.parametrize(
    ("source", "file"),
    [(STORED / "pipeline", WEIGHTS), (SPORTS.with_name("screen"), "textcat/model")],
)
def test_one_changed_bit_fails_the_checksum_of_a_new_save(tmp_path, source, file):
    spacy_cgcn.load(source).to_disk(tmp_path)
    data = bytearray((tmp_path / file).read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / file).write_bytes(data)
    assert_refused(tmp_path, "checksum")
