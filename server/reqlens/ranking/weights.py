"""The ranker's learnt numbers. `reqlens-encoder fit-ranker` writes them."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np

from reqlens.problems import InputError
from reqlens.ranking.arrays import Floats

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")


class Network(msgspec.Struct, frozen=True, dict=True):
    """A weighted sum of named signals, plus one hidden layer of rectified units."""

    inputs: list[str]
    # One row an input and a last row of biases. The first column is the plain sum.
    first: list[list[float]]
    # One weight a hidden unit.
    second: list[float]

    def __call__(self, signals: Mapping[str, Floats]) -> Floats:
        table = np.stack([signals[name] for name in self.inputs], axis=-1, dtype=np.float32)
        first, second = self._arrays
        hidden = table.reshape(-1, len(self.inputs)) @ first[:-1] + first[-1]
        logits = hidden[:, 0] + np.maximum(hidden[:, 1:], 0) @ second
        return np.asarray(logits.reshape(table.shape[:-1]))

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats]:
        return np.array(self.first, np.float32), np.array(self.second, np.float32)


class Weights(msgspec.Struct, frozen=True):
    # By level: orders one query's candidates.
    match: dict[str, Network]
    # By level: turns that order into probabilities, knowing what the other requirements match.
    judge: dict[str, Network]
    # The same for a search, which has no rivals.
    judge_alone: dict[str, Network]
    # Whether anything in this codebase answers the query at all.
    gate: Network
    gate_alone: Network


def load_weights(file: Path = SHIPPED_WEIGHTS) -> Weights:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Weights)
    except (OSError, ValueError) as error:
        raise InputError(f"{file} holds no weights for the ranker: {error}") from error
