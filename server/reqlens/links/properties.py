"""Records the values of the properties that reached code reads, and notices when they change."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from msgspec import Struct

from reqlens.code.codebase import Codebase
from reqlens.code.configuration import (
    ACTIVE_PROFILES,
    ANY_KEY,
    Properties,
    Property,
    canonical,
    placeholders,
    read_properties,
)


class Value(NamedTuple):
    path: str
    fingerprint: str


class Read(Struct, frozen=True, array_like=True, gc=False):
    key: str
    # The member of the reach that reads it.
    user: int
    # One for each file that sets it. With none, a default holds until a file does.
    values: tuple[Value, ...]


class Configuration:
    """Every module's files count, since an application's override those of its libraries."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._values: dict[str, tuple[Value, ...]] = {}

    def recorded(self, keys: Iterable[tuple[str, int]]) -> tuple[Read, ...]:
        """For keys with their users, and for the keys on which their values depend."""
        reads: dict[str, Read] = {}
        waiting = list(keys)
        for key, user in waiting:
            if canonical(key) in reads:
                continue
            settings = [each for path in self._files for each in self._setting(path, key)]
            spelt = next((each.written for each in settings if each.key == canonical(key)), key)
            reads[canonical(key)] = Read(spelt, user, self._values_of(key))
            for each in settings:
                if each.key != ANY_KEY:
                    waiting += ((inner, user) for inner in placeholders(each.value))
                    waiting += [(ACTIVE_PROFILES, user)] if each.profile else []
        return tuple(reads.values())

    def differing(self, read: Read) -> Value | None:
        """A value that is new, else one that is gone. Its file may move, or change its format."""
        today = self._values_of(read.key)
        if sorted(e.fingerprint for e in today) == sorted(e.fingerprint for e in read.values):
            return None
        return next(
            each for each in (*today, *read.values) if (each in today) != (each in read.values)
        )

    def is_damaged(self, path: str) -> bool:
        return ANY_KEY in self._files.get(path, ())

    def line_of(self, path: str, key: str) -> int | None:
        found = self._setting(path, key) if path in self._files else []
        return found[0].line if found else None

    def text_of(self, path: str, key: str) -> str:
        """Only its own lines: the rest of the file may hold secrets."""
        found = self._setting(path, key) if path in self._files else []
        return "\n".join(f"{each.written} = {each.value}" for each in found if each.key != ANY_KEY)

    def value_in(self, path: str, key: str) -> Value | None:
        return next((each for each in self._values_of(key) if each.path == path), None)

    def _values_of(self, key: str) -> tuple[Value, ...]:
        if key not in self._values:
            self._values[key] = tuple(self._fingerprints(key))
        return self._values[key]

    def _fingerprints(self, key: str) -> Iterator[Value]:
        for path in self._files:
            # Of a repeated key the last value holds.
            values = {(each.profile, each.key): each.value for each in self._setting(path, key)}
            if values:
                text = "\0".join(f"{p}\0{k}\0{value}" for (p, k), value in sorted(values.items()))
                yield Value(path, hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16])

    def _setting(self, path: str, key: str) -> list[Property]:
        properties = self._files[path]
        return properties.get(canonical(key)) or properties.get(ANY_KEY, [])

    @cached_property
    def _files(self) -> dict[str, Properties]:
        files, texts = self._codebase.files, self._codebase.texts

        def read(path: str) -> Properties:
            return read_properties(path, texts.read(path))

        return {
            path: texts.remember(("properties", path), files[path], partial(read, path))
            for path in self._codebase.configuration_paths
        }
