"""Rewrites a float graph to int8, with a scale for each token.

onnxruntime's own dynamic quantiser takes one scale for a whole tensor. One token with large
activations then coarsens all the others, and vectors drift far from their float values.
"""

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

# Without VNNI, x86 adds two products of a uint8 and an int8 in 16 bits. 2 * 255 * 64 still fits.
MOST_MATRIX_INTEGER = 64

_MOST_INTEGER = 127
# Smaller tensors cost little space or time, and are better left exact.
_FEWEST_VALUES = 20_000
# The ends of the names under which a matrix is stored: it is its integers times its scales.
_INTEGERS, _SCALES = ".levels", ".scales"
_CONSTANTS = {
    "int8.zero_point": np.array(128, np.uint8),
    "int8.last_axis": np.array([-1]),
    "int8.step": np.array(1 / _MOST_INTEGER, np.float32),
    "int8.least": np.array(1e-12, np.float32),
}


def quantize(model: onnx.ModelProto) -> None:
    """Turn, in place, the large matrices of products and look-ups into int8."""
    graph = model.graph
    large = {
        tensor.name: tensor
        for tensor in graph.initializer
        if tensor.data_type == TensorProto.FLOAT
        and len(tensor.dims) == 2
        and tensor.dims[0] * tensor.dims[1] >= _FEWEST_VALUES
    }
    added = dict(_CONSTANTS)
    nodes = []
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in large:
            added |= _rounded(large[node.input[1]], 0, MOST_MATRIX_INTEGER)
            nodes += _product(node.input[0], node.input[1], node.output[0])
        elif _is_row_look_up(node) and node.input[0] in large:
            added |= _rounded(large[node.input[0]], 1, _MOST_INTEGER)
            nodes += _look_up(node.input[0], node.input[1], node.output[0])
        else:
            nodes.append(node)
    tensors = [*graph.initializer, *(numpy_helper.from_array(added[name], name) for name in added)]
    used = {name for node in nodes for name in node.input}
    kept = [tensor for tensor in tensors if tensor.name in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def float_weights(model: onnx.ModelProto) -> dict[str, NDArray[np.float32]]:
    """The weights of a graph by their names before `quantize`."""
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    for name in [name.removesuffix(_INTEGERS) for name in stored if name.endswith(_INTEGERS)]:
        stored[name] = stored.pop(name + _INTEGERS) * stored.pop(name + _SCALES)
    # The exporter stores equal weights once.
    copies = (node for node in model.graph.node if node.op_type == "Identity")
    return stored | {
        node.output[0]: stored[node.input[0]] for node in copies if node.input[0] in stored
    }


def _is_row_look_up(node: onnx.NodeProto) -> bool:
    return node.op_type == "Gather" and not any(attribute.i for attribute in node.attribute)


def _rounded(tensor: TensorProto, axis: int, most: int) -> dict[str, NDArray[np.generic]]:
    values = numpy_helper.to_array(tensor)
    scales = np.maximum(np.abs(values).max(axis=axis, keepdims=True), 1e-12) / most
    return {
        tensor.name + _INTEGERS: np.round(values / scales).astype(np.int8),
        tensor.name + _SCALES: scales[0] if axis == 0 else scales,
    }


def _product(tokens: str, matrix: str, result: str) -> list[onnx.NodeProto]:
    """tokens @ matrix: each token is divided by its peak, rounded, multiplied and scaled back."""
    size, peak, safe, scaled, integers, product = (f"{result}.{step}" for step in range(6))
    factors = [integers, matrix + _INTEGERS, "int8.step", matrix + _SCALES, "int8.zero_point"]
    return [
        helper.make_node("Abs", [tokens], [size]),
        helper.make_node("ReduceMax", [size, "int8.last_axis"], [peak]),
        helper.make_node("Add", [peak, "int8.least"], [safe]),
        helper.make_node("Div", [tokens, safe], [scaled]),
        helper.make_node("QuantizeLinear", [scaled, "int8.step", "int8.zero_point"], [integers]),
        helper.make_node("MatMulIntegerToFloat", factors, [product], domain="com.microsoft"),
        helper.make_node("Mul", [product, safe], [result]),
    ]


def _look_up(table: str, ids: str, result: str) -> list[onnx.NodeProto]:
    integers, floats, scales = (f"{result}.{step}" for step in range(3))
    return [
        helper.make_node("Gather", [table + _INTEGERS, ids], [integers]),
        helper.make_node("Cast", [integers], [floats], to=TensorProto.FLOAT),
        helper.make_node("Gather", [table + _SCALES, ids], [scales]),
        helper.make_node("Mul", [floats, scales], [result]),
    ]
