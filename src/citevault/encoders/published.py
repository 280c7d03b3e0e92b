"""Take the weights out of the default embedder's ONNX file, so that a faster graph can use them.

The published graph masks its input and does attention in many small steps.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

from citevault.encoders import transformer
from citevault.encoders.graph import Graph

# The file's dense layers use this many steps on either side of zero. Quantised with as many, they
# come out as they were published.
STEPS = 64


def build(file: Path, folder: Path) -> None:
    weights = _weights_in(onnx.load(file).graph)
    transformer.write(Graph(weights.__getitem__, folder, steps=STEPS), folder, classifies=False)


def _weights_in(graph: onnx.GraphProto) -> dict[str, NDArray[Any]]:
    """Give the weights as floats, with the names and shapes that a safetensors file has."""
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    weights = dict(stored)
    for name, integers in stored.items():
        if name.endswith("_quantized"):
            stem = name.removesuffix("_quantized")
            centred = integers.astype(np.float32) - stored[f"{stem}_zero_point"]
            weights[stem] = centred * stored[f"{stem}_scale"]
    # A dense layer's matrix has only a number. Its node is "/encoder/layer.0/output/dense/MatMul".
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            layer = ".".join(node.name.split("/")[1:-1])
            weights[f"{layer}.weight"] = weights[node.input[1].removesuffix("_quantized")].T
    return weights
