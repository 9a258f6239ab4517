"""From torch to ONNX."""

import io
import warnings
from collections.abc import Mapping

import onnx
import torch
from torch import Tensor, nn


def to_onnx(network: nn.Module, examples: Mapping[str, Tensor]) -> onnx.ModelProto:
    """A graph for one item at a time, whose inputs are rows of token ids of any length."""
    stream = io.BytesIO()
    # The tracer warns of every branch in Python. Callers compare its result with torch's instead.
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            network.eval(),
            tuple(examples.values()),
            stream,  # type: ignore[arg-type]
            input_names=list(examples),
            output_names=["vector"],
            dynamic_axes={name: {1: f"{name}_length"} for name in examples},
            opset_version=20,
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    for node in model.graph.node:
        # These hold stack traces, with the paths of the machine that exported the model.
        node.doc_string = ""
    return model
