"""Convert published Whisper weights to CTranslate2's format. Its own converter needs torch."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

_Weights = dict[str, NDArray[Any]]


def build(weights: Path, folder: Path) -> None:
    """Write the model into the folder, which already holds its config.json and tokenizer.json."""
    known = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab()
    tokens = sorted(known, key=known.__getitem__)
    if "<|0.00|>" not in known:  # older tokenizers leave out the timestamps
        tokens += [f"<|{step * 0.02:.2f}|>" for step in range(1501)]
    if weights.name == "model.bin":  # already converted
        shutil.copyfile(weights, folder / weights.name)
        (folder / "vocabulary.json").write_text(json.dumps(tokens), encoding="utf-8")
        return
    config = json.loads((folder / "config.json").read_bytes())
    spec = _spec(config, load_file(weights))
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = config.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = config.get("begin_suppress_tokens") or []
    spec.config.lang_ids = [known[t] for t in tokens if re.fullmatch(r"<\|[a-z]{2,3}\|>", t)]
    spec.config.alignment_heads = []  # only for the times of single words
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))


def _spec(config: dict[str, Any], weights: _Weights) -> Any:
    from ctranslate2.specs import WhisperSpec

    weights = {name.removeprefix("model."): array for name, array in weights.items()}
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _linear(spec.encoder.conv1, weights, "encoder.conv1")
    _linear(spec.encoder.conv2, weights, "encoder.conv2")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
        _norm(stack.layer_norm, weights, f"{name}.layer_norm")
        for number, layer in enumerate(stack.layer):
            prefix = f"{name}.layers.{number}"
            _attention(layer.self_attention, weights, f"{prefix}.self_attn", ["qkv"])
            if name == "decoder":
                _attention(layer.attention, weights, f"{prefix}.encoder_attn", ["q", "kv"])
            _linear(layer.ffn.linear_0, weights, f"{prefix}.fc1")
            _linear(layer.ffn.linear_1, weights, f"{prefix}.fc2")
            _norm(layer.ffn.layer_norm, weights, f"{prefix}.final_layer_norm")
    return spec


def _attention(spec: Any, weights: _Weights, name: str, groups: list[str]) -> None:
    """Each group of the query, key and value projections becomes one matrix."""
    for linear, group in zip(spec.linear, groups, strict=False):
        _linear(linear, weights, *(f"{name}.{letter}_proj" for letter in group))
    _linear(spec.linear[-1], weights, f"{name}.out_proj")
    _norm(spec.layer_norm, weights, f"{name}_layer_norm")


def _linear(spec: Any, weights: _Weights, *names: str) -> None:
    matrices = [weights[f"{name}.weight"] for name in names]
    zeros = np.zeros(len(matrices[0]), matrices[0].dtype)  # the key projection has no bias
    spec.weight = np.concatenate(matrices)
    spec.bias = np.concatenate([weights.get(f"{name}.bias", zeros) for name in names])


def _norm(spec: Any, weights: _Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
