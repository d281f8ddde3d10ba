import json
import random
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_cgcn.errors import InputError
from spacy_cgcn.model.text_cnn import text_shim
from spacy_cgcn.workflow.datasets.documents import Document
from spacy_cgcn.workflow.datasets.general import _held_out
from spacy_cgcn.workflow.datasets.sportsner import ARTICLES, LABELS
from spacy_cgcn.workflow.screen import corrections, training
from spacy_cgcn.workflow.screen.docbins import fold_files, write_corpus
from spacy_cgcn.workflow.screen.examples import LABELLED, Item, PublicNews, _best_labelled
from spacy_cgcn.workflow.screen.lean import Scored, choose_lean

ROOT = Path(__file__).parents[2]
WORDS = {"sports": "足球 进球 教练 决赛 球迷 夺冠", "other": "降温 大风 暴雨 气温 多云 寒潮"}


def lines(path):
    return [json.loads(line) for line in (ROOT / path).read_bytes().splitlines()]


def test_no_corrected_text_is_one_that_is_scored():
    labels = lines(corrections.CORRECTIONS)
    keys = {(label["source"], label["doc"]) for label in labels}
    assert len(keys) == len(labels)
    assert all(label.keys() == {"source", "doc", "sport"} for label in labels)
    scored = {(s["source"], str(s["doc"])) for s in lines(LABELS) if s["split"] != "train"}
    scored |= {("chinanews_2023", article["doc"]) for article in lines(ARTICLES)}
    assert keys.isdisjoint(scored)
    assert not any("/test/" in doc for _, doc in keys)
    assert not any(_held_out(key) for key in keys if key[0] == "crud")


@pytest.fixture
def correct(tmp_path, monkeypatch):
    path = tmp_path / "labels.jsonl"
    crud = {("crud", "a:0"): Document("2023-08-01 09:00 ，正文：社区办起跳绳赛")}
    monkeypatch.setattr(corrections, "CORRECTIONS", path)
    monkeypatch.setattr(corrections, "read_documents", lambda *_: crud)

    def write(*labels):
        rows = [dict(zip(("source", "doc", "sport"), label, strict=True)) for label in labels]
        path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))

    return write


def test_a_label_overrules_the_section(correct, tmp_path):
    report = "全镇十二个村的篮球队昨晚在新建的灯光球场打完了今年联赛的最后一轮比赛。"
    sections = [("电竞联赛", "game"), ("新款手游", "game"), ("彩票开奖", "sports")]
    sections += [("球星婚礼", "sports"), ("女排夺冠", "sports")]
    filed = {("topics", str(n)): Item(t, "", s, "topics") for n, (t, s) in enumerate(sections)}
    filed["chinanews_2023", "a"] = Item("转载", report, "other", "chinanews_2023")
    verdicts = [True, False, False, None]
    correct(*[("topics", n, verdict) for n, verdict in enumerate(verdicts)], ("crud", "a:0", True))
    items = _best_labelled(filed, [Item("村赛", report, "sports", LABELLED, True)], tmp_path)
    assert {item.title or item.text: (item.label, item.is_read) for item in items} == {
        "电竞联赛": ("sports", True),
        "新款手游": ("game", True),
        "彩票开奖": ("other", True),
        "女排夺冠": ("sports", False),
        "社区办起跳绳赛": ("sports", True),
        "村赛": ("sports", True),
    }


def test_a_label_for_no_text_is_refused(correct, tmp_path):
    correct(("crud", "a:1", True))
    with pytest.raises(InputError, match="restore"):
        list(corrections.read_corrections(tmp_path))


def test_a_publisher_is_left_out_with_its_reprints():
    items = [Item("", "", "other", source) for source in ("crud", LABELLED, "tencent_2015")]
    news = PublicNews(items, {}, {})
    assert news.without("chinanews_2023") == items[2:]
    assert news.without("tencent_2015") == items[:2]


def test_the_lean_keeps_nearly_all_articles_and_as_many_headlines_as_are_sport():
    logits = np.linspace(-5, 5, 101)
    scored = Scored(1 / (1 + np.exp(-logits)), logits > 1)
    lean = choose_lean(scored, scored._replace(gold=logits > -9))
    assert (logits + lean.headline >= 0).sum() == scored.gold.sum()
    assert lean.article == pytest.approx(4.7)


def public_items():
    chance = random.Random(0)

    def text(label, words):
        return "，".join(chance.choices(WORDS[label].split(), k=words))

    return [
        Item(f"{text(label, 4)}{number}", text(label, words), label, source, words > 0, group)
        for label in WORDS
        for number in range(24)
        for source, words, group in [("topics", 0, ""), (LABELLED, 30, f"{label}{number // 2}")]
    ]


def texts(path):
    return {doc.text for doc in DocBin().from_disk(path).get_docs(Vocab())}


def test_folds_hold_out_whole_competitions_and_go_with_their_corpus(tmp_path):
    items, homes = public_items(), {}
    write_corpus(items, tmp_path, seed=0, with_folds=True)
    for number, (train, headlines, articles) in enumerate(fold_files(tmp_path)):
        seen, held = (
            {text.partition("\n")[0] for text in found}
            for found in (texts(train), texts(headlines) | texts(articles))
        )
        assert held and seen.isdisjoint(held)
        for item in items:
            if item.competition and item.title in held:
                assert homes.setdefault(item.competition, number) == number
    write_corpus(items, tmp_path, seed=0)
    assert not list(tmp_path.glob("fold*"))


def test_training_saves_the_lean_that_the_folds_choose(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(training, "_BUDGET", training.Budget(1, 6, 6, 1))
    write_corpus(public_items(), tmp_path / "corpus", seed=0, with_folds=True)
    training.train(ROOT / "configs" / "screen.cfg", tmp_path / "corpus", tmp_path / "model")
    training.bundle(tmp_path / "model", tmp_path / "bundled")
    textcat = spacy.load(tmp_path / "bundled").get_pipe("textcat")
    leans = text_shim(textcat.model)._model.lean.T.tolist()
    by_label = dict(zip(textcat.labels, leans, strict=True))
    headline, article = (round(value, 2) for value in by_label["sports"])
    assert f"{headline} for a headline, {article} for an article" in capsys.readouterr().out
    assert by_label["other"] == [0, 0] != by_label["sports"]
