"""Changes a few entries of a large mapping that others still read, without copying it."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any, TypeVar

_MOST_CHANGES = 2000

Key = TypeVar("Key")
Value = TypeVar("Value")


class _Overlay(Mapping[Key, Value]):
    """A `ChainMap` of two, with look-ups that are ten times faster."""

    def __init__(self, changes: dict[Key, Value], base: Mapping[Key, Value]) -> None:
        self.changes = changes
        self.base = base
        self._new_keys = [key for key in changes if key not in base]

    def __getitem__(self, key: Key) -> Value:
        return self.changes[key] if key in self.changes else self.base[key]

    def get(self, key: Key, default: Any = None) -> Any:  # noqa: ANN401
        return self.changes[key] if key in self.changes else self.base.get(key, default)

    def __iter__(self) -> Iterator[Key]:
        return chain(self.base, self._new_keys)

    def __len__(self) -> int:
        return len(self.base) + len(self._new_keys)


def overlaid(mapping: Mapping[Key, Value], changes: dict[Key, Value]) -> Mapping[Key, Value]:
    """New keys come last."""
    earlier, base = _layers(mapping)
    changes = earlier | changes
    if not base or len(changes) > _MOST_CHANGES:
        return {**base, **changes}
    return _Overlay(changes, base)


def differing(old: Mapping[Key, Value], new: Mapping[Key, Value]) -> set[Key]:
    """The keys whose values differ. It is quick if one was made from the other by `overlaid`."""
    (old_changes, old_base), (new_changes, new_base) = _layers(old), _layers(new)
    keys = {*old_changes, *new_changes} if old_base is new_base else {*old, *new}
    return {key for key in keys if old.get(key) != new.get(key)}


def _layers(mapping: Mapping[Key, Value]) -> tuple[dict[Key, Value], Mapping[Key, Value]]:
    return (mapping.changes, mapping.base) if isinstance(mapping, _Overlay) else ({}, mapping)
