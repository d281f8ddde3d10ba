"""The workflow with the adversarial configs: segmented text, training and the wheel."""

import zipfile
from pathlib import Path

import pytest
import spacy
import toy
import toy_adversarial as small
from spacy.util import load_config

from spacy_cgcn.corpus.docbin import write_docbin
from spacy_cgcn.corpus.sentence import Sentence, Span
from spacy_cgcn.workflow import training
from spacy_cgcn.workflow.__main__ import main as run_step
from spacy_cgcn.workflow.datasets.overlap import ScoredText
from spacy_cgcn.workflow.datasets.segmented_text import prepare_segmentation

CONFIGS = Path(__file__).parents[2] / "configs"


def test_paragraphs_with_a_held_out_sentence_are_left_out():
    held_out = ["谢谢！青岚队以3比0战胜了赤焰队。", "松江"]
    reprints = ["昨天 ， 青岚队 以 ３ 比 ０ 战胜 了 赤焰队 之后 离开", "他 来 了 。 谢谢 。"]
    others = ["谢谢 松江 的 球迷 。", "青岚队 以 ３ 比 １ 战胜 了 赤焰队 。"]
    assert list(filter(ScoredText(held_out).quoted_in, reprints + others)) == reprints


def test_short_exclamations_are_found_together_inside_other_text():
    scored = ScoredText(["开场了。好球！真漂亮啊"])
    assert scored.quoted_in("他喊道，好球，真漂亮啊，然后坐下")
    assert not scored.quoted_in("这个好球来得及时")


def test_peoples_daily_becomes_spaced_words_without_dev_or_test(data_dir, tmp_path, monkeypatch):
    monkeypatch.setenv("CGCN_MIRROR", str(data_dir))
    with zipfile.ZipFile(data_dir / "segmentation/199801.zip") as archive:
        lines = archive.read("199801.txt").decode("gbk").splitlines()
    first, second = ("".join(p.split("/")[0] for p in line.split()[1:]) for line in lines[:2])
    for name, text in (("dev", first), ("test", second)):
        write_docbin([Sentence(text)], tmp_path / f"{name}.spacy")
    text = prepare_segmentation(tmp_path / "downloads", tmp_path).read_text("utf-8")
    assert not {"/", "[", "]"} & set(text)
    assert 1_100_000 < len(text.split()) < 1_130_000
    assert first not in text.replace(" ", "") and second not in text.replace(" ", "")


def test_bert_config_trains_into_a_wheel_that_asks_for_the_extra(tmp_path, monkeypatch):
    pytest.importorskip("transformers")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "prepare_segmentation", lambda *_: small.write_segmented(Path()))
    sentences = [
        Sentence(text, tuple(Span(*span) for span in spans))
        for text, spans in map(toy.parse, toy.MARKED)
    ]
    known = [sentence for sentence in sentences if "松江" not in sentence.text]
    for split, examples in (("train", known), ("dev", known), ("test", sentences)):
        write_docbin(examples, Path(f"corpus/toy/{split}.spacy"))
    name = {"components.cgcn_ner.model.characters.name": str(small.write_transformer(Path("tiny")))}
    load_config(CONFIGS / "bert.cfg", overrides=name).to_disk("bert.cfg", interpolate=False)
    assert run_step(["train", "toy", "--config", "bert.cfg", "--epochs", "20"]) == 0
    Path("tiny").rename("gone")
    assert spacy.load("training/toy/model-best").meta["performance"]["ents_f"] > 0.9
    Path("metrics").mkdir()
    Path("metrics/toy.json").write_text("{}")
    assert run_step(["package", "toy"]) == 0
    with zipfile.ZipFile(next(Path("packages").rglob("*.whl"))) as wheel:
        card = wheel.read("zh_cgcn_toy-0.1.0.dist-info/METADATA").decode()
    assert "Requires-Dist: spacy-cgcn[bert]>=" in card
    assert "the weights of tiny" in card and "Peking University" in card
    assert "On the 12 entities whose names are not in the training split" in card
