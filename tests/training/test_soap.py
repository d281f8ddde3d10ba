"""The optimizer of `student.cfg`."""

import copy
import subprocess
import sys

import pytest
import torch
import toy
from pytorch_optimizer import SOAP

from spacy_cgcn.training.optimizer import TaggerOptimizer
from spacy_cgcn.training.soap import make_soap

MATRIX, TABLE, BIAS = "output.weight", "embedders.characters.table", "output.bias"


@pytest.mark.parametrize(
    ("name", "oracle"),
    [
        (MATRIX, lambda weight: SOAP([weight], lr=0.01, weight_decay=0.3)),
        (TABLE, lambda weight: torch.optim.AdamW([weight], 0.04, weight_decay=0.1)),
        (BIAS, lambda weight: torch.optim.AdamW([weight], 0.01, weight_decay=0.3)),
    ],
)
def test_each_kind_of_weight_moves_by_its_own_rule(name, oracle):
    network = toy.trained(steps=0).get_pipe("cgcn_ner").shim.network
    ours = TaggerOptimizer(
        network, make_soap(0.01, L2=0.3, grad_clip=0.0, table_rate=4, table_L2=0.1)
    )
    weight = network.get_parameter(name)
    start, twin = weight.detach().clone(), copy.deepcopy(weight)
    theirs = oracle(twin)
    for _ in range(4):
        weight.grad = torch.randn_like(weight)
        twin.grad = weight.grad.clone()
        ours.step()
        theirs.step()
    torch.testing.assert_close(weight, twin)
    assert not torch.allclose(weight, start)
    assert weight.grad is None


def test_spacy_finds_it_by_name_without_loading_the_library():
    script = (
        "import sys, spacy; spacy.registry.optimizers.get('spacy_cgcn.SOAP.v1')(); "
        "sys.exit('pytorch_optimizer' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
