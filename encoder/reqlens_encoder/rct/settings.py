"""The settings of an RCT model, and the files of its folder."""

from typing import Literal

import msgspec

SETTINGS_FILE, CODE_GRAPH, REQUIREMENT_GRAPH = "rct.json", "code.onnx", "requirement.onnx"

Network = Literal["nbow", "lstm", "cnn", "attention"]
Fusion = Literal["max", "dense"]
Similarity = Literal["cosine", "pearson", "euclidean"]


class RctSettings(msgspec.Struct, frozen=True):
    """By default the paper's, which leaves open the sizes and the margin."""

    network: Network = "attention"
    fusion: Fusion = "max"
    similarity: Similarity = "cosine"
    api_sequence: bool = False
    # Without it, identifiers stay whole and stop words stay in. With an LSTM that is TraceNN.
    preprocessing: bool = True
    words: int = 10_000
    width: int = 128
    code_tokens: int = 200
    query_tokens: int = 30
    margin: float = 0.4
    dropout: float = 0.1
    rate: float = 0.01
    decay: float = 0.98
    batch: int = 1000
    epochs: int = 500
    seed: int = 0


class Stored(msgspec.Struct, frozen=True):
    settings: RctSettings
    vocabulary: list[str]


PRESETS = {
    "paper": RctSettings(),
    # Minutes on one core.
    "small": RctSettings(width=64, code_tokens=100, rate=0.003, batch=128, epochs=6),
}
