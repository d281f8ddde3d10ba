import random
from pathlib import Path

import pytest
import torch
from torch.nn import functional

from spacy_cgcn.model import tensor_files
from spacy_cgcn.model.nn.text_cnn import TextCNN
from spacy_cgcn.model.text_cnn import build_text_cnn, text_shim
from spacy_cgcn.news import Screen
from spacy_cgcn.news.screen import BUILT_IN
from spacy_cgcn.workflow.__main__ import main

CONFIG = Path(__file__).parents[2] / "configs" / "screen.cfg"


@pytest.mark.parametrize("window", [1, 3, 5])
def test_the_network_equals_a_convolution_over_each_text_alone(window):
    torch.manual_seed(0)
    vectors = functional.pad(torch.randn(20, 4), (0, 0, 1, 0))
    network = TextCNN(vectors, n_classes=3, filters=6, window=window, pooling="max", buckets=0)
    texts = [torch.randint(21, (length,)) for length in (7, 1, 4)]
    logits = network(torch.cat(texts), torch.zeros(12, 4).long(), torch.tensor([7, 1, 4]))
    kernel = network.convolution.weight.view(6, window, 4).transpose(1, 2)
    for rows, found in zip(texts, logits, strict=True):
        words = (network.table[rows] * network.scales).T
        maps = functional.conv1d(words, kernel, network.convolution.bias, padding="same")
        torch.testing.assert_close(found, 0.3 * network.output(maps.relu().amax(dim=1)))


def network(**settings):
    torch.manual_seed(0)
    sizes = {"n_classes": 2, "filters": 6, "window": 1, "pooling": "both", "buckets": 5}
    return TextCNN(functional.pad(torch.randn(20, 4), (0, 0, 1, 0)), **sizes | settings)


def logits_of(network, texts):
    rows = torch.tensor([row for text in texts for row in text], dtype=torch.long)
    lengths = torch.tensor([len(text) for text in texts])
    return network(rows, (rows % 6)[:, None].expand(-1, 4), lengths).detach()


@pytest.mark.parametrize("fade", [0.0, 0.5])
def test_with_fade_a_word_counts_less_the_later_it_comes(fade):
    faded = network(fade=fade, pooling="mean")
    texts = [[0] * place + [7] + [0] * (99 - place) for place in (0, 19, 80)]
    blank, *found = logits_of(faded, [[0] * 100, *texts])
    first, twentieth, late = (logits - blank for logits in found)
    torch.testing.assert_close(twentieth, first)
    torch.testing.assert_close(late, first / 4**fade)


def test_the_lean_goes_from_a_headlines_to_an_articles():
    leaning, texts = network(), [[3] * length for length in (0, 20, 60, 100, 400)]
    plain = logits_of(leaning, texts)
    leaning.lean[:, 1] = torch.tensor([-1.0, 2.0])
    expected = torch.tensor([[0, shift] for shift in (-1, -1, 0.5, 2, 2)])
    torch.testing.assert_close(logits_of(leaning, texts) - plain, expected)


def test_a_screen_saved_without_a_lean_still_loads():
    def started():
        model = build_text_cnn(buckets=11)
        model.initialize(Y=model.ops.alloc2f(1, 2))
        return text_shim(model)

    old, texts = started(), [["大风", "降温"] * 40]
    state = tensor_files.parse(old.to_bytes(), is_dense=lambda name: False)
    del state["lean"]
    loaded = started().from_bytes(tensor_files.dump(state))
    assert torch.equal(loaded.logits(texts, 0.0), old.logits(texts, 0.0))


@pytest.mark.parametrize("name", ["buckets", "bag_scale", "fade"])
def test_a_negative_setting_is_refused(name):
    with pytest.raises(ValueError, match=f"{name} is -1"):
        build_text_cnn(**{name: -1})


def test_the_built_in_screen():
    sports = ["中国女排三比零战胜日本队晋级决赛", "中國女排三比零戰勝日本隊晉級決賽"]
    others = ["央行下调存款准备金率 股市全天上涨", "冷空气来袭 本周气温明显下降"]
    screen = Screen()
    scores = screen.scores([*sports, *others, ""])
    assert scores[0] == scores[1] > 0.5 > max(scores[2:4])
    assert screen.scores(others) == pytest.approx(scores[2:4], abs=2e-4)
    assert sum(path.stat().st_size for path in BUILT_IN.rglob("*") if path.is_file()) < 3_000_000


def test_training_on_the_users_classes(tmp_path):
    words = {"天气": "降温 大风 暴雨 气温 多云 寒潮", "美食": "火锅 面条 烤鸭 饺子 厨师 汤圆"}
    chance = random.Random(0)
    rows = [
        f"{label},{'，'.join(chance.choices(pool.split(), k=5))}"
        for label, pool in words.items()
        for _ in range(30)
    ]
    (tmp_path / "own.csv").write_text("\n".join(["类别,正文", *rows]), encoding="gbk")
    paths = {name: tmp_path / name for name in ("corpus", "model", "metrics")}
    paths |= {"classes": tmp_path / "own.csv", "config": CONFIG}
    flags = [f"--{name}={path}" for name, path in paths.items()]
    for step in ("screen-prepare", "screen-train", "screen-evaluate"):
        assert main([step, *flags]) == 0
    food, weather = Screen(paths["model"], ["美食"]).scores(["饺子和火锅", "暴雨和大风"])
    assert food > 0.5 > weather


def test_one_class_is_refused(tmp_path, capsys):
    (tmp_path / "own.csv").write_text("label,text\n天气,大风\n天气,暴雨\n", encoding="utf-8")
    flags = [f"--classes={tmp_path / 'own.csv'}", f"--corpus={tmp_path}"]
    assert main(["screen-prepare", *flags]) == 1
    assert "1 class" in capsys.readouterr().err
