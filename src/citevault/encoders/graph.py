"""Write an ONNX graph node by node, with 8-bit dense layers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

BLOCK = 128


class Graph:
    """Each method adds nodes and returns the name of their output."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def weight(self, name: str) -> NDArray[np.float32]:
        return self._weights[name].astype(np.float32)

    def constant(self, value: NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def lookup(self, table: str, ids: str) -> str:
        rows = self.op("Gather", self.constant(self._weights[table].astype(np.float16)), ids)
        return self.op("Cast", rows, to=onnx.TensorProto.FLOAT)

    def fast_dense(self, x: str, name: str, scale: float = 1.0) -> str:
        """One scale for each output: over twice the speed of `fine_dense`, and enough to rank."""
        matrix = self.weight(f"{name}.weight") * scale
        # Seven bits, because eight overflow on processors without VNNI.
        steps = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / 63
        return self.op(
            "DynamicQuantizeMatMul",
            x,
            self.constant(np.round(matrix.T / steps).astype(np.int8)),
            self.constant(steps.astype(np.float32)),
            "",
            self.constant(self.weight(f"{name}.bias") * scale),
            domain="com.microsoft",
        )

    def fine_dense(self, x: str, name: str, scale: float = 1.0) -> str:
        """One scale for each block of weights, which DeBERTa needs to keep its labels."""
        matrix = self.weight(f"{name}.weight") * scale
        rows, columns = matrix.shape
        blocks = np.pad(matrix, [(0, 0), (0, -columns % BLOCK)]).reshape(rows, -1, BLOCK)
        steps = np.maximum(np.abs(blocks).max(axis=2, keepdims=True), 1e-12) / 127
        product = self.op(
            "MatMulNBits",
            x,
            self.constant((np.round(blocks / steps) + 128).astype(np.uint8)),
            self.constant(steps.reshape(rows, -1).astype(np.float32)),
            domain="com.microsoft",
            K=columns,
            N=rows,
            bits=8,
            block_size=BLOCK,
            accuracy_level=4,
        )
        return self.op("Add", product, self.constant(self.weight(f"{name}.bias") * scale))

    def norm(self, x: str, name: str, epsilon: float) -> str:
        gain, bias = (self.constant(self.weight(f"{name}.{part}")) for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, gain, bias, epsilon=epsilon)

    def save(self, inputs: list[str], output: str, path: Path) -> None:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(i, onnx.TensorProto.INT64, [1, "n"]) for i in inputs],
            [helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        # Weights in a file of their own are mapped, so unused vocabulary costs no memory.
        onnx.save(model, path, save_as_external_data=True, location="weights.bin")
