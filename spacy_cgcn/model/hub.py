"""Transformers from the Hugging Face hub or a folder. Only this module imports their libraries."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..chinese.alphabet import fold
from ..errors import InputError, missing_module
from .features.vectors import Vectors

# Folding makes these half-width, but Chinese models know them best in full width.
_FULL_WIDTH = "，！？：；（）"
_MIN_POSITIONS = 8
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json")

# The models that our configs and workflows name, so that a change upstream cannot change results.
_BERT_REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"
REVISIONS = {"google-bert/bert-base-chinese": _BERT_REVISION, "bert-base-chinese": _BERT_REVISION}


class Pretrained(NamedTuple):
    settings: str  # JSON for `empty_body`
    state: dict[str, Tensor]  # The body's weights, but for its table of pieces
    characters: Vectors  # The input vectors of the pieces that are one character
    unknown: Tensor  # (width,)
    ends: Tensor  # (2, width)


def read_pretrained(name: str, lines: Sequence[str], depth: int | None = None) -> Pretrained:
    """The first `depth` layers of encoder `name`, which has to spell the folded `lines`."""
    tokenizer, body = _load(name)
    special = [tokenizer.unk_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id]
    positions = getattr(body.config, "max_position_embeddings", 0)
    if None in special or body.config.is_encoder_decoder or positions < _MIN_POSITIONS:
        raise InputError("not an encoder in the manner of BERT; choose one that is", name)
    pieces = character_pieces(tokenizer.get_vocab())
    text = "".join(lines)
    if 2 * sum(character in pieces for character in text) < len(text):
        remedy = "choose a Chinese or multilingual model whose pieces are not bytes"
        raise InputError(f"has no piece for most characters of the corpus; {remedy}", name)
    if depth is not None:
        body = _first_layers(body, depth, name)
    with torch.no_grad():
        table = body.get_input_embeddings()(torch.tensor([*special, *pieces.values()]))
    body.set_input_embeddings(torch.nn.Identity())
    settings = json.loads(body.config.to_json_string(use_diff=False))
    settings.pop("_name_or_path", None)
    characters = Vectors(list(pieces), table[3:].numpy())
    return Pretrained(json.dumps(settings), body.state_dict(), characters, table[0], table[1:3])


def character_pieces(vocabulary: Mapping[str, int]) -> dict[str, int]:
    """The piece for each folded character: its own, or else a variant's, such as a small letter."""
    own = {piece: vocabulary[piece] for piece in sorted(vocabulary) if len(piece) == 1}
    variants = {piece.upper(): row for piece, row in own.items() if len(piece.upper()) == 1} | own
    pieces = {fold(piece): row for piece, row in variants.items()}
    pieces |= {piece: row for piece, row in own.items() if piece in pieces}
    pieces |= {fold(piece): own[piece] for piece in _FULL_WIDTH if piece in own}
    pieces.pop("\n", None)
    return pieces


def empty_body(settings: str) -> Any:
    """A transformer with random weights. It needs no network and runs no model's own code."""
    library = _library()
    config = library.AutoConfig.for_model(**json.loads(settings))
    # The attention is named here, since a saved config could name one to be downloaded.
    return library.AutoModel.from_config(
        config, dtype=torch.float32, attn_implementation="eager", trust_remote_code=False
    )


def _first_layers(body: Any, depth: int, name: str) -> Any:
    if depth > (layers := body.config.num_hidden_layers):
        raise InputError(f"has {layers} layer(s); lower depth from {depth}, or make it null", name)
    settings = json.loads(body.config.to_json_string(use_diff=False))
    shallow = empty_body(json.dumps(settings | {"num_hidden_layers": depth}))
    state = body.state_dict()
    shallow.load_state_dict({key: state[key] for key in shallow.state_dict()})
    return shallow


def hub_file(name: str, file: str) -> Path:
    """Download a file of the hub's model `name`, at its pinned revision if it has one."""
    if (path := _find(name, file)) is None:
        raise InputError(f"has no {file}; choose a model that has", name)
    return path


def _find(name: str, file: str) -> Path | None:
    """None if the model has no such file."""
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    try:
        import huggingface_hub
        from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError
    except ModuleNotFoundError as error:
        raise missing_module(error) from None
    try:
        return Path(huggingface_hub.hf_hub_download(name, file, revision=REVISIONS.get(name)))
    except Exception as error:  # The hub's client raises the errors of its HTTP library too.
        if isinstance(error, EntryNotFoundError) and not isinstance(error, LocalEntryNotFoundError):
            return None
        remedy = "check the name and the network, or give a folder that holds the model"
        raise InputError(f"cannot download {file} ({_reason(error)}); {remedy}", name) from error


def _reason(error: Exception) -> str:
    return " ".join(str(error).split())[:160]


def _has_safetensors(name: str) -> bool:
    """Without them, transformers would load a stranger's unmerged conversion from the hub."""
    whole, index = _WEIGHTS
    try:
        if _find(name, whole):
            return True
    except InputError:
        # Offline, a model that is cached in shards looks the same as a failed download.
        with suppress(InputError):
            if _find(name, index):
                return True
        raise
    return bool(_find(name, index))


def _load(name: str) -> tuple[Any, Any]:
    library = _library()
    if not _has_safetensors(name):
        remedy = "choose a model that has them, or convert this one and give its folder"
        raise InputError(f"has no safetensors weights, and others can run code; {remedy}", name)
    options = {"revision": REVISIONS.get(name), "trust_remote_code": False}
    try:
        body = library.AutoModel.from_pretrained(
            name, dtype=torch.float32, use_safetensors=True, **options
        )
        return library.AutoTokenizer.from_pretrained(name, **options), body
    except Exception as error:  # The hub's client raises the errors of its HTTP library too.
        remedy = "check the name and the network, or give a folder with model.safetensors"
        raise InputError(f"cannot load it ({_reason(error)}); {remedy}", name) from error


def _library() -> Any:
    try:
        import transformers
    except ModuleNotFoundError as error:
        raise missing_module(error) from None
    return transformers
