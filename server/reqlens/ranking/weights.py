"""The ranker's learnt numbers. `reqlens-encoder fit-ranker` writes them."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np

from reqlens.base.problems import InputError
from reqlens.ranking.arrays import Floats

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")


class Formula(msgspec.Struct, frozen=True):
    """A weighted sum of named signals. Hidden layers and trees did no better on new projects."""

    weights: dict[str, float]
    bias: float = 0

    def __call__(self, signals: Mapping[str, Floats]) -> Floats:
        terms = (np.float32(weight) * signals[name] for name, weight in self.weights.items())
        return np.asarray(sum(terms, np.float32(self.bias)), np.float32)


class Weights(msgspec.Struct, frozen=True):
    # By level: orders one query's candidates.
    match: dict[str, Formula]
    # By level: turns that order into probabilities, knowing what the other requirements match.
    judge: dict[str, Formula]
    # The same for a search, which has no rivals.
    judge_alone: dict[str, Formula]
    # Whether anything in this codebase answers the query at all.
    gate: Formula
    gate_alone: Formula
    # Whether a requirement refines a higher one.
    levels: Formula


def load_weights(file: Path = SHIPPED_WEIGHTS) -> Weights:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Weights)
    except (OSError, ValueError) as error:
        raise InputError(f"{file} holds no weights for the ranker: {error}") from error
