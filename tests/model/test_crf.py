import itertools
import re

import pytest
import torch
import torchcrf

from spacy_cgcn.model.nn import tags
from spacy_cgcn.model.nn.crf import TEMPERATURE, EntityCRF

NAMES = ["O", *(position + label for label in "xy" for position in "BMES")]
LENGTHS = [4, 1, 3]


def spans_of(path):
    """The entities of a tag path, or None if it is ill-formed; by a regex, not the CRF's tables."""
    spelled = "".join(NAMES[tag].ljust(2) for tag in path)
    entity = r"S(.)|B(.)(?:M\2)*E\2"
    if re.sub(entity, "", spelled).replace("O ", ""):
        return None
    found = re.finditer(entity, spelled)
    return [(m.start() // 2, m.end() // 2, "xy".index(m[1] or m[2])) for m in found]


def enumerate_paths(crf, emissions):
    every = itertools.product(range(len(NAMES)), repeat=len(emissions))
    paths = torch.tensor([path for path in every if spans_of(path) is not None])
    scores = (
        crf.start_transitions[paths[:, 0]]
        + emissions[torch.arange(len(emissions)), paths].sum(1)
        + crf.transitions[paths[:, :-1], paths[:, 1:]].sum(1)
        + crf.end_transitions[paths[:, -1]]
    )
    return paths, scores


@pytest.fixture(params=range(4))
def case(request):
    torch.manual_seed(request.param)
    crf = EntityCRF(2).double()
    for weight in crf.parameters():
        torch.nn.init.normal_(weight)
    emissions = (2 * torch.randn(len(LENGTHS), 4, len(NAMES)).double()).requires_grad_()
    mask = torch.arange(4) < torch.tensor(LENGTHS)[:, None]
    listed = [enumerate_paths(crf, row[:n]) for row, n in zip(emissions, LENGTHS, strict=True)]
    gold = torch.zeros(mask.shape, dtype=torch.long)
    for row, (paths, _) in zip(gold, listed, strict=True):
        row[: paths.shape[1]] = paths[torch.randint(len(paths), ())]
    return crf, emissions, mask, listed, gold


@pytest.mark.parametrize("unknown_share", [0, 0.5])
def test_loss_and_gradients_agree_with_enumeration(case, unknown_share):
    crf, emissions, mask, listed, gold = case
    gold[(torch.rand(gold.shape) < unknown_share) & mask] = tags.UNKNOWN
    expected = 0
    for row, (paths, scores) in zip(gold, listed, strict=True):
        known = row[: paths.shape[1]]
        agree = ((paths == known) | (known == tags.UNKNOWN)).all(1)
        expected += scores.logsumexp(0) - scores[agree].logsumexp(0)
    loss = crf.loss(emissions, gold, mask)
    torch.testing.assert_close(loss, expected)
    inputs = [emissions, *crf.parameters()]
    torch.testing.assert_close(
        torch.autograd.grad(loss, inputs), torch.autograd.grad(expected, inputs)
    )


def test_uncertainty_agrees_with_enumeration(case):
    crf, emissions, mask, listed, _ = case
    expected = torch.stack([-scores.log_softmax(0).max() for _, scores in listed])
    torch.testing.assert_close(crf.uncertainty(emissions, mask), expected)


def test_divergence_and_its_gradients_agree_with_enumeration(case):
    crf, emissions, mask, listed, _ = case
    teacher = EntityCRF(2).double().requires_grad_(False)
    for weight in teacher.parameters():
        weight.normal_()
    taught = 2 * torch.randn_like(emissions)
    expected = 0
    for row, length, (_, scores) in zip(taught, LENGTHS, listed, strict=True):
        wanted = (enumerate_paths(teacher, row[:length])[1] / TEMPERATURE).log_softmax(0)
        own = (scores / TEMPERATURE).log_softmax(0)
        expected += TEMPERATURE**2 * (wanted.exp() * (wanted - own)).sum()
    loss = crf.divergence(emissions, mask, teacher, taught)
    torch.testing.assert_close(loss, expected)
    inputs = [emissions, *crf.parameters()]
    torch.testing.assert_close(
        torch.autograd.grad(loss, inputs), torch.autograd.grad(expected, inputs)
    )


@torch.no_grad()
def test_likelihood_and_best_path_agree_with_pytorch_crf(case):
    crf, emissions, mask, _, gold = case
    plain = torchcrf.CRF(len(NAMES), batch_first=True).double()
    targets = (plain.start_transitions, plain.transitions, plain.end_transitions)
    for target, scores in zip(targets, crf.legal_transitions(), strict=True):
        target[:] = scores.clamp(min=-1e4)
    torch.testing.assert_close(crf.loss(emissions, gold, mask), -plain(emissions, gold, mask))
    decoded = crf.entities(emissions, mask, torch.full(mask.shape, tags.UNRESTRICTED))
    paths = plain.decode(emissions, mask)
    expected = [[row, *span] for row, path in enumerate(paths) for span in spans_of(path)]
    assert torch.stack(decoded[:4], 1).tolist() == expected


@torch.no_grad()
def test_decode_gives_the_best_legal_path(case):
    crf, emissions, mask, listed, _ = case
    assert crf.decode(emissions, mask) == [paths[s.argmax()].tolist() for paths, s in listed]
    tempting = torch.zeros(1, 3, crf.num_tags).double()
    tempting[..., tags.tag_of(0, tags.MIDDLE)] = 50
    assert crf.decode(tempting) == [tags.entity_tags(0, 3)]


@pytest.mark.parametrize("restricted", [False, True])
@torch.no_grad()
def test_entities_and_confidences_agree_with_enumeration(case, restricted):
    crf, emissions, mask, listed, _ = case
    permissions = torch.tensor([7, 7, 7, 6, 5, 0])[
        torch.randint(6 if restricted else 1, mask.shape)
    ]
    expected = []
    for row, (paths, scores) in enumerate(listed):
        bits, readings = permissions[row].tolist(), [spans_of(path) for path in paths.tolist()]
        fits = [
            all(
                bits[a] & tags.MAY_START and bits[b - 1] & tags.MAY_END and all(bits[a:b])
                for a, b, _ in reading
            )
            for reading in readings
        ]
        chances = scores.where(torch.tensor(fits), -torch.inf).softmax(0)
        for span in readings[chances.argmax()]:
            expected.append([row, *span, chances[[span in r for r in readings]].sum().item()])
    decoded = torch.stack([f.double() for f in crf.entities(emissions, mask, permissions)], 1)
    torch.testing.assert_close(decoded, torch.tensor(expected).double().view(-1, 5))


@torch.no_grad()
def test_emissions_rigged_for_an_illegal_path_still_give_whole_entities():
    rigged = torch.tensor([NAMES.index(name) for name in ("O", "Mx", "Ey", "Bx")])
    emissions = 1000.0 * torch.nn.functional.one_hot(rigged, len(NAMES))[None]
    emissions[0, 1, NAMES.index("By")] = 500
    mask = torch.ones(1, 4, dtype=torch.bool)
    decoded = EntityCRF(2).entities(emissions, mask, mask * tags.UNRESTRICTED)
    assert torch.stack(decoded[1:4], 1).tolist()[0] == [1, 3, 1]
    assert len(decoded.starts) == len(decoded.ends)
    assert ((decoded.confidences >= 0) & (decoded.confidences <= 1)).all()
