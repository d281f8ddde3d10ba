"""A pretrained transformer as an encoder of character vectors."""

import hashlib
from typing import Any

import torch
from torch import Tensor, nn

from .encoders import Encoder
from .int8 import has_int8, with_int8

# Two places are for the start and end pieces, and RoBERTa's numbering skips two more.
_RESERVED_PLACES = 4
MAX_REMEMBERED_BYTES = 4 << 30


class Transformer(Encoder):
    """Runs a Hugging Face encoder on one word piece per character, so the two always align.

    The pieces' input vectors are the tagger's character table, so `body` gives up its own.
    `ends` (2, input width) holds those of the pieces around a text, such as [CLS] and [SEP].

    A frozen one gives a sentence the same output in every epoch, so once training has begun it
    remembers its outputs, in half precision.
    """

    def __init__(self, body: Any, *, frozen: bool, bfloat16: bool, int8: bool = False) -> None:
        super().__init__()
        self.input_width = body.get_input_embeddings().embedding_dim
        self.width = body.config.hidden_size
        self.longest = body.config.max_position_embeddings - _RESERVED_PLACES
        self.frozen, self._wants_bfloat16 = frozen, bfloat16
        self._wants_int8 = int8
        self._int8_body: list[nn.Module] = []  # In a list, so that it is neither saved nor moved
        body.set_input_embeddings(nn.Identity())
        self.body = body
        self.ends = nn.Parameter(torch.zeros(2, self.input_width))
        self.requires_grad_(not frozen)
        self._remembered: dict[bytes, Tensor] | None = None  # (length, width) each, on the CPU
        self._room = MAX_REMEMBERED_BYTES

    def train(self, mode: bool = True) -> "Transformer":
        if mode and self.frozen and self._remembered is None:
            self._remembered = {}
        return super().train(mode and not self.frozen)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        if self._remembered is None:
            return self._compute(inputs, mask)
        return self._recall(self._remembered, inputs, mask)

    def _recall(self, remembered: dict[bytes, Tensor], inputs: Tensor, mask: Tensor) -> Tensor:
        lengths = mask.sum(1).tolist()
        keys = [
            hashlib.sha256(vectors[:length].tobytes()).digest()
            for vectors, length in zip(inputs.cpu().numpy(), lengths, strict=True)
        ]
        outputs = inputs.new_zeros(*mask.shape, self.width)
        if new := [row for row, key in enumerate(keys) if key not in remembered]:
            # Rounded at once, so that the first answer is the same as the later ones
            computed = self._compute(inputs[new], mask[new]) * mask[new, :, None]
            outputs[new] = computed.half().float()
        for output, key, length in zip(outputs, keys, lengths, strict=True):
            if key in remembered:
                output[:length] = remembered[key]
            elif (halved := output[:length].half()).nbytes <= self._room:
                remembered[key] = halved.cpu()
                self._room -= remembered[key].nbytes
        return outputs

    def _compute(self, inputs: Tensor, mask: Tensor) -> Tensor:
        stretches = zip(inputs.split(self.longest, 1), mask.split(self.longest, 1), strict=True)
        return torch.cat([self._read(*stretch) for stretch in stretches], dim=1)

    def _read(self, inputs: Tensor, mask: Tensor) -> Tensor:
        device, (first, last) = inputs.device, self.ends
        places = torch.arange(mask.shape[1] + 2, device=device)
        end_places = mask.sum(1, keepdim=True) + 1  # (batch, 1)
        pieces = nn.functional.pad(inputs, (0, 0, 1, 1))  # (batch, time + 2, input width)
        pieces = first.where((places == 0)[:, None], pieces)
        pieces = last.where((places == end_places)[..., None], pieces)
        in_int8 = self._wants_int8 and has_int8(device)
        enabled = self._wants_bfloat16 and has_bfloat16(device) and not in_int8
        body = self.body
        if in_int8:
            # Made at first use, when the pretrained weights are in place
            (body,) = self._int8_body = self._int8_body or [with_int8(self.body).eval()]
        with torch.autocast(device.type, torch.bfloat16, enabled):
            output = body(inputs_embeds=pieces, attention_mask=(places <= end_places).long())
        return output[0][:, 1:-1].float()


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in it: emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # An older torch cannot tell.
    capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16"))
