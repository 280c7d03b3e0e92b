"""Build BERT, XLM-RoBERTa and DeBERTa-v3 encoders from safetensors, so that torch is not needed.

The graphs take one text at a time and so need no attention mask.
"""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from citevault.encoders.graph import Graph

LONGEST = 512
_PREFIXES = {"bert": "bert.", "xlm-roberta": "roberta.", "deberta-v2": "deberta."}
Dense = Callable[[str, str], str]


def build(weights: Path, folder: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    family = config["model_type"]
    if family not in _PREFIXES or (family == "deberta-v2" and not config.get("share_att_key")):
        raise ValueError(f"a {family} model of this kind must come as an ONNX file")
    stored: Any = safe_open(weights, "numpy")
    tensors = {name.removeprefix(_PREFIXES[family]): name for name in stored.keys()}  # noqa: SIM118
    graph = Graph(lambda name: stored.get_tensor(tensors[name]), folder)
    write(graph, folder, classifies=any(name.startswith("classifier.") for name in tensors))


def write(graph: Graph, folder: Path, *, classifies: bool) -> None:
    """Write the model that the folder's config.json describes, from the graph's weights."""
    config = json.loads((folder / "config.json").read_bytes())
    family = _Deberta if config["model_type"] == "deberta-v2" else _Bert
    encoder = family(graph, config)
    x = encoder.embed()
    *inner, last = (f"encoder.layer.{layer}" for layer in range(config["num_hidden_layers"]))
    for name in inner:
        x = encoder.layer(x, name)
    x = encoder.layer(x, last, first_only=classifies)
    graph.save(["input_ids", "token_type_ids"], encoder.classify(x) if classifies else x)


class _Bert:
    def __init__(self, graph: Graph, config: dict[str, Any]) -> None:
        self.graph = graph
        self.dense: Dense = graph.fast_dense
        self.from_wide: Dense = graph.fast_dense
        self.config = config
        self.heads: int = config["num_attention_heads"]
        self.length = graph.op("Shape", "input_ids", start=1)
        self.roberta = config["model_type"] == "xlm-roberta"

    def norm(self, x: str, name: str) -> str:
        return self.graph.norm(x, f"{name}.LayerNorm", self.config["layer_norm_eps"])

    def embed(self) -> str:
        graph = self.graph
        first = self.config["pad_token_id"] + 1 if self.roberta else 0
        places = graph.op(
            "Slice", graph.constant(np.arange(LONGEST) + first), graph.integers(0), self.length
        )
        x = graph.lookup("embeddings.word_embeddings.weight", "input_ids")
        x = graph.op("Add", x, graph.lookup("embeddings.position_embeddings.weight", places))
        x = graph.op(
            "Add", x, graph.lookup("embeddings.token_type_embeddings.weight", "token_type_ids")
        )
        return self.norm(x, "embeddings")

    def layer(self, x: str, name: str, *, first_only: bool = False) -> str:
        """A classifier reads only the first token, so its last layer need not compute the rest."""
        graph = self.graph
        mixed = self.attend(x, f"{name}.attention.self", first_only=first_only)
        if first_only:
            x = graph.op("Gather", x, graph.integers(0), axis=1)
        x = graph.op("Add", self.dense(mixed, f"{name}.attention.output.dense"), x)
        x = self.norm(x, f"{name}.attention.output")
        wide = graph.op("Gelu", self.dense(x, f"{name}.intermediate.dense"))
        x = graph.op("Add", self.from_wide(wide, f"{name}.output.dense"), x)
        return self.norm(x, f"{name}.output")

    def attend(self, x: str, name: str, *, first_only: bool) -> str:
        graph = self.graph
        parts = (f"{name}.{part}" for part in ("query", "key", "value"))
        queries, keys, values = graph.fast_denses(x, *parts)
        if first_only:
            queries = graph.op("Gather", queries, graph.integers(0), axis=1)
        inputs = (queries, keys, values)
        return graph.op("MultiHeadAttention", *inputs, num_heads=self.heads, domain="com.microsoft")

    def classify(self, first: str) -> str:
        pool, out = "pooler.dense", "classifier"
        if self.roberta:
            pool, out = "classifier.dense", "classifier.out_proj"
        return self.dense(self.graph.op("Tanh", self.dense(first, pool)), out)


class _Deberta(_Bert):
    """Attention also scores each token against the distance to each other token."""

    def __init__(self, graph: Graph, config: dict[str, Any]) -> None:
        super().__init__(graph, config)
        self.dense, self.from_wide = graph.token_dense, graph.fine_dense
        self.width: int = config["hidden_size"] // self.heads
        table = graph.constant(_buckets(config["position_buckets"]))
        square = graph.op("Concat", self.length, self.length, axis=0)
        used = graph.op("Slice", table, graph.integers(0, 0), square)
        # A short text meets few distances, and only those are multiplied.
        self.low = graph.op("Reshape", graph.op("ReduceMin", used), graph.integers(1))
        highest = graph.op("Reshape", graph.op("ReduceMax", used), graph.integers(1))
        self.high = graph.op("Add", highest, graph.integers(1))
        shape = graph.integers(1, self.heads, 1, 1)
        self.distance = graph.op("Expand", graph.op("Sub", used, self.low), shape)
        self.reverse = self.flip(self.distance)

        raw = graph.weight("encoder.rel_embeddings.weight")
        spread = np.sqrt(raw.var(axis=1, keepdims=True) + config["layer_norm_eps"])
        unit = (raw - raw.mean(axis=1, keepdims=True)) / spread
        self.relative = unit * graph.weight("encoder.LayerNorm.weight")
        self.relative += graph.weight("encoder.LayerNorm.bias")

    def embed(self) -> str:
        words = self.graph.lookup("embeddings.word_embeddings.weight", "input_ids")
        return self.norm(words, "embeddings")

    def project(self, x: str, name: str, scale: float = 1.0) -> str:
        """A dense layer whose output is shaped [1, heads, tokens, width]."""
        graph = self.graph
        shape = graph.integers(0, 0, self.heads, self.width)
        split = graph.op("Reshape", graph.token_dense(x, name, scale), shape)
        return graph.op("Transpose", split, perm=[0, 2, 1, 3])

    def flip(self, x: str) -> str:
        return self.graph.op("Transpose", x, perm=[0, 1, 3, 2])

    def attend(self, x: str, name: str, *, first_only: bool) -> str:
        graph = self.graph
        scale = (3 * self.width) ** -0.5
        queries = self.project(x, f"{name}.query_proj", scale)
        keys = self.project(x, f"{name}.key_proj")
        content = graph.op("MatMul", queries, self.flip(keys))
        to_place = self._by_distance(queries, f"{name}.key_proj", 1.0, self.distance)
        from_place = self._by_distance(keys, f"{name}.query_proj", scale, self.reverse)
        scores = graph.op("Sum", content, to_place, self.flip(from_place))
        if first_only:
            scores = graph.op("Gather", scores, graph.integers(0), axis=2)
        values = self.project(x, f"{name}.value_proj")
        mixed = graph.op("MatMul", graph.op("Softmax", scores), values)
        by_token = graph.op("Transpose", mixed, perm=[0, 2, 1, 3])
        return graph.op("Reshape", by_token, graph.integers(0, 0, -1))

    def _by_distance(self, tokens: str, name: str, scale: float, index: str) -> str:
        graph = self.graph
        places = (
            self.relative @ graph.weight(f"{name}.weight").T + graph.weight(f"{name}.bias")
        ) * scale
        by_head = places.reshape(1, -1, self.heads, self.width).transpose(0, 2, 3, 1)
        table = graph.constant(by_head.astype(np.float32))
        used = graph.op("Slice", table, self.low, self.high, graph.integers(3))
        return graph.op("GatherElements", graph.op("MatMul", tokens, used), index, axis=3)

    def classify(self, first: str) -> str:
        return self.dense(self.graph.op("Gelu", self.dense(first, "pooler.dense")), "classifier")


def _buckets(count: int) -> NDArray[np.int64]:
    """For tokens i and j, the row of the distance table: exact when near, logarithmic beyond."""
    distance = np.arange(LONGEST)[:, None] - np.arange(LONGEST)[None, :]
    near = count // 2
    size = np.maximum(np.abs(distance), 1)
    far = np.ceil(np.log(size / near) / math.log((LONGEST - 1) / near) * (near - 1)) + near
    bucket = np.where(size <= near, distance, far * np.sign(distance))
    rows: NDArray[np.int64] = np.clip(bucket + count, 0, 2 * count - 1).astype(np.int64)
    return rows
