import networkx
import numpy as np
import pytest
import torch

from spacy_cgcn.model.features.graph import nearest_graph, neighbour_lists, random_graph
from spacy_cgcn.model.nn.crf import Hinge
from spacy_cgcn.model.nn.encoders import BiLSTM, SelfAttention
from spacy_cgcn.model.nn.gcn import CharGCN
from spacy_cgcn.model.nn.int8 import has_int8, with_int8
from spacy_cgcn.model.nn.tags import UNKNOWN


@pytest.mark.parametrize("density", [0.005, 0.5])
@pytest.mark.parametrize(("depth", "residual"), [(0, True), (1, False), (2, True), (3, False)])
def test_gcn_agrees_with_the_matrix_formula(density, depth, residual):
    torch.manual_seed(0)
    graph = networkx.gnp_random_graph(200, density, seed=0, directed=True)
    neighbours, offsets = neighbour_lists(graph)
    gcn = CharGCN(
        n_ids=200, n_edges=len(neighbours), width=6, depth=depth, residual=residual, laplacian=0.5
    ).eval()
    gcn.neighbours, gcn.offsets = torch.from_numpy(neighbours), torch.from_numpy(offsets)
    adjacency = torch.from_numpy(networkx.to_numpy_array(graph)).float() + torch.eye(200)
    adjacency /= adjacency.sum(1, keepdim=True)
    hidden = gcn.table
    for layer in [torch.nn.Identity(), *gcn.layers][:depth]:
        hidden = layer(adjacency @ hidden).relu() + residual * hidden
    ids = torch.randint(200, (3, 9))
    torch.testing.assert_close(gcn({"character": ids}), hidden[ids])
    torch.testing.assert_close(gcn.tables()["character"], hidden)
    distances = (gcn.table[:, None] - gcn.table[None]).square().sum(2)
    expected = 0.5 * (adjacency * distances).sum(1)[ids.unique()].mean()
    torch.testing.assert_close(gcn.penalty({"character": ids}), expected)


def test_bilstm_agrees_with_torchs_own_on_unpadded_input():
    torch.manual_seed(0)
    ours = BiLSTM(5, hidden_width=4, depth=2)
    theirs = torch.nn.LSTM(5, 4, num_layers=2, bidirectional=True, batch_first=True)
    theirs.load_state_dict(
        {
            f"{name[:-1]}{depth}{suffix}": weight
            for layers, suffix in ((ours.rightward, ""), (ours.leftward, "_reverse"))
            for depth, layer in enumerate(layers)
            for name, weight in layer.named_parameters()
        }
    )
    inputs, lengths = torch.randn(3, 6, 5), [6, 1, 4]
    outputs = ours(inputs, torch.arange(6) < torch.tensor(lengths)[:, None])
    for row, length in enumerate(lengths):
        torch.testing.assert_close(outputs[row, :length], theirs(inputs[row, :length])[0])


def test_attention_agrees_with_torchs_own():
    torch.manual_seed(0)
    ours = SelfAttention(8, heads=2, head_width=4, residual=False)
    theirs = torch.nn.MultiheadAttention(8, 2, batch_first=True)
    theirs.in_proj_weight, theirs.in_proj_bias = ours.project.weight, ours.project.bias
    theirs.out_proj.load_state_dict(ours.merge.state_dict())
    inputs, mask = torch.randn(2, 5, 8), torch.arange(5) < torch.tensor([[5], [2]])
    torch.testing.assert_close(ours(inputs, mask), theirs(inputs, inputs, inputs, ~mask)[0])


def test_the_hinge_loss_skips_unknown_tags_and_padding():
    emissions = torch.tensor([[[2.0, 1.5, 0, 0, 0], [9, 0, 0, 0, 0], [0, 3, 0, 0, 0], [0] * 5]])
    gold, mask = torch.tensor([[0, UNKNOWN, 4, 0]]), torch.tensor([[True, True, True, False]])
    assert Hinge(1).loss(emissions, gold, mask) == 0.5 + 4


def test_a_random_graph_has_the_degrees_of_the_nearest_one():
    vectors = np.pad(np.random.default_rng(0).normal(size=(30, 4)), ((1, 0), (0, 0)))
    drawn, nearest = (rule(vectors, neighbours=3) for rule in (random_graph, nearest_graph))
    assert list(drawn.out_degree) == list(nearest.out_degree)
    assert drawn.edges != nearest.edges and all(one != other for one, other in drawn.edges)


def test_int8_layers_are_close_to_the_originals_and_leave_them_alone():
    if not has_int8(torch.device("cpu")):
        pytest.skip("needs an x86 CPU")
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(96, 64), torch.nn.GELU(), torch.nn.Linear(64, 32))
    inputs = torch.randn(3, 7, 96)
    inputs[0, 0] *= 100  # One large vector must not cost the others their precision.
    with torch.no_grad():
        expected, found = network(inputs), with_int8(network)(inputs)
    assert 0 < ((found - expected).norm(dim=2) / expected.norm(dim=2)).max() < 0.03
    assert isinstance(network[0], torch.nn.Linear)
