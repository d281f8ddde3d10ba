"""Make room in a trained network, or carry its weights over into a new one."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn

from .blueprint import Blueprint
from .features.inventory import Inventory
from .nn import tags
from .nn.gcn import CharGCN
from .nn.tagger import Tagger

_NEW_TAG_BIAS = -4.0  # Low enough that a new label wins nowhere until it is trained.
_PER_LABEL = ("output.", "crf.")


def enlarged(tensor: Tensor, filling: Tensor) -> Tensor:
    """A copy of `filling`, with `tensor` in its first rows and columns."""
    result = filling.detach().clone(memory_format=torch.contiguous_format)
    result[tuple(map(slice, tensor.shape))] = tensor.detach().to(result)
    return result


def add_characters(inventory: Inventory, network: Tagger, characters: str) -> Inventory:
    """Each starts as a copy of the unknown character, joined only to itself."""
    gcn = network.embedders["characters"]
    assert isinstance(gcn, CharGCN)
    n_nodes = len(gcn.table)
    added = torch.arange(len(characters)).to(gcn.offsets)
    gcn.table = _enlarged_weight(gcn.table, gcn.table[0].expand(n_nodes + len(characters), -1))
    gcn.neighbours = torch.cat([gcn.neighbours, n_nodes + added])
    gcn.offsets = torch.cat([gcn.offsets, inventory.n_edges + 1 + added])
    return replace(
        inventory, characters=inventory.characters + characters, n_edges=len(gcn.neighbours)
    )


def add_labels(inventory: Inventory, network: Tagger, labels: Sequence[str]) -> Inventory:
    """The network still answers as before."""
    inventory = replace(inventory, labels=(*inventory.labels, *labels))
    output, old = network.output, network.crf
    network.crf = type(old)(len(inventory.labels)).to(output.weight.device)
    for name, fresh in list(network.crf.named_parameters()):
        setattr(network.crf, name, _enlarged_weight(old.get_parameter(name), fresh))
    output.out_features = network.crf.num_tags
    rows = output.weight.new_zeros(output.out_features, output.in_features)
    output.weight = _enlarged_weight(output.weight, rows)
    output.bias = _enlarged_weight(output.bias, rows[:, 0] + _NEW_TAG_BIAS)
    return inventory


def inherit(
    blueprint: Blueprint, inventory: Inventory, trained: Tagger, labels: Sequence[str]
) -> tuple[Inventory, Tagger]:
    """A network for `labels` with every layer of `trained`; `ValueError` if the shapes differ.

    The output layer and the CRF are kept too if the labels are the same, in whatever order.
    """
    relabelled = replace(inventory, labels=tuple(labels))
    try:
        network = blueprint.build(relabelled)
    except RuntimeError as error:
        raise ValueError(str(error)) from error
    theirs, ours = _shape(trained), _shape(network)
    for part in (*theirs, *ours):
        if theirs.get(part) != ours.get(part):
            there, here = (shape.get(part, "absent") for shape in (theirs, ours))
            raise ValueError(f"{part} is {there} there, but {here} in the config")
    state = trained.state_dict()
    per_label = [name for name in state if name.startswith(_PER_LABEL)]
    if set(labels) == set(inventory.labels) and type(trained.crf) is type(network.crf):
        numbers = map(inventory.labels.index, labels)
        order = [tags.OUTSIDE, *(tags.tag_of(n, place) for n in numbers for place in range(4))]
        state |= {name: state[name][order] for name in per_label}
        state["crf.transitions"] = state["crf.transitions"][:, order]
    else:
        state |= {name: network.get_parameter(name) for name in per_label}
    network.load_state_dict(state)
    return relabelled, network


@torch.no_grad()
def start_from_old_tags(network: Tagger, trained: Tagger, shared: Tensor) -> None:
    """Start each label's output rows and transitions as a mix of those that `trained` gives it.

    `shared` (1 + labels, 1 + old labels) counts the characters that have each pair of labels.
    The first row and column are for characters outside entities.
    """
    shared = shared.to(trained.output.weight) + 1e-3
    shares = shared / shared.sum(1, keepdim=True)
    mix = shared.new_zeros(network.crf.num_tags, trained.crf.num_tags)  # (tags, old tags)
    mix[tags.OUTSIDE, tags.OUTSIDE] = 1
    mix[1:, tags.OUTSIDE] = shares[1:, 0].repeat_interleave(4)
    mix[1:, 1:] = torch.kron(shares[1:, 1:].contiguous(), torch.eye(4).to(mix))
    # A label that takes only a part of an old one starts by that much less likely.
    prior = (shares * (shared / shared.sum(0)).log()).sum(1)
    network.output.weight.copy_(mix @ trained.output.weight)
    network.output.bias.copy_(mix @ trained.output.bias)
    network.output.bias[1:] += prior[1:].repeat_interleave(4)
    network.crf.start_transitions.copy_(mix @ trained.crf.start_transitions)
    network.crf.end_transitions.copy_(mix @ trained.crf.end_transitions)
    network.crf.transitions.copy_(mix @ trained.crf.transitions @ mix.T)


def _shape(network: Tagger) -> dict[str, object]:
    """Tensors' sizes, and the settings that change what a layer computes with the same sizes."""
    shape: dict[str, object] = {
        name: "×".join(map(str, tensor.shape)) for name, tensor in network.state_dict().items()
    }
    for name, layer in network.named_modules():
        for setting in ("depth", "heads", "residual"):
            if hasattr(layer, setting):
                shape[f"{name}.{setting}"] = getattr(layer, setting)
    shape["output width"] = network.output.in_features
    return {name: value for name, value in shape.items() if not name.startswith(_PER_LABEL)}


def _enlarged_weight(old: Tensor, filling: Tensor) -> nn.Parameter:
    """It keeps the gradient gathered so far."""
    new = nn.Parameter(enlarged(old, filling), old.requires_grad)
    if old.grad is not None:
        new.grad = enlarged(old.grad, torch.zeros_like(new))
    return new
