"""The text without labels that teachers score."""

import shutil

import pytest

from spacy_cgcn import InputError
from spacy_cgcn.corpus.docbin import write_docbin
from spacy_cgcn.corpus.sentence import Sentence, Span
from spacy_cgcn.workflow.distillation import gathering

TRAIN = Sentence("松江下雨了", (Span(0, 2, "LOC"),))


@pytest.fixture
def corpus(tmp_path):
    write_docbin([TRAIN], tmp_path / "train.spacy")
    write_docbin([Sentence("是的。青岚队在3号场获胜。")], tmp_path / "dev.spacy")
    write_docbin([Sentence("赤焰队来到云溪市")], tmp_path / "test.spacy")
    return tmp_path


def gathered(corpus, text, name="news.txt", encoding="utf-8"):
    (corpus / name).write_bytes(text.encode(encoding))
    gathering.gather(corpus / name, corpus)
    return (corpus / "gathered.txt").read_text(encoding="utf-8").split("\n")


def test_the_corpus_and_what_quotes_its_scored_sentences_are_left_out(corpus):
    text = (
        "松江下雨了。是的！\n据报道，青岚队在３号场获胜！\n赤焰隊來到雲溪市。\n……\n是的，天晴了。"
    )
    assert gathered(corpus, text * 2) == ["是的，天晴了。"]


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        ("今天天气晴朗。 比赛照常进行\r\n\r\n", "news.txt", "utf-16"),
        ("编号,正文\n1,今天天气晴朗。\n2,比赛照常进行\n", "news.csv", "gbk"),
        ('{"text": "今天天气晴朗。比赛照常进行"}\n', "news.jsonl", "utf-8"),
    ],
)
def test_text_is_read_as_extract_reads_it(corpus, text, name, encoding):
    assert gathered(corpus, text, name, encoding) == ["今天天气晴朗。", "比赛照常进行"]


@pytest.mark.parametrize(("text", "message"), [("松江下雨了", "lacks"), ("雨" * 11, "limit of 10")])
def test_no_new_text_or_too_much_is_refused(corpus, monkeypatch, text, message):
    monkeypatch.setattr(gathering, "MAX_GATHERED_CHARACTERS", 10)
    gathered(corpus, "天晴了")
    with pytest.raises(InputError, match=message):
        gathered(corpus, text)
    assert (corpus / "gathered.txt").read_text(encoding="utf-8") == "天晴了"


@pytest.mark.parametrize(("name", "word"), [("msra", "新华社"), ("resume", "董事长")])
def test_a_public_corpus_has_public_text(corpus, data_dir, monkeypatch, name, word):
    monkeypatch.setenv("CGCN_MIRROR", str(data_dir))
    monkeypatch.chdir(corpus)
    shutil.copytree(corpus, corpus / name, ignore=shutil.ignore_patterns(name))
    gathering.gather(gathering.PUBLIC, corpus / name)
    text = (corpus / name / "gathered.txt").read_text(encoding="utf-8")
    assert text.count(word) > 1000
    assert "/n" not in text


def test_ones_own_corpus_has_no_public_text_but_a_folder_of_that_name(corpus, monkeypatch):
    monkeypatch.chdir(corpus)
    with pytest.raises(InputError, match="give yours as --vars.unlabelled"):
        gathering.gather(gathering.PUBLIC, corpus)
    gathering.PUBLIC.mkdir()
    (gathering.PUBLIC / "news.txt").write_text("天晴了", encoding="utf-8")
    gathering.gather(gathering.PUBLIC, corpus)
    assert (corpus / "gathered.txt").read_text(encoding="utf-8") == "天晴了"
