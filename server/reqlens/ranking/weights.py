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
        terms = (weight * signals[name] for name, weight in self.weights.items())
        return np.asarray(sum(terms, np.float32(self.bias)), np.float32)


class Weights(msgspec.Struct, frozen=True):
    # By granularity: orders one query's candidates.
    match: dict[str, Formula]
    # By granularity: turns that order into probabilities, knowing what other requirements match.
    calibration: dict[str, Formula] = msgspec.field(name="judge")
    # The same for a search, which has no rivals.
    calibration_alone: dict[str, Formula] = msgspec.field(name="judge_alone")
    # Whether anything in this codebase answers the query at all.
    has_answer: Formula = msgspec.field(name="gate")
    has_answer_alone: Formula = msgspec.field(name="gate_alone")
    # Whether a requirement refines a higher one.
    levels: Formula = msgspec.field(name="levels")


def load_weights(file: Path = SHIPPED_WEIGHTS) -> Weights:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Weights)
    except (OSError, ValueError) as error:
        raise InputError(f"{file} holds no weights for the ranker: {error}") from error
