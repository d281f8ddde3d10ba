"""Transformers as embeddings, with Hugging Face's own way of running them as the oracle."""

import os
import subprocess
import sys

import pytest
import spacy
import torch
import toy
import toy_adversarial as small
from thinc.api import SGD, Adam

from spacy_cgcn import InputError
from spacy_cgcn.chinese.alphabet import fold
from spacy_cgcn.model.nn import transformer as layer

transformers = pytest.importorskip("transformers")

ONE_TASK = {"adversary": None, "segmentation_ratio": 0}
BERT = "google-bert/bert-base-chinese"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return small.write_transformer(tmp_path_factory.mktemp("tiny"))


def started(name, **settings):
    return small.started(**ONE_TASK, **small.on_transformer(name, **settings))


@torch.no_grad()
def ours(nlp, *texts):
    """The transformer's output for the first text, in a padded batch of them all."""
    shim = nlp.get_pipe("cgcn_ner").shim
    rows = [torch.from_numpy(shim.inventory.encode(fold(t), ())["character"]) for t in texts]
    ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True).long()
    mask = torch.arange(ids.shape[1]) < torch.tensor(list(map(len, texts)))[:, None]
    network = shim.network.eval()
    vectors = network.embedders["characters"]({"character": ids})
    return network.transformer(vectors, mask)[0, : len(texts[0])]


@torch.no_grad()
def theirs(name, pieces):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    ids = tokenizer.convert_tokens_to_ids(["[CLS]", *pieces, "[SEP]"])
    return transformers.AutoModel.from_pretrained(name)(torch.tensor([ids]))[0][0, 1:-1]


@pytest.mark.parametrize(
    ("kind", "settings"), [("bert", {}), ("electra", {"embedding_size": 8}), ("roberta", {})]
)
def test_each_character_is_read_as_one_piece(tmp_path, kind, settings):
    small.write_transformer(tmp_path, kind, pad_token_id=0, **settings)
    nlp, _ = started(tmp_path, bfloat16=False)
    pieces = ["云", "溪", "n", "b", "a", "[UNK]", "[UNK]", "[UNK]", "队", "！"]
    torch.testing.assert_close(ours(nlp, "雲溪NＢa 𠮷望队!", "云" * 50), theirs(tmp_path, pieces))


def test_text_longer_than_the_transformer_is_read_in_stretches(tiny):
    text = "青岚队来到云溪市" * 4
    expected = torch.cat([theirs(tiny, text[:20]), theirs(tiny, text[20:])])
    torch.testing.assert_close(ours(started(tiny, bfloat16=False)[0], text), expected)


def test_the_real_bert_loads_by_default_and_agrees_with_its_own_tokenizer():
    try:
        transformers.AutoConfig.from_pretrained(BERT)
    except OSError:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"needs the Hugging Face hub, for {BERT}")
    layers = {"@layers": "spacy_cgcn.Transformer.v1", "bfloat16": False}
    nlp, _ = small.started(**ONE_TASK, characters=layers)
    text = "昨晚，中国女排在杭州（主场）以3比0获胜。"
    pieces = transformers.AutoTokenizer.from_pretrained(BERT).tokenize(text)
    torch.testing.assert_close(ours(nlp, text), theirs(BERT, pieces), atol=1e-3, rtol=0)


@pytest.mark.parametrize(
    ("settings", "expected"), [({"learn_rate_factor": 0.1}, 0.001), ({"frozen": True}, 0)]
)
def test_the_transformer_has_its_own_learning_rate_or_is_frozen(tiny, settings, expected):
    nlp, examples = started(tiny, **settings)
    network = small.network(nlp)
    before = {name: weight.detach().clone() for name, weight in network.named_parameters()}
    nlp.update(examples, sgd=Adam(0.01, L2=0.0))

    def moved(part):  # Adam's first step is as long as its rate.
        weights = (pair for pair in network.named_parameters() if pair[0].startswith(part))
        return max((weight - before[name]).abs().max().item() for name, weight in weights)

    steps = [moved(part) for part in ("embedders", "transformer", "encoders")]
    assert steps == pytest.approx([expected, expected, 0.01], rel=0.01)
    assert network.transformer.body.training == bool(expected)


def test_an_optimizer_that_would_ignore_that_rate_is_refused(tiny):
    nlp, examples = started(tiny)
    with pytest.raises(InputError, match="Adam"):
        nlp.update(examples, sgd=SGD(0.01))


@pytest.mark.parametrize(("wanted", "available"), [(True, True), (True, False), (False, True)])
def test_bfloat16_is_used_only_where_wanted_and_available(tiny, monkeypatch, wanted, available):
    monkeypatch.setattr(layer, "has_bfloat16", lambda device: available)
    nlp, examples = started(tiny, bfloat16=wanted)
    types = set()
    dense = small.network(nlp).transformer.body.encoder.layer[0].intermediate.dense
    dense.register_forward_hook(lambda module, inputs, output: types.add(output.dtype))
    first, *_, last = toy.update(nlp, examples[::6], 5)
    nlp("云溪市")
    assert last < first
    assert types == {torch.bfloat16 if wanted and available else torch.float32}


def test_unfit_transformers_get_one_line(tmp_path):
    small.write_transformer(tmp_path / "latin", characters=["a"])
    small.write_transformer(tmp_path / "pickled")
    (tmp_path / "pickled/model.safetensors").rename(tmp_path / "pickled/pytorch_model.bin")
    for name, message in [("latin", "no piece"), ("pickled", "safetensors"), ("none", "check")]:
        with pytest.raises(InputError, match=f"{name}: .*{message}") as caught:
            started(tmp_path / name)
        assert "\n" not in str(caught.value)


def test_loading_without_the_extra_names_it(tiny, tmp_path, monkeypatch):
    started(tiny)[0].to_disk(tmp_path)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r"spacy-cgcn\[bert\]"):
        spacy.load(tmp_path)


def test_a_pipeline_without_a_transformer_never_imports_the_library(tmp_path):
    small.started(**ONE_TASK)[0].to_disk(tmp_path)
    script = (
        "import sys, spacy; spacy.load(sys.argv[1])('a'); sys.exit('transformers' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


def count_read_sentences(nlp):
    read = []
    small.network(nlp).transformer.body.register_forward_hook(
        lambda body, inputs, output: read.append(len(output[0]))
    )
    return read


@pytest.mark.parametrize("room", [1 << 20, 2000])
def test_a_frozen_transformer_reads_a_sentence_once_while_it_has_room(tiny, monkeypatch, room):
    monkeypatch.setattr(layer, "MAX_REMEMBERED_BYTES", room)
    nlp, examples = started(tiny, frozen=True, bfloat16=False)
    read = count_read_sentences(nlp)
    nlp.update(examples, sgd=Adam(0.01))
    read.clear()
    nlp.update(examples[::-1], sgd=Adam(0.01))
    assert (sum(read) == 0) if room > 2000 else (0 < sum(read) < len(examples))
    for text in ("松江下雨了", "松江下雨", "下雨了松江"):
        first, again = (ours(nlp, text, "云" * 15) for _ in range(2))
        torch.testing.assert_close(first, theirs(tiny, list(text)), rtol=1e-3, atol=1e-5)
        assert torch.equal(first, again)


def test_a_pipeline_that_only_predicts_remembers_nothing(tiny):
    nlp, _ = started(tiny, frozen=True)
    read = count_read_sentences(nlp)
    nlp("松江下雨了")
    nlp("松江下雨了")
    assert read == [1, 1]


def test_depth_keeps_the_first_layers_also_after_a_save(tmp_path):
    name = small.write_transformer(tmp_path / "deep", num_hidden_layers=3)
    started(name, depth=2, bfloat16=False)[0].to_disk(tmp_path / "saved")
    ids = transformers.AutoTokenizer.from_pretrained(name)("云溪市", return_tensors="pt").input_ids
    whole = transformers.AutoModel.from_pretrained(name)(ids, output_hidden_states=True)
    second = whole.hidden_states[2][0, 1:-1]
    torch.testing.assert_close(ours(spacy.load(tmp_path / "saved"), "云溪市"), second)
    with pytest.raises(InputError, match="has 3 layer"):
        started(name, depth=4)
