"""What a method or a type is like, whatever is asked of it."""

from collections.abc import Callable, Sequence
from math import log1p

import numpy as np

from reqlens.code.model import Declaration
from reqlens.ranking.arrays import Floats

_Traits = dict[str, Callable[[Declaration], float]]

_COMMON: _Traits = {
    "size": lambda each: log1p(each.token_count),
    "has_doc": lambda each: bool(each.doc),
    "is_public": lambda each: each.visibility == "public",
    "is_private": lambda each: each.visibility == "private",
    "is_generated": lambda each: each.is_generated,
}
_OF_METHODS: _Traits = {
    "has_logic": lambda each: each.has_logic,
    "has_body": lambda each: each.has_body,
    "is_constructor": lambda each: each.kind == "constructor",
    "is_override": lambda each: each.is_override,
    "is_static": lambda each: each.is_static,
    "is_getter": lambda each: each.name.startswith(("get", "set", "is")),
}
_OF_TYPES: _Traits = {
    "is_interface": lambda each: each.kind in ("interface", "annotation"),
    "is_enum": lambda each: each.kind == "enum",
    "has_supertype": lambda each: bool(each.supertypes),
    "is_exception": lambda each: each.name.endswith(("Exception", "Error")),
}


def traits_of(
    are_methods: bool, members: Sequence[Declaration], checkpoint: Callable[[], None]
) -> dict[str, Floats]:
    traits = {}
    for name, measure in (_COMMON | (_OF_METHODS if are_methods else _OF_TYPES)).items():
        checkpoint()
        traits[name] = np.fromiter(map(measure, members), np.float16, len(members))
    return traits
