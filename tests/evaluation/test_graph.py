"""`cgcn graph`"""

from itertools import combinations
from math import dist
from xml.etree import ElementTree

import pytest
import torch
import toy
from gensim.models import KeyedVectors

from spacy_cgcn.cli import main
from spacy_cgcn.evaluation import character_neighbours


def network_of(nlp):
    shim = nlp.get_pipe("cgcn_ner").shim
    return shim.inventory.characters, shim.network.embedders["characters"]


def test_neighbours_are_the_rows_that_the_layer_reads(tmp_path):
    nlp = toy.trained(steps=0, model={"characters": {"width": 16, "depth": 1}})
    nlp.to_disk(tmp_path)
    characters, gcn = network_of(nlp)
    gcn.table.data.abs_()  # So that ReLU lets every gradient through.
    row = characters.index("队") + 1
    (gradient,) = torch.autograd.grad(gcn.tables()["character"][row].sum(), gcn.table)
    read = {characters[other - 1] for other in gradient.any(1).nonzero()[:, 0]}
    found = character_neighbours("隊", model=tmp_path)
    assert {*found["队"], "队"} == read and len(read) == 9


def test_cosines_are_gensims_on_the_centred_table(sports):
    characters, gcn = network_of(sports)
    table = gcn.table.detach().numpy()[1:]
    vectors = KeyedVectors(table.shape[1])
    vectors.add_vectors(list(characters), table - table.mean(axis=0))
    found = character_neighbours("球")["球"]
    expected = sorted((vectors.similarity("球", other) for other in found), reverse=True)
    assert found and list(found.values()) == pytest.approx(expected, abs=1e-5)


def test_the_command_lists_and_draws(tagger, tmp_path, capsys):
    drawing = tmp_path / "graph.svg"
    arguments = ["队", "市", "--top", "3", "--model", str(tagger), "-o", str(drawing)]
    assert main(["graph", *arguments]) == 0
    found = character_neighbours("队市", model=tagger)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "队: 8 neighbours, of which the nearest 3"
    assert [line.split()[0] for line in lines[1:4]] == list(found["队"])[:3]
    svg = ElementTree.parse(drawing)
    assert {text.text for text in svg.findall("{*}text")} >= {*found, *found["队"], *found["市"]}
    circles = [[float(c.get(name)) for name in ("cx", "cy", "r")] for c in svg.findall("{*}circle")]
    assert all(dist(a[:2], b[:2]) > a[2] + b[2] for a, b in combinations(circles, 2))


def test_a_character_without_edges_is_drawn_alone_and_as_text(tmp_path):
    nlp = toy.trained(steps=0)
    nlp.get_pipe("cgcn_ner").prepare_for([toy.example(nlp, "<")])
    nlp.to_disk(tmp_path)
    assert character_neighbours("<", tmp_path / "alone.svg", model=tmp_path) == {"<": {}}
    assert [t.text for t in ElementTree.parse(tmp_path / "alone.svg").findall("{*}text")] == ["<"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["🏃"], "U+1F3C3) is not among"),
        (["\udce7"], "set the terminal to UTF-8"),
        ([" "], "no character given"),
        (["队", "--top", "0"], "--top is 0"),
        (["队", "-o", "graph.png"], "ends in .svg"),
        (["甲乙丙丁戊己庚辛壬癸子"], "at most 10 characters"),
        (["队", "--model", "blank:zh"], "has no character graph"),
    ],
)
def test_bad_input_gets_one_line(words, message, tagger, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["graph", "--model", str(tagger), "-o", "graph.svg", *words]) == 1
    out, err = capsys.readouterr()
    assert message in err and err.count("\n") == 1 and not out
    assert list(tmp_path.iterdir()) == []
