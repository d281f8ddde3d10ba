"""From unlabelled text, through a teacher, to a student's wheel."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import toy
import toy_adversarial

from spacy_cgcn import InputError
from spacy_cgcn.corpus.docbin import write_docbin
from spacy_cgcn.corpus.read import read_quietly
from spacy_cgcn.corpus.sentence import Sentence, Span
from spacy_cgcn.workflow import distillation

ROOT = Path(__file__).parents[2]
TRAIN = Sentence("松江下雨了", (Span(0, 2, "LOC"),))


@pytest.fixture
def corpus(tmp_path):
    write_docbin([TRAIN], tmp_path / "train.spacy")
    write_docbin([Sentence("是的。青岚队在3号场获胜。")], tmp_path / "dev.spacy")
    write_docbin([Sentence("赤焰队来到云溪市")], tmp_path / "test.spacy")
    return tmp_path


def gathered(corpus, text, name="news.txt", encoding="utf-8"):
    (corpus / name).write_bytes(text.encode(encoding))
    distillation.gather(corpus / name, corpus)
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
    monkeypatch.setattr(distillation, "MAX_GATHERED_CHARACTERS", 10)
    gathered(corpus, "天晴了")
    with pytest.raises(InputError, match=message):
        gathered(corpus, text)
    assert (corpus / "gathered.txt").read_text(encoding="utf-8") == "天晴了"


def test_the_student_gets_the_teachers_labels_and_enough_copies_of_the_corpus(corpus):
    teacher = spacy.blank("zh")
    teacher.add_pipe("entity_ruler").add_patterns([{"label": "LOC", "pattern": "白沙镇"}])
    gathered(corpus, "我们明天要去白沙镇。那里一直都是大晴天。")
    distillation.teach(teacher, corpus)
    assert list(read_quietly(corpus / "student.spacy")) == [
        TRAIN,
        TRAIN,
        Sentence("我们明天要去白沙镇。", (Span(6, 9, "LOC"),)),
        Sentence("那里一直都是大晴天。"),
    ]


def test_the_workflow_packages_a_student_that_needs_no_transformer(tmp_path):
    pytest.importorskip("transformers")
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    config = spacy.util.load_config(tmp_path / "configs/teacher.cfg")
    tiny = toy_adversarial.write_transformer(tmp_path / "tiny")
    config["components"]["cgcn_ner"]["model"]["characters"].update(name=str(tiny), depth=1)
    config.to_disk(tmp_path / "configs/teacher.cfg", interpolate=False)
    parsed = [toy.parse(marked) for marked in dict.fromkeys(toy.MARKED)]
    examples = [Sentence(text, tuple(Span(*span) for span in spans)) for text, spans in parsed]
    write_docbin(examples[::2], tmp_path / "assets/mine/train.spacy")
    unlabelled = "\n".join(example.text for example in examples[1::2])
    (tmp_path / "news.txt").write_text(unlabelled, encoding="utf-8")
    command = "-m spacy project run distil . --vars.corpus mine --vars.unlabelled news.txt"
    done = subprocess.run([sys.executable, *command.split()], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads((tmp_path / "metrics/mine.json").read_bytes())["ents_f"] > 0.9
    card = json.loads((tmp_path / "packages/zh_cgcn_mine-0.1.0/meta.json").read_bytes())
    assert "teacher" in card["notes"]
    assert "Every name in it is also in the training split" in card["notes"]
    assert "[bert]" not in str(card["requirements"])
