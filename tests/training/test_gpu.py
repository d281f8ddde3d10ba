"""On a GPU the tagger answers and learns as on a CPU."""

import pickle

import pytest
import spacy
import torch
import toy

import spacy_cgcn
from spacy_cgcn.training.distillation.soft_targets import SoftTargets
from spacy_cgcn.workflow.distillation.teaching import teach

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
TEXTS = [toy.parse(marked)[0] for marked in toy.MARKED]


@pytest.fixture(autouse=True)
def back_to_the_cpu():
    yield
    spacy.require_cpu()


def entities(nlp):
    return [toy.ents(doc) for doc in nlp.pipe(TEXTS)]


def test_a_pipeline_trained_there_gives_the_same_answers_on_a_cpu(tmp_path):
    spacy.require_gpu()
    nlp = toy.trained()
    assert nlp.get_pipe("cgcn_ner").shim.device.type == "cuda"
    assert entities(nlp) == [toy.parse(marked)[1] for marked in toy.MARKED]
    assert entities(pickle.loads(pickle.dumps(nlp))) == entities(nlp)
    nlp.to_disk(tmp_path)
    spacy.require_cpu()
    assert entities(spacy.load(tmp_path)) == entities(nlp)


def test_a_built_in_pipeline_grows_and_rehearses():
    spacy.require_gpu()
    nlp = spacy_cgcn.load("general")
    optimizer = nlp.resume_training()
    new, old = [toy.example(nlp, "[𠮷鹏杯|CUP]开赛")], [toy.example(nlp, TEXTS[0])]
    for _ in range(60):
        nlp.update(new, sgd=optimizer)
        nlp.rehearse(old, sgd=optimizer)
    assert toy.ents(nlp("𠮷鹏杯开赛")) == [(0, 3, "CUP")]


def test_lessons_are_those_of_a_cpu_and_a_student_learns_from_them(tmp_path):
    toy.trained().to_disk(tmp_path / "teacher")
    (tmp_path / "gathered.txt").write_bytes("\n".join(TEXTS).encode())
    lessons, scores = tmp_path / "lessons.safetensors", []
    for choose_device in (spacy.require_cpu, spacy.require_gpu):
        choose_device()
        teach([tmp_path / "teacher"], tmp_path)
        scores.append(SoftTargets.load(lessons).scores.clone())
    torch.testing.assert_close(*scores, atol=0.05, rtol=0)
    nlp = toy.blank()
    examples = [toy.example(nlp, toy.MARKED[0])]
    nlp.config["initialize"]["components"] = {"cgcn_ner": {"lessons": str(lessons)}}
    nlp.initialize(lambda: examples)
    toy.update(nlp, examples, 40)
    assert entities(nlp) == [toy.parse(marked)[1] for marked in toy.MARKED]
