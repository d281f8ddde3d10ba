"""The built-in general pipeline, and the ways to reach it."""

from pathlib import Path

import pytest
import spacy
import toy

import spacy_cgcn
from spacy_cgcn.corpus import read_corpus

TEXT = "贵州茅台第三季度营收同比增长15.3%，达到396亿元"
EXPECTED = [("贵州茅台", "ORG"), ("第三季度", "DATE"), ("15.3%", "PERCENT"), ("396亿元", "MONEY")]


@pytest.fixture(scope="module")
def general():
    return spacy_cgcn.load("general")


def found(nlp):
    return [(span.text, span.label_) for span in nlp(TEXT).ents]


def test_it_has_the_types_of_spacys_chinese_pipelines(general):
    labels = general.get_pipe("cgcn_ner").labels
    assert len(labels) == 18
    assert all(map(spacy.explain, labels))
    assert found(general) == EXPECTED


def test_it_takes_the_place_of_ner_after_a_word_tokenizer():
    config = {
        "nlp": {"lang": "zh", "pipeline": ["ner"]},
        "components": {"ner": {"source": str(spacy_cgcn.path("general")), "component": "cgcn_ner"}},
    }
    config["nlp"]["tokenizer"] = {"@tokenizers": "spacy.zh.ChineseTokenizer", "segmenter": "jieba"}
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    assert nlp.pipe_names == ["ner"]
    assert found(nlp) == EXPECTED


def test_a_folder_of_the_same_name_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    toy.trained(steps=0).to_disk("general")
    assert spacy_cgcn.load("general").get_pipe("cgcn_ner").labels == ("LOC", "TEAM")
    with pytest.raises(spacy_cgcn.InputError, match="give general or sports"):
        spacy_cgcn.path("finance")


def test_all_weights_stay_under_32_megabytes():
    files = (Path(spacy_cgcn.__file__).parent / "pretrained").rglob("*")
    assert 20e6 < sum(path.stat().st_size for path in files if path.is_file()) < 32e6


def test_its_card_gives_the_f1_that_it_reaches(general, data_dir):
    if not (data_dir / "general/test.jsonl").is_file():
        pytest.skip("this mirror has no reference copy of the general corpus")
    sentences = read_corpus(data_dir / "general/test.jsonl")
    gold = {(number, *span) for number, row in enumerate(sentences) for span in row.spans}
    docs = enumerate(general.pipe(row.text for row in sentences))
    ours = {
        (n, span.start_char, span.end_char, span.label_) for n, doc in docs for span in doc.ents
    }
    f1 = 2 * len(gold & ours) / (len(gold) + len(ours))
    assert f1 == pytest.approx(general.meta["performance"]["ents_f"], abs=0.002)
