import pytest
import torch
from torch.nn import functional

from spacy_cgcn.model.nn.adversarial import WORDS, Discriminator
from spacy_cgcn.model.nn.crf import Softmax
from spacy_cgcn.model.nn.encoders import Convolution
from spacy_cgcn.model.nn.tags import UNKNOWN

MASK = torch.arange(5) < torch.tensor([5, 2, 1])[:, None]


@pytest.fixture
def inputs():
    torch.manual_seed(0)
    return torch.randn(3, 5, 6, requires_grad=True)


@pytest.mark.parametrize("window", [1, 2, 3, 7])
def test_convolution_and_discriminator_do_not_see_padding(inputs, window):
    convolution = Convolution(6, width=4, window=window)
    discriminator = Discriminator(6, width=4, window=window, weight=1.0)
    alone = inputs[1:2, :2], MASK[1:2, :2]
    torch.testing.assert_close(convolution(inputs, MASK)[1:2, :2], convolution(*alone))
    torch.testing.assert_close(discriminator(inputs, MASK)[1:2], discriminator(*alone))


def test_the_discriminator_descends_its_loss_and_the_layers_below_climb_it(inputs):
    discriminator = Discriminator(6, width=4, window=3, weight=0.06)
    tasks = torch.full((3,), WORDS)
    plain = 0.06 * functional.cross_entropy(discriminator(inputs, MASK), tasks, reduction="sum")
    loss = discriminator.loss(inputs, MASK, WORDS)
    leaves = [inputs, *discriminator.parameters()]
    (below, *own), (plain_below, *plain_own) = (
        torch.autograd.grad(value, leaves) for value in (loss, plain)
    )
    assert below.any()
    torch.testing.assert_close([loss, below, *own], [plain, -plain_below, *plain_own])


def test_without_the_crf_the_loss_counts_known_characters_only(inputs):
    emissions = inputs[..., :5]
    gold = torch.tensor([[0, 1, 3, UNKNOWN, UNKNOWN], [4, 0, 2, 2, 2], [UNKNOWN, 1, 1, 1, 1]])
    known = [(0, 0, 0), (0, 1, 1), (0, 2, 3), (1, 0, 4), (1, 1, 0)]
    expected = -sum(emissions.softmax(2)[place].log() for place in known)
    torch.testing.assert_close(Softmax(1).loss(emissions, gold, MASK), expected)
