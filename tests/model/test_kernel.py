import os
import platform
import random
import shutil
from pathlib import Path

import emulation
import numpy as np
import pytest
import torch
import toy

import spacy_cgcn
from spacy_cgcn.chinese.alphabet import fold
from spacy_cgcn.model import predictor
from spacy_cgcn.model.features.inventory import Inventory, frequent_bigrams
from spacy_cgcn.model.kernel import builds, compiled, folding
from spacy_cgcn.model.passages import Passages
from spacy_cgcn.model.predictor import Predictor


@pytest.fixture(scope="module", params=builds.BUILDS)
def build(request, tmp_path_factory):
    name, on_ci = request.param, os.environ.get("CI")
    if native := builds.load_build(name):
        return name, native
    if name in emulation.ARM_BUILDS:
        if all(map(shutil.which, emulation.ARM_TOOLS)):
            return name, emulation.emulated(name, tmp_path_factory.mktemp(name))
        assert not (on_ci and platform.system() == "Linux")
        pytest.skip(f"needs an ARM CPU, or {' and '.join(emulation.ARM_TOOLS)}")
    flags = {"avx2": " avx2 ", "avx512": " avx512bw ", "vnni": " avx512_vnni "}
    cpu = Path("/proc/cpuinfo")
    assert not (on_ci and cpu.exists() and flags[name] in cpu.read_text())
    pytest.skip(f"needs a CPU with {name}, and a C compiler")


@pytest.fixture
def each_build(build, monkeypatch):
    monkeypatch.setenv("CGCN_BACKEND", build[0])
    monkeypatch.setattr(builds, "load_build", dict([build]).get)
    return build[1]


@pytest.fixture
def in_16_bits(each_build, monkeypatch):
    monkeypatch.setattr(each_build, "MOST_BYTE_DEPTH", 0)


def untrained(more_labels, **settings):
    tagger = toy.trained(steps=0, **settings).get_pipe("cgcn_ner")
    for label in more_labels:
        tagger.add_label(label)
    return tagger.shim


def both_ways(shim, passages, monkeypatch):
    fast = Predictor(shim.network)
    monkeypatch.setenv("CGCN_BACKEND", "torch")
    features = shim.inventory.encode(passages.text, shim.network.reads)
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
@pytest.mark.parametrize("folded_rows", [None, 6])
def test_kernel_agrees_with_torch_on_random_weights(in_16_bits, model, folded_rows, monkeypatch):
    if folded_rows:
        monkeypatch.setattr(folding, "_COMMON_WORDS", folded_rows)
        monkeypatch.setattr(folding, "_MOST_ROWS", folded_rows)
    shim = untrained("ABC", model=model)
    for weight in shim.network.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    passages = random_passages("青岚队来到云溪市下雨了", seed=1)
    fast, reference = both_ways(shim, passages, monkeypatch)
    assert len(reference) > 50
    assert len(fast.keys() ^ reference.keys()) <= 0.02 * len(reference)  # near ties
    assert max(abs(fast[key] - reference[key]) for key in fast.keys() & reference.keys()) < 0.02


def test_kernel_agrees_with_torch_on_the_built_in_pipeline(in_16_bits, sports, monkeypatch):
    texts = [toy.parse(marked)[0] for marked in toy.MARKED]
    passages = Passages.join(texts, [np.full(len(text), 7) for text in texts])
    fast, reference = both_ways(sports.get_pipe("cgcn_ner").shim, passages, monkeypatch)
    assert reference
    assert fast == pytest.approx(reference, abs=0.01)


@pytest.mark.parametrize("build", ["vnni", "dotprod"], indirect=True)
@pytest.mark.parametrize("name", ["sports", "general"])
def test_products_in_8_bits_stay_near_torch(each_build, name, monkeypatch):
    files = sorted((Path(__file__).parents[2] / "assets/samples").glob("*/*.txt"))
    texts = fold("\n".join(file.read_text(encoding="utf-8") for file in files)).split()
    shim = spacy_cgcn.load(name).get_pipe("cgcn_ner").shim
    assert any(array.dtype == np.int8 for array in compiled.compile_tagger(shim.network)._weights)
    fast, reference = both_ways(shim, Passages.filled(texts, 7), monkeypatch)
    assert len(reference) > 80
    assert len(fast.keys() ^ reference.keys()) <= 0.02 * len(reference)
    errors = [abs(fast[key] - reference[key]) for key in fast.keys() & reference.keys()]
    assert np.mean(errors) < 0.002
    assert max(errors) < 0.05


@pytest.mark.parametrize(
    "model", [{"encoder": {"hidden_width": 16, "depth": 2}}, {"attention": None}, {"encoder": None}]
)
def test_other_shapes_run_in_torch(model):
    nlp = toy.trained(steps=30, model=model)
    assert compiled.compile_tagger(nlp.get_pipe("cgcn_ner").shim.network) is None
    assert toy.ents(nlp("青岚队来到云溪市。")) == [(0, 3, "TEAM"), (5, 8, "LOC")]


def test_threads_do_not_change_the_answer(sports, monkeypatch):
    text = "".join(toy.parse(marked)[0] for marked in toy.MARKED) * 12
    answers = []
    for threads in (1, 3):
        monkeypatch.setattr(torch, "get_num_threads", lambda threads=threads: threads)
        answers.append([(span.start, span.label_, span._.confidence) for span in sports(text).ents])
    assert len(text) > 3 * predictor._CHARACTERS_PER_THREAD
    assert answers[0]
    assert answers[0] == answers[1]


@pytest.mark.parametrize("n_labels", [0, 1, 6, 16])
def test_the_sparse_crf_agrees_with_torch_for_any_number_of_labels(
    in_16_bits, n_labels, monkeypatch
):
    shim = untrained(f"L{number}" for number in range(n_labels))
    torch.manual_seed(n_labels)
    for weight in [*shim.network.crf.parameters(), *shim.network.output.parameters()]:
        torch.nn.init.normal_(weight, std=2)
    fast, reference = both_ways(shim, random_passages("青岚队来到云溪市", seed=2), monkeypatch)
    assert len(reference) > 50
    assert len(fast.keys() ^ reference.keys()) <= 0.02 * len(reference)
    assert max(abs(fast[key] - reference[key]) for key in fast.keys() & reference.keys()) < 0.02


def test_a_passage_gets_the_same_bits_alone_and_in_a_batch(each_build):
    shim = toy.trained(steps=0).get_pipe("cgcn_ner").shim
    torch.nn.init.normal_(shim.network.output.weight)
    passages, predict = random_passages("青岚队来到云溪市", seed=3), Predictor(shim.network)
    features = shim.inventory.encode(passages.text, shim.network.reads)
    together = predict(features, passages)
    for row in (2, 5, 17, 42):
        starts, lengths = passages.starts[row : row + 1], passages.lengths[row : row + 1]
        alone = predict(features, passages._replace(starts=starts, lengths=lengths))
        own = (starts <= together.starts) & (together.starts < starts + lengths)
        np.testing.assert_array_equal(alone, together.select(own))
    assert len(together.starts) > 50


@pytest.mark.parametrize("seed", range(3))
def test_the_kernel_finds_the_same_features_as_numpy(each_build, seed, monkeypatch):
    rng = random.Random(seed)
    pieces = ["中国", "女排", "中", "国", "𠮷", "a", "中华人民共和国", "全国人民代表大会常务委员会"]
    words = tuple("".join(rng.choices(pieces, k=rng.randint(1, 3))) for _ in range(200))
    text = "".join(rng.choices([*pieces, "\n", "云"], k=500))
    bigrams = frequent_bigrams(words, min_count=1, limit=40)
    wanted = ("bigram", "word", "word_starting")
    fast, plain = (Inventory((), "中国", bigrams, words, 1, 0) for _ in range(2))
    found = fast.encode(text, wanted)
    monkeypatch.setenv("CGCN_BACKEND", "torch")
    np.testing.assert_equal(found, plain.encode(text, wanted))
    assert fast._word_trie and not plain._word_trie
    assert all(ids.any() for ids in found.values())
