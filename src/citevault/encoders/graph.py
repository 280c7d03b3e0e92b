"""Write an ONNX graph node by node, with 8-bit dense layers."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from citevault.encoders.cache import WEIGHTS

BLOCK = 128
# On either side of zero. That is seven bits, because eight overflow on processors without VNNI.
STEPS = 63
SMALL_BYTES = 1024
PAGE_BYTES = 4096


class Graph:
    """Each method adds nodes and returns the name of their output."""

    def __init__(
        self, weights: Callable[[str], NDArray[Any]], folder: Path, steps: int = STEPS
    ) -> None:
        self._weights = weights
        self._folder = folder
        self._steps = steps
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def weight(self, name: str) -> NDArray[np.float32]:
        return self._weights(name).astype(np.float32)

    def constant(self, value: NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        if value.nbytes <= SMALL_BYTES:
            self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
            return name
        # Written at once, so that building takes little memory. When the model runs, that file
        # is mapped, so unused vocabulary costs none.
        with (self._folder / WEIGHTS).open("ab") as file:
            file.write(bytes(-file.tell() % PAGE_BYTES))
            place = {"location": WEIGHTS, "offset": file.tell(), "length": value.nbytes}
            file.write(np.ascontiguousarray(value).data)
        tensor = onnx.TensorProto(
            name=name,
            dims=value.shape,
            data_type=helper.np_dtype_to_tensor_dtype(value.dtype),
            data_location=onnx.TensorProto.EXTERNAL,
            external_data=[{"key": key, "value": str(field)} for key, field in place.items()],
        )
        self._constants.append(tensor)
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def lookup(self, table: str, ids: str) -> str:
        rows = self.op(
            "Gather", self.constant(self._weights(table).astype(np.float16, copy=False)), ids
        )
        return self.op("Cast", rows, to=onnx.TensorProto.FLOAT)

    def fast_dense(self, x: str, name: str) -> str:
        """A dense layer with a scale for each output: over twice as fast as `fine_dense`.

        It is precise enough for ranking.
        """
        bias = self.constant(self.weight(f"{name}.bias"))
        return self._product(x, name, 1.0, "", bias)

    def fast_denses(self, x: str, *names: str) -> list[str]:
        """Several such layers on one input, which is then quantised only once."""
        integers, step, zero = (f"n{len(self._nodes)}.{part}" for part in range(3))
        self._nodes.append(helper.make_node("DynamicQuantizeLinear", [x], [integers, step, zero]))
        outputs = []
        for name in names:
            matrix, steps = self._quantised(name, 1.0)
            bias = self.constant(self.weight(f"{name}.bias"))
            inputs = (integers, matrix, step, steps, zero, "", bias)
            outputs.append(self.op("MatMulIntegerToFloat", *inputs, domain="com.microsoft"))
        return outputs

    def token_dense(self, x: str, name: str, scale: float = 1.0) -> str:
        """As `fast_dense`, with a scale for each token too, so large values do not blur others."""
        peak = self.op("ReduceMax", self.op("Abs", x), self.integers(-1))
        product = self.op("Mul", self._product(self.op("Div", x, peak), name, scale), peak)
        return self.op("Add", product, self.constant(self.weight(f"{name}.bias") * scale))

    def _product(self, x: str, name: str, scale: float, *rest: str) -> str:
        matrix, steps = self._quantised(name, scale)
        return self.op("DynamicQuantizeMatMul", x, matrix, steps, *rest, domain="com.microsoft")

    def _quantised(self, name: str, scale: float) -> tuple[str, str]:
        """Add a layer's matrix as integers, and the size of a step for each of its outputs."""
        matrix = self.weight(f"{name}.weight") * scale
        steps = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / self._steps
        integers = np.round(matrix.T / steps).astype(np.int8)
        return self.constant(integers), self.constant(steps.astype(np.float32))

    def fine_dense(self, x: str, name: str) -> str:
        """A dense layer with a scale for each block of weights, for DeBERTa's wide layers."""
        matrix = self.weight(f"{name}.weight")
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
        return self.op("Add", product, self.constant(self.weight(f"{name}.bias")))

    def norm(self, x: str, name: str, epsilon: float) -> str:
        gain, bias = (self.constant(self.weight(f"{name}.{part}")) for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, gain, bias, epsilon=epsilon)

    def save(self, inputs: list[str], output: str) -> None:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(i, onnx.TensorProto.INT64, [1, "n"]) for i in inputs],
            [helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        onnx.save(model, self._folder / "model.onnx")
