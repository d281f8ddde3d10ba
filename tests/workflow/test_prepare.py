import hashlib
import io
import json
import shutil
import sys
import unicodedata
from pathlib import Path

import pytest

from spacy_cgcn import InputError
from spacy_cgcn.corpus import Sentence, read_corpus
from spacy_cgcn.workflow.datasets import public, sportsner
from spacy_cgcn.workflow.datasets.documents import Document
from spacy_cgcn.workflow.datasets.prepare import description, prepare, source_folder

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "corpus" / "fixtures"
EQUIPMENT = ROOT / "assets" / "samples" / "corpus" / "equipment.jsonl"
SPLITS = ("train", "dev", "test")
OUT, DOWNLOADS = Path("out"), Path("downloads")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(source, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, path)


def prepared():
    return [read_corpus(OUT / f"{split}.spacy") for split in SPLITS]


def counts(splits):
    return [(len(part), sum(len(s.spans) for s in part)) for part in splits.values()]


def test_missing_splits_are_drawn_the_same_way_each_time():
    put(EQUIPMENT, "assets/kit/export.jsonl")
    prepare("kit", DOWNLOADS, OUT)
    train, dev, test = prepared()
    assert (len(train), len(dev), len(test)) == (32, 4, 4)
    assert set(train + dev + test) == set(read_corpus(EQUIPMENT))
    assert (OUT / "unlabelled.txt").read_text("utf-8").split() == [s.text for s in train]
    prepare("other", DOWNLOADS, OUT, source=EQUIPMENT)
    assert prepared() == [train, dev, test]


@pytest.mark.parametrize(
    "names",
    [
        ("train.txt", "dev.txt", "test.txt"),
        ("train/a.txt", "development/a.txt", "test/deeper/a.txt"),
        ("latest_contest.txt", "ner.valid", "MyTestSet.txt"),
        ("训练集.txt", "验证集.txt", "测试集.txt"),
    ],
)
def test_splits_are_known_by_file_or_folder_name(names):
    for name, text in zip(names, "云溪市", strict=True):
        Path("test", name).parent.mkdir(parents=True, exist_ok=True)
        Path("test", name).write_text(f"{text} S-LOC\n", "utf-8")
    prepare("mine", DOWNLOADS, OUT, source=Path("test"))
    assert [part[0].text for part in prepared()] == list("云溪市")


@pytest.mark.parametrize("form", ["characters.bmes", "demo.gold_conll", "demo.name"])
def test_ontonotes_in_each_form(form, capsys):
    for folder in ("train", "development", "test"):
        put(FIXTURES / form, f"assets/ontonotes/{folder}/data/chinese/{form}")
    prepare("ontonotes", DOWNLOADS, OUT)
    assert prepared() == [read_corpus(FIXTURES / "characters.bmes")] * 3
    assert "3 test sentences are also in train" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("ontonotes", None, "Get it from the LDC"),
        ("resumes", None, "unknown corpus 'resumes'; choose from general, sports, resume"),
        ("mine", Path("absent"), "absent: no such folder"),
        ("mine", Path(), "no entities to train on"),
        ("resume", Path(), "a public corpus"),
        ("resume", None, "run the fetch step"),
    ],
)
def test_what_is_missing_is_named(name, source, message):
    with pytest.raises(InputError, match=message):
        prepare(name, DOWNLOADS, OUT, source=source)
    assert not OUT.exists()


def test_a_locale_without_chinese_changes_nothing(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    prepare("kit", DOWNLOADS, OUT, source=EQUIPMENT)
    assert "球拍" in (OUT / "unlabelled.txt").read_text("utf-8")


def test_public_corpora_need_no_folder_and_credit_their_labels():
    assert source_folder("sports", None) is None
    assert "model-labelled" in description("sports")
    assert "Zhang and Yang" in description("resume")


@pytest.fixture
def news(monkeypatch):
    """The first three documents have a labelled sentence each."""
    report = "这一句很长的话写在用来评测赛事记录的文章里，所以转载它的文章也不能用来训练。"
    documents = {
        ("tencent_2015", "data/test/5_1.txt"): Document("青岚队主场获胜。这句不能学。", True),
        ("chinanews_2023", "dev"): Document("开头一句话。云溪队客场告负。", True),
        ("chinanews_2023", "test"): Document("林远舟宣布退役。", True),
        ("chinanews_2023", "reprint"): Document("转载的文章。\n云溪队 客场告负！", True),
        ("chinanews_2017", "0"): Document("青岚队主场获胜。决赛下周举行。", True),
        ("chinanews_2023", "economy"): Document(
            "云溪市粮食丰收。\n云溪市粮食丰收。\n村里建起了足球场。", False
        ),
        ("chinanews_2023", "event"): Document(f"马拉松开跑了。{report}", True),
        ("chinanews_2023", "event reprint"): Document(f"另一家报纸说。{report}", True),
    }
    labels = []
    for (source, doc), split, start in zip(documents, SPLITS, (0, 6, 0), strict=False):
        sha1 = hashlib.sha1(documents[source, doc].text[start : start + 8].encode()).hexdigest()
        place = {"source": source, "doc": doc, "start": start, "end": start + 8}
        labels.append({**place, "sha1": sha1[:12], "split": split, "spans": [[0, 3, "X"]]})
    Path("assets").mkdir()
    sportsner.LABELS.write_text("\n".join(map(json.dumps, labels)))
    sportsner.EVENT_ARTICLES.write_text("event\n")
    monkeypatch.setattr(sportsner, "read_documents", lambda downloads: documents)
    return documents


def test_held_out_documents_and_their_reprints_stay_out_of_unlabelled_text(news):
    splits, texts = sportsner.rebuild(DOWNLOADS)
    assert splits["dev"] == [Sentence("云溪队客场告负。", ((0, 3, "X"),))]
    assert texts["unlabelled.txt"] == [
        "青岚队主场获胜。",
        "青岚队主场获胜。决赛下周举行。",
        "云溪市粮食丰收。",
        "村里建起了足球场。",
    ]
    assert texts["unlabelled_sports.txt"] == ["决赛下周举行。", "村里建起了足球场。"]
    assert [json.loads(line) for line in texts["dev_articles.jsonl"]] == [
        {
            "source": "chinanews_2023",
            "text": "开头一句话。云溪队客场告负。",
            "sentences": [[6, 14]],
            "spans": [[6, 9, "X"]],
        }
    ]


def test_changed_news_text_is_refused(news):
    news["chinanews_2023", "dev"] = Document("开头。云溪队客场告负。", True)
    with pytest.raises(InputError, match="sportsner_labels.jsonl, line 2: does not match"):
        sportsner.rebuild(DOWNLOADS)


def test_sportsner_is_rebuilt_exactly(data_dir, monkeypatch):
    if not (data_dir / "sportsner").is_dir():
        pytest.skip("this mirror has no reference copy of SportsNER")
    monkeypatch.chdir(ROOT)
    splits, texts = sportsner.rebuild(data_dir)
    for split in SPLITS:
        assert splits[split] == read_corpus(data_dir / "sportsner" / f"{split}.jsonl")
    unlabelled = "\n".join(texts["unlabelled.txt"] + texts["unlabelled_sports.txt"])
    assert not [s for s in (splits["dev"] + splits["test"])[::20] if s.text in unlabelled]


def test_resume_and_weibo_have_their_published_sizes(data_dir):
    assert counts(public.resume(data_dir)) == [(3821, 13440), (463, 1497), (477, 1630)]
    assert counts(public.weibo(data_dir)) == [(1350, 1895), (270, 389), (270, 418)]


def test_msra_does_not_leak(data_dir):
    splits = public.msra(data_dir)
    assert counts(splits)[2] == (4365, 6181)
    assert 50_500 < len(splits["train"] + splits["dev"]) <= 50_658
    train, dev, test = (
        {unicodedata.normalize("NFKC", s.text) for s in splits[split]} for split in SPLITS
    )
    assert not (train & dev or train & test or dev & test)
    labels = {span.label for part in splits.values() for s in part for span in s.spans}
    assert labels == {"PER", "LOC", "ORG"}
