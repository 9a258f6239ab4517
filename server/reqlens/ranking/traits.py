"""What a method or a type is like, whatever is asked of it."""

from collections.abc import Sequence
from math import log1p

import numpy as np

from reqlens.java.model import Declaration
from reqlens.ranking.arrays import Floats

_METHOD_TRAITS = (
    "size", "has_doc", "is_public", "is_private", "is_generated",
    "has_logic", "has_body", "is_constructor", "is_override", "is_static", "is_getter",
)  # fmt: skip
_TYPE_TRAITS = (*_METHOD_TRAITS[:5], "is_interface", "is_enum", "has_supertype", "is_exception")


def method_traits(methods: Sequence[Declaration]) -> dict[str, Floats]:
    rows = [
        (
            *_common(each),
            each.has_logic,
            each.has_body,
            each.kind == "constructor",
            each.is_override,
            each.is_static,
            each.name.startswith(("get", "set", "is")),
        )
        for each in methods
    ]
    return _by_name(_METHOD_TRAITS, rows)


def type_traits(types: Sequence[Declaration]) -> dict[str, Floats]:
    rows = [
        (
            *_common(each),
            each.kind in ("interface", "annotation"),
            each.kind == "enum",
            bool(each.supertypes),
            each.name.endswith(("Exception", "Error")),
        )
        for each in types
    ]
    return _by_name(_TYPE_TRAITS, rows)


def _common(each: Declaration) -> tuple[float, ...]:
    is_public, is_private = each.visibility == "public", each.visibility == "private"
    return log1p(each.token_count), bool(each.doc), is_public, is_private, each.is_generated


def _by_name(names: Sequence[str], rows: list[tuple[float, ...]]) -> dict[str, Floats]:
    table = np.array(rows, np.float32).reshape(len(rows), len(names))
    return dict(zip(names, table.T, strict=True))
