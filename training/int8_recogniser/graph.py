"""Finds the layers of PP-OCR's recogniser that are worth quantising, and replaces them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, helper, numpy_helper

Matrix = NDArray[np.float32]

_MICROSOFT = "com.microsoft"
# A pointwise convolution, its bias, GELU written out, and the second convolution with its bias.
_BLOCK = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
_HEAD = ["MatMul", "Add", "Softmax"]


@dataclass(frozen=True)
class Layer:
    """A product with a matrix, and a bias."""

    source: str
    """The name of its input in the original graph."""
    channel_axis: int
    weights: Matrix
    """A row for each input channel."""
    bias: Matrix


@dataclass(frozen=True)
class Quantised:
    input_scales: Matrix
    """By which each input channel is multiplied first."""
    weights: NDArray[np.int8]
    output_scales: Matrix


class Recogniser:
    """The graph, with its feed-forward blocks and its head as layers."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self.model = model
        graph = model.graph
        self._values = {one.name: numpy_helper.to_array(one) for one in graph.initializer}
        self._nodes = _without_identities(graph)
        self._blocks = [*self._runs(_BLOCK)]
        (self._head,) = self._runs(_HEAD)
        pairs = [pair for block in self._blocks for pair in (block[:2], block[-2:])]
        self.layers = [self._layer(*pair) for pair in (*pairs, self._head[:2])]

    def with_layers(self, quantised: dict[str, Quantised]) -> onnx.ModelProto:
        """Return the model with each layer replaced, by the name of its source."""
        values = dict(self._values)
        layers = {layer.source: layer for layer in self.layers}

        def product(node: NodeProto, source: str) -> list[NodeProto]:
            name, one = node.input[0], quantised[node.input[0]]
            values[f"{name}.in"], values[f"{name}.out"] = one.input_scales, one.output_scales
            values[f"{name}.weights"], values[f"{name}.bias"] = one.weights, layers[name].bias
            inputs = [f"{name}.even", f"{name}.weights", f"{name}.out", "", f"{name}.bias"]
            return [
                helper.make_node("Mul", [source, f"{name}.in"], inputs[:1]),
                helper.make_node("DynamicQuantizeMatMul", inputs, [f"{name}.y"], domain=_MICROSOFT),
            ]

        new: dict[str, list[NodeProto]] = {}
        for block in self._blocks:
            first, second, result = block[0].input[0], block[-2].input[0], block[-1].output
            new |= {node.output[0]: [] for node in block}
            new[result[0]] = [
                helper.make_node("Transpose", [first], [f"{first}.last"], perm=[0, 2, 3, 1]),
                *product(block[0], f"{first}.last"),
                helper.make_node("Gelu", [f"{first}.y"], [second], domain=_MICROSOFT),
                *product(block[-2], second),
                helper.make_node("Transpose", [f"{second}.y"], result, perm=[0, 3, 1, 2]),
            ]
        head = self._head[0].input[0]
        new[self._head[0].output[0]] = product(self._head[0], head)
        new[self._head[1].output[0]] = [
            helper.make_node("Identity", [f"{head}.y"], self._head[1].output)
        ]
        nodes = [one for node in self._nodes for one in new.get(node.output[0], [node])]
        used = {name for node in nodes for name in node.input}
        kept = [numpy_helper.from_array(one, name) for name, one in values.items() if name in used]
        graph = self.model.graph
        model = helper.make_model(
            helper.make_graph(nodes, graph.name, graph.input, graph.output, kept),
            opset_imports=[*self.model.opset_import, helper.make_opsetid(_MICROSOFT, 1)],
            ir_version=self.model.ir_version,
        )
        model.metadata_props.extend(self.model.metadata_props)
        return model

    def _runs(self, kinds: list[str]) -> Iterator[list[NodeProto]]:
        """Yield each run of nodes of these kinds, leaving out what only prepares a constant."""
        constants, nodes = set(self._values), []
        for node in self._nodes:
            if constants.issuperset(node.input):
                constants.update(node.output)
            else:
                nodes.append(node)
        for start in range(len(nodes)):
            if [node.op_type for node in nodes[start : start + len(kinds)]] == kinds:
                yield nodes[start : start + len(kinds)]

    def _layer(self, product: NodeProto, bias: NodeProto) -> Layer:
        weights, offsets = self._values[product.input[1]], self._values[bias.input[1]].ravel()
        if product.op_type == "Conv":
            return Layer(product.input[0], 1, weights[:, :, 0, 0].T, offsets)
        return Layer(product.input[0], 2, weights, offsets)


def _without_identities(graph: onnx.GraphProto) -> list[NodeProto]:
    outputs = {one.name for one in graph.output}
    same: dict[str, str] = {}
    nodes = []
    for node in graph.node:
        node.input[:] = [same.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] not in outputs:
            same[node.output[0]] = node.input[0]
        else:
            nodes.append(node)
    return nodes
