"""The learnt numbers behind untraced code. `reqlens-encoder fit-untraced` writes them."""

from functools import cache
from pathlib import Path

import msgspec

from reqlens.ranking.weights import Formula


class Formulas(msgspec.Struct, frozen=True):
    """Each is above 0 where yes is likelier than no."""

    # By term: would requirements speak of it?
    subject: Formula
    # By type: would a team link a requirement to it, or is it a helper?
    feature: Formula
    # By such a type: is its requirement missing?
    unasked: Formula


@cache
def shipped_formulas() -> Formulas:
    file = Path(__file__).with_name("formulas.json")
    return msgspec.json.decode(file.read_bytes(), type=Formulas)
