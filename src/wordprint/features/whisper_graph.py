"""Build an ONNX graph of a Whisper encoder's first layers from OpenAI's published weights.

The published exports insist on 30 s of input and give only the last layer. This graph takes any
length up to `MAX_FRAMES`, gives every layer, and multiplies in 8 bits.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

MAX_FRAMES = 300  # 6 s
_HEAD_WIDTH = 64
_TINY_WIDTH = 384
_MICROSOFT = "com.microsoft"

Weights = Callable[[str], NDArray[Any]]


class _Graph:
    """Nodes in the order they are added. Calling it adds one, and returns its output's name."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"v{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, value: Any) -> str:
        array = np.asarray(value, order="C")
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name


def build_encoder(checkpoint: Path, layers: int) -> bytes:
    """A model from `mel`, (1, 2 x frames, 80), to each layer's (layers, frames, width)."""
    op = _Graph()
    with safe_open(checkpoint, "np") as file:

        def under(prefix: str) -> Weights:
            return lambda key: file.get_tensor(f"model.encoder.{prefix}{key}").astype(np.float32)

        x, outputs = _stem(op, under("")), []
        ones = np.ones_like(under("")("conv2.bias"))
        for layer in range(layers):
            # Rounding the first attention doubles the error of single frames. That costs a
            # recogniser nothing, and the tiny encoder is chosen for speed; but matching uses them.
            exact = layer == 0 and len(ones) > _TINY_WIDTH
            x = op("Add", x, _attention(op, under(f"layers.{layer}."), x, exact=exact))
            x = op("Add", x, _feed_forward(op, under(f"layers.{layer}."), x))
            outputs.append(op("LayerNormalization", x, ones))
    frames = helper.make_tensor_value_info(op("Concat", *outputs, axis=0), TensorProto.FLOAT, None)
    mel = helper.make_tensor_value_info("mel", TensorProto.FLOAT, [1, "time", 80])
    graph = helper.make_graph(op.nodes, "encoder", [mel], [frames], op.constants)
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_MICROSOFT, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()


def _stem(op: _Graph, weights: Weights) -> str:
    x = "mel"
    for name, stride, multiply in ("conv1", 1, _linear), ("conv2", 2, _linear_by_frame):
        kernel = weights(f"{name}.weight").transpose(0, 2, 1)
        matrix, bias = kernel.reshape(len(kernel), -1), weights(f"{name}.bias")
        x = op("Gelu", multiply(op, _neighbours(op, x, stride), matrix, bias))
    table = weights("embed_positions.weight")[:MAX_FRAMES]
    return op("Add", x, op("Slice", table, np.zeros(1, np.int64), op("Shape", x, start=1, end=2)))


def _neighbours(op: _Graph, x: str, stride: int) -> str:
    """Three frames side by side, which makes a convolution one product."""
    padded = op("Pad", x, np.array([0, 1, 0, 0, 1, 0], np.int64))
    # Each is a start, an end, the axis of time and a step.
    slices = np.array([[0, -2, 1, stride], [1, -1, 1, stride], [2, 2**30, 1, stride]], np.int64)
    return op("Concat", *(op("Slice", padded, *each[:, None]) for each in slices), axis=2)


def _attention(op: _Graph, weights: Weights, x: str, *, exact: bool) -> str:
    def project(x: str, name: str) -> str:
        weight = weights(f"self_attn.{name}_proj.weight")
        bias = np.zeros_like(weight[0]) if name == "k" else weights(f"self_attn.{name}_proj.bias")
        if exact and name in ("v", "out"):
            return op("Add", op("MatMul", x, weight.T), bias)
        return _linear(op, x, weight, bias)

    x = _normalise(op, weights, x, "self_attn_layer_norm")
    heads = len(weights("self_attn.q_proj.bias")) // _HEAD_WIDTH
    projected = (project(x, name) for name in "qkv")
    return project(op("MultiHeadAttention", *projected, domain=_MICROSOFT, num_heads=heads), "out")


def _feed_forward(op: _Graph, weights: Weights, x: str) -> str:
    x = _normalise(op, weights, x, "final_layer_norm")
    x = op("Gelu", _linear(op, x, weights("fc1.weight"), weights("fc1.bias")))
    return _linear_by_frame(op, x, weights("fc2.weight"), weights("fc2.bias"))


def _linear_by_frame(op: _Graph, x: str, weight: NDArray[Any], bias: NDArray[Any]) -> str:
    """After a GELU a few frames are huge, so each is scaled on its own before rounding."""
    scale = op("Max", op("ReduceMax", x, np.array([-1], np.int64)), np.float32(1))
    x = _linear(op, op("Div", x, scale), weight, np.zeros_like(bias))
    return op("Add", op("Mul", x, scale), bias)


def _normalise(op: _Graph, weights: Weights, x: str, name: str) -> str:
    return op("LayerNormalization", x, weights(f"{name}.weight"), weights(f"{name}.bias"))


def _linear(op: _Graph, x: str, weight: NDArray[Any], bias: NDArray[Any]) -> str:
    scale = np.abs(weight).max(axis=1) / 127 + np.float32(1e-12)
    rounded = np.round(weight.T / scale).astype(np.int8)
    zero = np.zeros(len(scale), np.int8)
    return op("DynamicQuantizeMatMul", x, rounded, scale, zero, bias, domain=_MICROSOFT)
