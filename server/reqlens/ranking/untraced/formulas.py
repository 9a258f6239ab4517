"""The learnt numbers. `reqlens-encoder fit-untraced` writes them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from reqlens.ranking.arrays import Flags
from reqlens.ranking.corpus import GRANULARITIES
from reqlens.ranking.untraced.candidates import Candidates
from reqlens.ranking.weights import Formula

SHIPPED_FORMULAS = Path(__file__).with_name("formulas.json")

# By granularity. A candidate is untraced where its formula is above 0.
Formulas = Mapping[str, Formula]


@cache
def shipped_formulas() -> Formulas:
    return msgspec.json.decode(SHIPPED_FORMULAS.read_bytes(), type=dict[str, Formula])


def likely_untraced(candidates: Candidates, formulas: Formulas, is_open: Flags) -> Flags:
    """By number: entry points for which nobody has decided otherwise, and the types behind them."""
    found = []
    for granularity in GRANULARITIES:
        numbers = candidates.numbers(granularity)
        numbers = numbers[is_open[numbers]]
        if len(numbers):
            numbers = numbers[formulas[granularity](candidates.signals(numbers)) > 0]
        found.append(numbers)
    return candidates.with_code_behind(np.concatenate(found))
