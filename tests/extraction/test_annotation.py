"""Values, pre-annotations and the least certain texts."""

import json
from pathlib import Path

import pytest
import spacy

from spacy_cgcn.cli import main
from spacy_cgcn.corpus import read_corpus
from spacy_cgcn.extraction import extract

NAMES = {"青岚队": "TEAM", "云溪𠮷市": "LOC", "昨天": "DATE", "3万元": "MONEY"}
TEXTS = ["青岚队昨天赢了3万元", "😀👍🏽青岚队\r\n到了云溪𠮷市😀，昨天的事", " ", "下雨了"]


@pytest.fixture(scope="module")
def ruler(tmp_path_factory):
    nlp = spacy.blank("zh")
    patterns = [{"pattern": name, "label": label} for name, label in NAMES.items()]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(folder := tmp_path_factory.mktemp("ruler"))
    return str(folder)


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    days = ["2024年3月1日", "", None, "2024-01-01"]
    write("in.jsonl", [{"text": t, "Day": day} for t, day in zip(TEXTS, days, strict=True)])
    Path("in.txt").write_text(TEXTS[0], "utf-8")


def write(name, records):
    Path(name).write_text("\n".join(map(json.dumps, records)))


def run(*words):
    assert main(["extract", "in.jsonl", "-o", "out.json", *words]) == 0
    return Path("out.json").read_bytes()


def lines(data):
    return list(map(json.loads, data.splitlines()))


def test_values_count_from_a_day_or_from_each_texts_own(ruler):
    def values(*flags):
        records = lines(run("--model", ruler, "--values", *flags))
        return [[entity["value"] for entity in record["ents"][1:]] for record in records[:2]]

    money = {"amount": 30000, "currency": "CNY"}
    assert values() == [[None, money], [None, None]]
    assert values("--published=day") == [["2024-02-29", money], [None, None]]
    assert values("--published=2025/1/1") == [["2024-12-31", money], [None, "2024-12-31"]]
    (record,) = extract("昨天", model=ruler, values=True, published="2025-01-01")
    assert record["ents"][0]["value"] == "2024-12-31"


def as_doccano_exports(data):
    records = lines(data)
    for record in records:  # As the browser shows them
        units = record["text"].encode("utf-16-le")
        for start, end, label in record["label"]:
            assert NAMES[units[2 * start : 2 * end].decode("utf-16-le")] == label
    return [
        {
            "id": number,
            "text": r["text"],
            "source": r["source"],
            "label": r["label"],
            "Comments": [],
        }
        for number, r in enumerate(records, 1)
    ]


def as_label_studio_exports(data):
    return [
        task | {"id": number, "annotations": [{"result": task["predictions"][0]["result"]}]}
        for number, task in enumerate(json.loads(data), 1)
    ]


@pytest.mark.parametrize(
    ("tool", "export"), [("doccano", as_doccano_exports), ("label-studio", as_label_studio_exports)]
)
def test_pre_annotations_come_back_as_the_same_spans(ruler, tool, export):
    write("export.jsonl", export(run("--model", ruler, "--format", tool)))
    assert main(["convert", "export.jsonl", "back.spacy"]) == 0
    expected = [
        (record["text"], [(e["start"], e["end"], e["label"]) for e in record["ents"]])
        for record in extract(filter(str.strip, TEXTS), model=ruler)
    ]
    assert len(expected[1][1]) == 3
    assert [(one.text, list(one.spans)) for one in read_corpus("back.spacy")] == expected


def test_the_least_certain_texts_come_first_and_once():
    hard, easy = (
        "岚溪渡青赤口飞望白苍临川松羽",
        ["今天天气很好。", "他说了很多话。", "", "梅西来到北京。"],
    )
    write("in.jsonl", [*easy, hard, hard])
    ranked = lines(run("--uncertain=9"))
    scores = [record["uncertainty"] for record in ranked]
    assert len(ranked) == 4 and scores == sorted(scores, reverse=True)
    assert ranked[0]["source"] == "in.jsonl:5"
    assert lines(run("--uncertain=2")) == ranked[:2]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("in.jsonl --published 2024-01-01", "add --values"),
        ("in.jsonl --values --published 2024-13-45", "give a day"),
        ("in.jsonl --values --published when", "no column or field 'when'"),
        ("in.txt --values --published when", "plain text has no column"),
        ("in.jsonl --values --format doccano", "no place for values"),
        ("in.jsonl --format label-studio -o out.jsonl", "from a .json file"),
        ("in.jsonl --uncertain 0", "1 or more"),
        ("in.jsonl --uncertain 1", "no confidences"),
    ],
)
def test_mistakes_get_one_line(ruler, capsys, words, cause):
    assert main(["extract", "--model", ruler, *words.split()]) == 1
    error = capsys.readouterr().err
    assert cause in error and error.count("\n") == 1
