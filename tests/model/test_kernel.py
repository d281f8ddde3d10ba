import os
import random
from pathlib import Path

import numpy as np
import pytest
import torch
import toy

from spacy_cgcn import InputError
from spacy_cgcn.model.kernel import compiled
from spacy_cgcn.model.passages import Passages
from spacy_cgcn.model.predictor import Predictor


@pytest.fixture(autouse=True, params=compiled.BUILDS)
def each_build(request, monkeypatch):
    monkeypatch.setenv("CGCN_BACKEND", request.param)
    if compiled.load_build(request.param) is None:
        flags = {"avx2": " avx2 ", "avx512": " avx512bw ", "vnni": " avx512_vnni "}
        cpu, flag = Path("/proc/cpuinfo"), flags[request.param]
        assert not (os.environ.get("CI") and cpu.exists() and flag in cpu.read_text())
        pytest.skip(f"needs a CPU with {request.param}, and a C compiler")


def both_ways(shim, passages, monkeypatch):
    features = shim.inventory.encode(passages.text, shim.network.reads)
    fast = Predictor(shim.network)
    monkeypatch.setenv("CGCN_BACKEND", "torch")
    reference = Predictor(shim.network)
    assert fast._compiled is not None
    assert reference._compiled is None
    return (
        {tuple(row[:3]): row[3] for row in zip(*predict(features, passages), strict=True)}
        for predict in (fast, reference)
    )


def random_passages(alphabet, seed):
    rng = random.Random(seed)
    lengths = [1, 2, 256, *rng.choices(range(1, 60), k=40)]
    return Passages.join(
        ["".join(rng.choices(alphabet, k=length)) for length in lengths],
        [np.array(rng.choices([7, 7, 7, 7, 6, 5, 4, 0], k=length)) for length in lengths],
    )


@pytest.mark.parametrize(
    "model",
    [
        {},
        {"bigrams": None, "words": None, "word_tags": None},
        {"bigrams": {"width": 3}, "attention": {"heads": 3, "head_width": 16, "residual": False}},
        {"words": {"@layers": "spacy_cgcn.WordVector.v1", "vector_width": 5}},
    ],
)
def test_kernel_agrees_with_torch_on_random_weights(model, monkeypatch):
    shim = toy.trained(steps=0, model=model).get_pipe("cgcn_ner").model.shims[0]
    shim.grow(labels=["A", "B", "C"])
    for weight in shim.network.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    passages = random_passages("青岚队来到云溪市下雨了", seed=1)
    fast, reference = both_ways(shim, passages, monkeypatch)
    assert len(reference) > 50
    assert len(fast.keys() ^ reference.keys()) <= 0.02 * len(reference)  # near ties
    assert max(abs(fast[key] - reference[key]) for key in fast.keys() & reference.keys()) < 0.02


def test_kernel_agrees_with_torch_on_the_built_in_pipeline(sports, monkeypatch):
    texts = [toy.parse(marked)[0] for marked in toy.MARKED]
    passages = Passages.join(texts, [np.full(len(text), 7) for text in texts])
    fast, reference = both_ways(sports.get_pipe("cgcn_ner").model.shims[0], passages, monkeypatch)
    assert reference
    assert fast == pytest.approx(reference, abs=0.01)


@pytest.mark.parametrize(
    "model", [{"encoder": {"hidden_width": 16, "depth": 2}}, {"attention": None}, {"encoder": None}]
)
def test_other_shapes_run_in_torch(model):
    nlp = toy.trained(steps=30, model=model)
    assert compiled.compile_tagger(nlp.get_pipe("cgcn_ner").model.shims[0].network) is None
    assert toy.ents(nlp("青岚队来到云溪市。")) == [(0, 3, "TEAM"), (5, 8, "LOC")]


def test_threads_do_not_change_the_answer(sports, monkeypatch):
    text = "".join(toy.parse(marked)[0] for marked in toy.MARKED) * 12
    answers = []
    for threads in (1, 3):
        monkeypatch.setattr(torch, "get_num_threads", lambda threads=threads: threads)
        answers.append([(span.start, span.label_, span._.confidence) for span in sports(text).ents])
    assert len(text) > 3 * compiled._CHARACTERS_PER_THREAD
    assert answers[0]
    assert answers[0] == answers[1]


def test_an_unknown_backend_is_refused(sports, monkeypatch):
    monkeypatch.setenv("CGCN_BACKEND", "cuda")
    with pytest.raises(InputError, match="CGCN_BACKEND is 'cuda'"):
        compiled.compile_tagger(sports.get_pipe("cgcn_ner").model.shims[0].network)
