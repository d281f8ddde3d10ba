import itertools
import json
import os
import re
import sys
import threading
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace

import pytest
import spacy
from distributed import LocalCluster
from hypothesis import given
from hypothesis import strategies as st

import spacy_cgcn
from spacy_cgcn.cli import main
from spacy_cgcn.extraction import batches, extract, extract_files, highlight, tagging
from spacy_cgcn.workers import load_once

NAMES = {"青岚队": "TEAM", "云溪市": "LOC", "老街": "loc", "<i>": "<img src=x>"}
SENTENCE = "12月10日，2023广州马拉松赛在天河体育中心开跑，北京国安战胜上海申花。"


@pytest.fixture(scope="module")
def ruler(tmp_path_factory):
    nlp = spacy.blank("zh")
    patterns = [{"pattern": name, "label": label} for name, label in NAMES.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(folder := tmp_path_factory.mktemp("ruler"))
    return str(folder)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("青岚队到了云溪市", "utf-8")


def test_the_line_of_a_text(ruler, capsys):
    Path("a.csv").write_text("id,正文\n7,到云溪市\n", "utf-8")
    assert main(["extract", "a.csv", "--model", ruler, "--keep", "id"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "text": "到云溪市",
        "ents": [{"start": 1, "end": 4, "label": "LOC", "text": "云溪市", "confidence": None}],
        "source": "a.csv:2",
        "meta": {"id": "7"},
    }


PIECES = st.sampled_from(["青岚队", "云溪市", *' \u3000\r\n\0\x85\u2028"\\𠮷👍\ud83dＱ'])


@given(st.lists(st.lists(PIECES).map("".join), max_size=5))
def test_texts_come_back_unchanged_with_exact_offsets(ruler, texts):
    records = list(extract(texts, model=ruler))
    assert [record["text"] for record in records] == texts
    for record in records:
        expected = [(*m.span(), m[0]) for m in re.finditer("青岚队|云溪市", record["text"])]
        assert [(e["start"], e["end"], e["text"]) for e in record["ents"]] == expected


def test_odd_characters_leave_one_valid_line_per_text(ruler):
    Path("a.jsonl").write_text(json.dumps({"text": "\ud83d\u2028云溪市"}))
    assert extract_files("a.jsonl", "out.jsonl", model=ruler, html="page.html") == 1
    [line] = Path("out.jsonl").read_text("utf-8").splitlines()
    assert json.loads(line)["text"] == "\ud83d\u2028云溪市"


def test_endless_input_streams(ruler, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 30)
    numbers = itertools.count()
    assert next(extract(("云溪市" for _ in numbers), model=ruler))["ents"]
    assert next(numbers) == 11


def test_the_string_store_levels_off(monkeypatch):
    monkeypatch.setattr(tagging, "MAX_NEW_STRINGS", 100)
    monkeypatch.setattr(batches, "BATCH_TEXTS", 50)
    nlp = spacy.blank("xx")
    nlp.add_pipe("entity_ruler").add_patterns([{"pattern": "Yunxi", "label": "LOC"}])
    nlp.to_disk("words")
    model = str(Path("words").resolve())
    strings = load_once(tagging._Tagger, model, -1)._nlp.vocab.strings
    before = len(strings)
    records = list(extract((f"word{n} Yunxi" for n in range(2000)), model=model))
    assert {record["ents"][0]["text"] for record in records} == {"Yunxi"}
    assert before < len(strings) < before + 400


def test_each_line_is_answered_before_the_next_is_sent(ruler, monkeypatch):
    (stdin, questions), (answers, stdout) = os.pipe(), os.pipe()
    with open(stdin, "rb") as source, open(stdout, "w") as sink, open(answers, "rb") as replies:
        monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=source))
        monkeypatch.setattr(sys, "stdout", sink)
        heard = []

        def converse():
            for line in ("云溪市\n", "\n"):
                os.write(questions, line.encode())
                heard.append(json.loads(replies.readline()))
            os.close(questions)

        threading.Thread(target=converse, daemon=True).start()
        assert main(["extract", "-", "--model", ruler]) == 0
    assert [(r["text"], r["source"]) for r in heard] == [("云溪市", "-:1"), ("", "-:2")]


def test_processes_and_a_cluster_write_what_one_process_writes(ruler, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_TEXTS", 7)
    Path("a.txt").write_text("".join(f"{n}青岚队到了云溪市\n" for n in range(100)), "utf-8")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    outputs = set()
    with LocalCluster(n_workers=1, scheduler_kwargs={"dashboard": False}, **loopback) as cluster:
        for flags in ([], ["--workers", "2"], ["--scheduler", cluster.scheduler_address]):
            assert main(["extract", "a.txt", "--lines", "-o", "out", "--model", ruler, *flags]) == 0
            outputs.add(Path("out").read_bytes())
    assert [output.count(b"TEAM") for output in outputs] == [100]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.colours, self.text = set(), set(), ""
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "mark":
            self.colours.add(re.search("background: (#.{6})", dict(attributes)["style"])[1])

    def handle_data(self, data):
        self.text += data


def test_the_page_has_a_colour_per_type_and_text_stays_text(ruler):
    Path("<b>.txt").write_text("<script>x</script>青岚队<i>云溪市老街{text}青岚队<u>", "utf-8")
    assert main(["extract", "<b>.txt", "--model", ruler, "--html", "page.html"]) == 0
    page = Page("page.html")
    assert len(page.colours) == len(NAMES)
    assert not page.tags & {"script", "img", "b", "i", "u"}
    for shown in ("<script>x</script>", "<i>", "<img src=x>", "<b>.txt", "{text}", "<u>"):
        assert shown in page.text


def test_a_page_that_is_cut_says_so(ruler, monkeypatch, caplog):
    monkeypatch.setattr(highlight, "MAX_CHARACTERS", 6)
    assert extract_files(["a.txt", "a.txt"], "out", model=ruler, html="page.html") == 2
    text = Page("page.html").text
    assert (text.count("TEAM"), text.count("LOC")) == (1, 0)
    assert "stops at" in text and "stops at" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt", "missing.txt: no such file"),
        ("a.txt bad.jsonl", "bad.jsonl:2[0]: not a record"),
        ("out.jsonl", "both read and written"),
        ("a.txt -o .", "is a folder"),
        ("a.txt -o out.csv", "JSON lines"),
        ("a.txt --html out.jsonl", "two files"),
        ("a.txt --model nowhere/model", "nowhere/model"),
        ("a.txt --threshold 90", "from 0 to 1"),
        ("a.txt --threshold 0.9", "no confidences"),
        ("a.txt --gpu-id 99", "GPU 99"),
    ],
)
def test_bad_input_gives_one_line_and_keeps_earlier_output(ruler, arguments, message, capsys):
    Path("bad.jsonl").write_text('"a"\n[1]')
    Path("out.jsonl").write_text("earlier")
    assert main(["extract", "--model", ruler, "-o", "out.jsonl", *arguments.split()]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert Path("out.jsonl").read_text() == "earlier"
    assert sorted(os.listdir()) == ["a.txt", "bad.jsonl", "out.jsonl"]


def test_the_built_in_pipeline_answers_as_it_does_in_spacy():
    [record] = extract([SENTENCE])
    expected = [
        (span.start_char, span.end_char, span.label_, pytest.approx(span._.confidence, abs=1e-4))
        for span in spacy_cgcn.load()(SENTENCE).ents
    ]
    found = [(e["start"], e["end"], e["label"], e["confidence"]) for e in record["ents"]]
    assert found and found == expected


def test_a_threshold_drops_uncertain_entities_for_that_call_only():
    [everything] = extract([SENTENCE])
    threshold = min(1, min(ent["confidence"] for ent in everything["ents"]) + 0.00015)
    [sure] = extract([SENTENCE], threshold=threshold)
    assert len(sure["ents"]) < len(everything["ents"])
    assert all(ent in everything["ents"] for ent in sure["ents"])
    assert list(extract([SENTENCE])) == [everything]


def test_a_tagger_that_writes_to_spans_is_read_there(monkeypatch):
    monkeypatch.setattr(tagging, "MAX_NEW_STRINGS", -1)  # and all within a memory zone
    nlp = spacy_cgcn.load(config={"components.cgcn_ner.spans_key": "names"})
    nlp.to_disk("spans")
    assert not nlp(SENTENCE).ents
    for _ in range(2):
        assert list(extract([SENTENCE], model="spans")) == list(extract([SENTENCE]))
