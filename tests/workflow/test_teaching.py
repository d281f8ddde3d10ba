"""From unlabelled text, through teachers, to a student's wheel."""

import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
import torch
import toy
import toy_adversarial

import spacy_cgcn
from spacy_cgcn import InputError
from spacy_cgcn.corpus.docbin import write_docbin
from spacy_cgcn.corpus.sentence import Sentence, Span
from spacy_cgcn.model.passages import Passages
from spacy_cgcn.pipeline.windows import WINDOW
from spacy_cgcn.training.distillation.soft_targets import SoftTargets
from spacy_cgcn.workflow.distillation import selection, teaching

ROOT = Path(__file__).parents[2]
TEXTS = [toy.parse(marked)[0] for marked in toy.MARKED]


@pytest.fixture(scope="module")
def teachers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teachers")
    toy.trained().to_disk(folder / "first")
    toy.trained(model={"encoder": {"hidden_width": 24}}).to_disk(folder / "second")
    return [folder / "first", folder / "second"]


def taught(corpus, teachers, texts=TEXTS, characters=0, weight=1):
    (corpus / "gathered.txt").write_bytes("\n".join(texts).encode())
    teaching.teach(teachers, corpus, characters, weight)
    return SoftTargets.load(corpus / "lessons.safetensors")


def student(lessons, *marked):
    nlp = toy.blank()
    examples = [toy.example(nlp, sentence) for sentence in marked]
    nlp.config["initialize"]["components"] = {"cgcn_ner": {"lessons": lessons and str(lessons)}}
    nlp.initialize(lambda: examples)
    toy.update(nlp, examples, 40)
    return nlp


def test_lessons_hold_the_mean_of_the_teachers_scores(tmp_path, teachers):
    first, second, both = (taught(tmp_path, t) for t in (teachers[:1], teachers[1:], teachers))
    assert (first.scores - second.scores).abs().max() > 0.5
    torch.testing.assert_close(both.scores, (first.scores + second.scores) / 2)
    transitions = (first.crf.transitions + second.crf.transitions) / 2
    torch.testing.assert_close(both.crf.transitions, transitions)
    leaning = taught(tmp_path, teachers, weight=3)
    torch.testing.assert_close(
        leaning.scores.float(), (3 * first.scores.float() + second.scores) / 4, atol=0.01, rtol=1e-3
    )


def test_a_sentence_is_folded_and_cut_into_windows(tmp_path, teachers):
    lessons = taught(tmp_path, teachers, ["雲溪市！", "雨" * (WINDOW + 1)])
    pieces = [lessons.text[place.start : place.stop] for place in lessons.sentences()]
    assert pieces == ["云溪市!", "雨" * WINDOW, "雨"]


def test_of_too_much_text_the_most_uncertain_sentences_are_kept_hardest_first(tmp_path, teachers):
    known = sorted(filter(str.isalpha, set("".join(TEXTS))))
    jumbled = ["".join(random.Random(seed).sample(known, 12)) for seed in range(WINDOW // 12 + 9)]
    texts = [text for pair in zip(TEXTS * 9, jumbled, strict=False) for text in pair]
    kept = taught(tmp_path, teachers, texts, WINDOW).text.split()
    assert WINDOW - 20 < sum(map(len, kept)) <= WINDOW
    assert set(kept) <= set(jumbled)
    assert taught(tmp_path, teachers, texts, WINDOW + 50).text.split()[: len(kept)] == kept
    assert len(taught(tmp_path, teachers, texts, 10 * WINDOW).sentences()) == len(texts)


def test_of_a_very_large_text_sentences_with_doubtful_names_are_kept(teachers, monkeypatch):
    monkeypatch.setattr(selection, "MAX_EXACT_CHARACTERS", 0)
    nlp = spacy.load(teachers[0])
    known = sorted(filter(str.isalpha, set("".join(TEXTS))))
    texts = ["".join(random.Random(seed).sample(known, 12)) for seed in range(60)]
    doubts = [sum(1 - span._.confidence for span in doc.ents) for doc in nlp.pipe(texts)]
    kept = selection.hardest(texts, nlp.get_pipe("cgcn_ner").shim, 5 * 12)
    assert len(kept) == 5
    # A first mention counts twice, so a kept sentence has at least half of the fifth's doubt.
    assert min(doubts[texts.index(text)] for text in kept) >= sorted(doubts)[-5] / 2 > 0


def test_of_many_tags_a_few_are_kept_that_teach_nearly_the_same(tmp_path):
    text = "贵州茅台第三季度营收同比增长15.3%,达到396亿元,林远舟在云溪市的青岚大厦说"
    lessons = taught(tmp_path, [spacy_cgcn.path("general")], [text])
    assert lessons.scores.nbytes + lessons.tags.nbytes == 48 * (len(text) + 1)
    shim = spacy_cgcn.load("general").get_pipe("cgcn_ner").shim
    whole = torch.from_numpy(teaching.score_tags(shim, Passages.filled([text], 0)))[None, :-1]
    kept, mask = lessons.emissions(torch.arange(len(text))[None]), torch.ones(1, len(text)).bool()
    assert 0 < lessons.crf.divergence(whole, mask, lessons.crf, kept) / len(text) < 0.1

    replace(lessons, tags=lessons.tags + 72).save(tmp_path / "damaged")
    with pytest.raises(InputError, match="not a file of lessons"):
        SoftTargets.load(tmp_path / "damaged")


@pytest.mark.parametrize("characters", [-1, 5])
def test_no_room_for_a_lesson_is_refused(tmp_path, teachers, characters):
    with pytest.raises(InputError, match="or 0 for all"):
        taught(tmp_path, teachers, characters=characters)


def test_a_stopped_run_scores_only_what_is_left(tmp_path, teachers, monkeypatch):
    whole = taught(tmp_path, teachers)
    monkeypatch.setattr(selection, "SENTENCES_PER_SHARD", 20)
    score_tags, calls = teaching.score_tags, []

    def stopping(shim, passages):
        calls.append(passages)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return score_tags(shim, passages)

    monkeypatch.setattr(teaching, "score_tags", stopping)
    with pytest.raises(KeyboardInterrupt):
        taught(tmp_path, teachers)
    torch.testing.assert_close(taught(tmp_path, teachers).scores, whole.scores, atol=0.02, rtol=0)
    assert len(calls) == 3 * 2 + 1
    assert len(list((tmp_path / "scores").iterdir())) == 3 * 2


def test_teachers_with_other_labels_are_refused(tmp_path, teachers):
    toy.trained(labels={"LOC"}, steps=0).to_disk(tmp_path / "places")
    with pytest.raises(InputError, match="places: has other labels"):
        taught(tmp_path, [teachers[0], tmp_path / "places"])


def test_a_student_learns_names_that_only_its_lessons_hold(tmp_path, teachers):
    taught(tmp_path, teachers)
    for lessons in (None, tmp_path / "lessons.safetensors"):
        nlp = student(lessons, toy.MARKED[0])
        found = [toy.ents(doc) for doc in nlp.pipe(TEXTS)]
        assert (found == [toy.parse(marked)[1] for marked in toy.MARKED]) == bool(lessons)
    with pytest.raises(InputError, match="lack the label PER"):
        nlp.update([toy.example(nlp, "[林远舟|PER]来了")])
    nlp.to_disk(tmp_path / "student")
    (tmp_path / "lessons.safetensors").unlink()
    assert [toy.ents(doc) for doc in spacy.load(tmp_path / "student").pipe(TEXTS)] == found


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent", "run the teach step first"),
        ("gathered.txt", "not a file of lessons"),
        ("weights", "not a file of lessons"),
        ("lessons.safetensors", "but LOC, TEAM"),
    ],
)
def test_lessons_that_do_not_fit_are_refused(tmp_path, teachers, name, message):
    taught(tmp_path, teachers)
    shutil.copy(teachers[0] / "cgcn_ner/model.safetensors", tmp_path / "weights")
    with pytest.raises(InputError, match=message):
        student(tmp_path / name, "[松江|LOC]下雨了")


def test_the_workflow_packages_a_student_that_needs_no_transformer(tmp_path):
    pytest.importorskip("transformers")
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    config = spacy.util.load_config(tmp_path / "configs/fast_teacher.cfg")
    tiny = toy_adversarial.write_transformer(tmp_path / "tiny")
    config["components"]["cgcn_ner"]["model"]["characters"].update(name=str(tiny), depth=1)
    config.to_disk(tmp_path / "configs/teacher.cfg", interpolate=False)
    parsed = [toy.parse(marked) for marked in dict.fromkeys(toy.MARKED)]
    examples = [Sentence(text, tuple(Span(*span) for span in spans)) for text, spans in parsed]
    write_docbin(examples[::2], tmp_path / "assets/mine/train.spacy")
    unlabelled = "\n".join(example.text for example in examples[1::2])
    (tmp_path / "news.txt").write_text(unlabelled, encoding="utf-8")
    command = "-m spacy project run distil . --vars.corpus mine --vars.unlabelled news.txt"
    command += " --vars.student_start small_teacher"
    done = subprocess.run([sys.executable, *command.split()], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads((tmp_path / "metrics/mine.json").read_bytes())["ents_f"] > 0.9
    trained = spacy.util.load_config(tmp_path / "training/mine/model-best/config.cfg")["training"]
    assert trained["optimizer"]["@optimizers"] == "spacy_cgcn.SOAP.v1"
    assert trained["batcher"]["size"] > 1400  # Its corpus is about as long as its lessons.
    card = json.loads((tmp_path / "packages/zh_cgcn_mine-0.1.0/meta.json").read_bytes())
    assert "teacher" in card["notes"]
    assert "Every name in it is also in the training split" in card["notes"]
    assert "[bert]" not in str(card["requirements"])
