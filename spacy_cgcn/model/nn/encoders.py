"""Layers that read a sentence: (batch, time, width in) and a mask to (batch, time, width)."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Encoder(nn.Module):
    width: int


class Convolution(Encoder):
    """ReLU of a linear map of the `window` characters around each."""

    def __init__(self, input_width: int, *, width: int, window: int) -> None:
        super().__init__()
        self.width, self._margins = width, ((window - 1) // 2, window // 2)
        self.filters = nn.Conv1d(input_width, width, window)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        # Padding is zeroed like the margins, so that the batch cannot change an answer.
        channels = functional.pad((inputs * mask[..., None]).transpose(1, 2), self._margins)
        return self.filters(channels).transpose(1, 2).relu()


class Window(Encoder):
    """The vectors of the `size` characters around each, side by side. It has no weights."""

    def __init__(self, input_width: int, *, size: int) -> None:
        super().__init__()
        self.width, self._size = input_width * size, size

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        margins = (0, 0, (self._size - 1) // 2, self._size // 2)
        return functional.pad(inputs * mask[..., None], margins).unfold(1, self._size, 1).flatten(2)


class Positions(Encoder):
    """Appends sinusoids of the position, without which attention cannot tell order."""

    def __init__(self, input_width: int, *, frequencies: int) -> None:
        super().__init__()
        self.width, self._frequencies = input_width + 2 * frequencies, frequencies

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        batch, time = mask.shape
        rates = torch.logspace(0, -2, self._frequencies, device=mask.device)
        angles = torch.arange(time, device=mask.device)[:, None] * rates  # (time, frequencies)
        waves = torch.cat([angles.sin(), angles.cos()], dim=1)
        return torch.cat([inputs, waves.expand(batch, -1, -1)], dim=2)


class LSTM(Encoder):
    """Left to right only, so padding never reaches a character."""

    def __init__(self, input_width: int, *, hidden_width: int) -> None:
        super().__init__()
        self.width = hidden_width
        self.rightward = nn.LSTM(input_width, hidden_width, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        return self.rightward(inputs)[0]


class BiLSTM(Encoder):
    """Two one-way LSTMs a layer, over padded batches: packed sequences are slow on a CPU."""

    def __init__(self, input_width: int, *, hidden_width: int, depth: int) -> None:
        super().__init__()
        self.width = 2 * hidden_width
        widths = [input_width] + [self.width] * (depth - 1)
        self.rightward, self.leftward = (
            nn.ModuleList(nn.LSTM(width, hidden_width, batch_first=True) for width in widths)
            for _ in range(2)
        )

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
            from_right = _reverse(leftward(_reverse(inputs, mask))[0], mask)
            inputs = torch.cat([rightward(inputs)[0], from_right], dim=2)
        return inputs


def _reverse(sequences: Tensor, mask: Tensor) -> Tensor:
    """Reverse each sequence within its length, so that padding still comes last."""
    batch, time = mask.shape
    steps = torch.arange(time, device=mask.device)
    sources = torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps)
    sources += time * torch.arange(batch, device=mask.device)[:, None]
    return sequences.flatten(0, 1).index_select(0, sources.flatten()).view(batch, time, -1)


class SelfAttention(Encoder):
    """Multi-head scaled dot-product attention; with `residual` it adds to its input."""

    def __init__(self, input_width: int, *, heads: int, head_width: int, residual: bool) -> None:
        super().__init__()
        self.width, self.heads, self.residual = input_width, heads, residual
        self.project = nn.Linear(input_width, 3 * heads * head_width)
        self.merge = nn.Linear(heads * head_width, input_width)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        # Each of the three: (batch, heads, time, head width)
        queries, keys, values = (
            self.project(inputs).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        )
        mixed = functional.scaled_dot_product_attention(queries, keys, values, mask[:, None, None])
        output = self.merge(mixed.transpose(1, 2).flatten(2))
        return inputs + output if self.residual else output
