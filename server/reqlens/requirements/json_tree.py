"""Parses JSON, and finds the line of any value in it."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from reqlens.base.text import unify_line_ends
from reqlens.requirements.limits import UnreadableError

# Numbers stay as they are written, so that the id 1.10 is not 1.1.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
_BETWEEN_VALUES = re.compile(r"[\s,:]*")


@dataclass(frozen=True)
class JsonValue:
    value: Any
    _text: str
    _line_starts: Sequence[int]
    _start: int
    _end: int

    @property
    def line(self) -> int:
        return bisect_right(self._line_starts, self._start)

    @property
    def last_line(self) -> int:
        return bisect_right(self._line_starts, self._end - 1)

    def items(self) -> list["JsonValue"]:
        """An array's items, or an object's values."""
        parts = self._parts()
        return parts[1::2] if isinstance(self.value, dict) else parts

    def get(self, key: str) -> "JsonValue":
        parts = self._parts() if isinstance(self.value, dict) else []
        values = {name.value: value for name, value in zip(parts[::2], parts[1::2], strict=True)}
        return values.get(key) or JsonValue(None, self._text, self._line_starts, 0, 0)

    def _parts(self) -> list["JsonValue"]:
        # The decoder tells no positions, except where a value that it was started on ends.
        if not isinstance(self.value, list | dict):
            return []
        return list(_values(self._text, self._line_starts, self._start + 1, self._end - 1))


def parse_json(text: str) -> list[JsonValue]:
    """The documents in a text. Tools that fetch pages write one after another."""
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
    try:
        return list(_values(text, line_starts, 0, len(text)))
    except json.JSONDecodeError as error:
        raise UnreadableError(f"it is not JSON: {explain(error)}", error.lineno) from error


def explain(error: json.JSONDecodeError) -> str:
    return f"{error.msg.removesuffix(' at')} at column {error.colno}"


def as_text(value: object) -> str:
    """A value as a table's cell would show it. Trackers wrap names in objects."""
    if isinstance(value, list):
        return "\n".join(map(as_text, value))
    if isinstance(value, dict):
        return as_text(value.get("name"))
    if value is None:
        return ""
    # JSON can spell half of a surrogate pair, which nothing downstream could write out.
    return unify_line_ends(str(value)).encode(errors="replace").decode()


def _values(text: str, line_starts: Sequence[int], start: int, end: int) -> Iterator[JsonValue]:
    while (gap := _BETWEEN_VALUES.match(text, start)) and gap.end() < end:
        value, start = DECODER.raw_decode(text, gap.end())
        yield JsonValue(value, text, line_starts, gap.end(), start)
