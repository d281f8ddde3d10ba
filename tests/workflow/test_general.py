"""The general corpus, rebuilt from its stand-off labels."""

from pathlib import Path

from spacy_cgcn.corpus import read_corpus
from spacy_cgcn.workflow.datasets import general, uner
from spacy_cgcn.workflow.datasets.fetch import fetch

ROOT = Path(__file__).parents[2]


def test_it_is_rebuilt_exactly_and_scored_text_stays_out(data_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("CGCN_MIRROR", str(data_dir))
    fetch("general", tmp_path)
    splits, texts = general.rebuild(tmp_path)
    assert [len(splits[split]) for split in ("train", "dev", "test")] == [32688, 1116, 1114]
    if (data_dir / "general/test.jsonl").is_file():
        for split, sentences in splits.items():
            assert sentences == read_corpus(data_dir / f"general/{split}.jsonl")
    neutral = uner.read(tmp_path, "test")
    assert len(neutral) == 500
    assert {span.label for s in neutral for span in s.spans} == set(uner.TYPES.values())
    unlabelled = "\n".join(texts["unlabelled.txt"])
    assert len(unlabelled) > 30_000_000
    scored = [s.text for s in splits["dev"] + splits["test"] + neutral if len(s.text) > 12]
    assert [text for text in scored[::25] if text in unlabelled] == []
