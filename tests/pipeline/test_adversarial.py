"""The adversarial tagger does what the component promises, on a table and on a transformer."""

import pickle
import shutil
import socket

import pytest
import spacy
import torch
import toy
import toy_adversarial as small
from spacy.tokens import DocBin

from spacy_cgcn import InputError
from spacy_cgcn.model.nn.adversarial import ENTITIES, WORDS
from spacy_cgcn.model.passages import Passages
from spacy_cgcn.model.predictor import padded
from spacy_cgcn.pipeline.finetuning import finetune
from spacy_cgcn.pipeline.second_task import read_segmented
from spacy_cgcn.pipeline.windows import WINDOW

TEXT = "昨天青岚队在云溪市获胜！"
FOUND = [(2, 5, "TEAM"), (6, 9, "LOC")]
TEXTS = [TEXT, "", " 𠮷👍🏽 NBA\r\n松江下雨了", "云", TEXT * 3]


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    return small.write_segmented(tmp_path_factory.mktemp("words"))


@pytest.fixture(scope="module", params=["table", "transformer"])
def nlp(request, words, tmp_path_factory):
    folder, model = tmp_path_factory.mktemp("transformer"), {}
    if request.param == "transformer":
        pytest.importorskip("transformers")
        model = small.on_transformer(small.write_transformer(folder), learn_rate_factor=0.5)
    pipeline, examples = small.started(words, **model)
    shutil.rmtree(folder)
    toy.update(pipeline, examples, 40)
    return pipeline


def copy_of(nlp):
    return pickle.loads(pickle.dumps(nlp))


def test_it_learns_entities_with_confidences(nlp):
    assert list(map(toy.ents, nlp.pipe(small.PLAIN))) == [toy.parse(m)[1] for m in toy.MARKED]
    assert all(0.5 < span._.confidence <= 1 for span in nlp(TEXT).ents)


def test_it_learns_words_too(nlp):
    network, shim = small.network(nlp).eval(), nlp.get_pipe("cgcn_ner").shim
    like = Passages.join(["云" * 10], [torch.zeros(10).numpy()])
    passages = nlp.get_pipe("cgcn_ner").trainer.segmented.sample(like, 20)
    ((_, *batch),) = padded(shim.inventory.encode(passages.text, ()), passages, network)
    assert network.task_loss(*batch, 0.0, WORDS) / 20 < 1  # It starts above 5.


def test_answers_do_not_depend_on_batch_or_process(nlp):
    alone = [nlp(text) for text in TEXTS]
    for docs in (nlp.pipe(TEXTS), nlp.pipe(TEXTS, n_process=2, batch_size=2)):
        for doc, expected in zip(docs, alone, strict=True):
            assert (doc.text, toy.ents(doc)) == (expected.text, toy.ents(expected))
            assert doc.user_data == pytest.approx(expected.user_data, abs=1e-4)


def test_long_text_is_tagged_to_its_end(nlp):
    assert [span.text for span in nlp("青岚队来到松江。" * 300).ents] == ["青岚队", "松江"] * 300
    unbroken = nlp(TEXT * 200)
    assert unbroken.ents[-1].end > len(unbroken) - 2 * len(TEXT)


def test_it_decodes_around_entities_that_are_there(nlp):
    doc = nlp.make_doc(TEXT)
    doc.ents = [doc.char_span(7, 9, "OWN")]
    assert {(2, 5, "TEAM"), (7, 9, "OWN")} <= set(toy.ents(nlp(doc)))


def test_it_loads_with_no_network_and_no_pickle(nlp, tmp_path, monkeypatch):
    expected = toy.answers(nlp.pipe(TEXTS))
    assert toy.answers(copy_of(nlp).pipe(TEXTS)) == expected
    nlp.to_disk(tmp_path)
    for module, name in [(pickle, "load"), (pickle, "loads"), (torch, "load"), (socket, "socket")]:
        monkeypatch.setattr(module, name, None)
    assert toy.answers(spacy.load(tmp_path).pipe(TEXTS)) == expected


def test_new_labels_and_characters_change_no_answer(nlp):
    grown = copy_of(nlp)
    grown.get_pipe("cgcn_ner").prepare_for([toy.example(grown, "[𠮷|GEAR]")])
    assert grown.get_pipe("cgcn_ner").labels == ("LOC", "TEAM", "GEAR")
    texts = [TEXT, "松江下雨了𠮷"]
    assert list(map(toy.ents, grown.pipe(texts))) == list(map(toy.ents, nlp.pipe(texts)))


def test_fine_tuning_adds_a_label_and_keeps_the_old(nlp, tmp_path):
    nlp.to_disk(tmp_path / "base")
    marked = [text.replace("昨天", "[昨天|DAY]") for text in toy.MARKED[::3]]
    docs = [toy.example(nlp, text, {"DAY"}).reference for text in marked]
    DocBin(docs=docs).to_disk(tmp_path / "days.spacy")
    finetune(tmp_path / "days.spacy", tmp_path / "new", base=tmp_path / "base", steps=200)
    assert toy.ents(spacy.load(tmp_path / "new")(TEXT)) == [(0, 2, "DAY"), *FOUND]


@pytest.mark.parametrize(
    "model",
    [
        {"crf": False},
        {"adversary": None},
        {"adversary": None, "segmentation_ratio": 0, "cnn": None},
    ],
    ids=["no CRF", "no adversary", "one task"],
)
def test_each_ablation_learns_from_partial_labels_and_reloads(model, words, tmp_path):
    nlp, examples = small.started(words, **model)
    teams = [toy.example(nlp, marked, {"TEAM"}, rest="missing") for marked in toy.MARKED]
    toy.update(nlp, examples[::3] + teams[::2], 40)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert toy.ents(loaded(TEXT)) == FOUND
    assert small.network(loaded).crf.transitions.any() == ("crf" not in model)
    assert (small.network(loaded).discriminator is None) == ("adversary" in model)


@pytest.mark.parametrize(
    ("task", "untouched"),
    [
        (ENTITIES, ("encoders.1.private.1", "word_")),
        (WORDS, ("encoders.1.private.0", "output", "crf")),
    ],
)
def test_a_task_trains_the_shared_layers_and_its_own(words, task, untouched):
    network = small.network(small.started(words)[0])
    ids, gold = torch.tensor([[1, 2, 3]]), torch.tensor([[1, 3, 4]])
    network.task_loss({"character": ids}, ids > 0, gold, 0.0, task).backward()
    for name, weight in network.named_parameters():
        assert (weight.grad is None) == name.startswith(untouched), name


def test_the_adversary_reaches_the_shared_encoder_and_not_the_private_ones(words):
    def gradients(weight):
        adversary = small.SMALL_MODEL["adversary"] | {"weight": weight}
        nlp, examples = small.started(words, adversary=adversary)
        nlp.get_pipe("cgcn_ner").update(examples)
        return {name: row.grad for name, row in small.network(nlp).encoders[1].named_parameters()}

    without = gradients(0.0)
    for name, gradient in gradients(1.0).items():
        assert torch.equal(gradient, without[name]) == name.startswith("private"), name


def test_without_segmented_text_it_warns_and_leaves_the_adversary_out():
    with pytest.warns(UserWarning, match="entities alone"):
        nlp, examples = small.started()
    nlp.get_pipe("cgcn_ner").update(examples)
    assert small.network(nlp).output.weight.grad is not None
    assert small.network(nlp).discriminator.output.weight.grad is None


def test_an_adversary_without_a_second_task_is_refused():
    with pytest.raises(InputError, match="needs the second task"):
        small.started(segmentation_ratio=0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_segmented_text_gives_word_tags_on_sentences_of_like_length(tmp_path, encoding):
    lines = ["雲溪市\u3000下雨  了 。 好 。", "", "\t" + "比赛 " * WINDOW]
    (tmp_path / "words.txt").write_bytes("\r\n".join(lines).encode(encoding))
    text = read_segmented(tmp_path / "words.txt")
    assert text.texts[:2] == ["云溪市下雨了。", "好。"]
    assert "".join(text.texts[2:]) == "比赛" * WINDOW and max(map(len, text.texts)) <= WINDOW
    sample = text.sample(Passages.join(["云" * 7], [torch.zeros(7).numpy()]), 2)
    assert sample.text == "云溪市下雨了。\n" * 2
    assert sample.annotations[:7].tolist() == [1, 2, 3, 1, 3, 4, 4]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "no segmented"),
        (TEXT, "no segmented"),
        ("松江/ns 下雨/v", "remove the tags"),
        ("松 B\n江 E\n了 S", "remove the tags"),
    ],
)
def test_text_that_is_not_spaced_words_is_refused(tmp_path, content, message):
    (tmp_path / "words.txt").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=f"words.txt.*{message}"):
        read_segmented(tmp_path / "words.txt")
