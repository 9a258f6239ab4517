"""JSON Lines: one record to a line."""

import json
from collections.abc import Iterator

from reqlens.requirements.model import Requirement
from reqlens.requirements.records import parse_json, read_records
from reqlens.requirements.source import Source


def read(source: Source) -> list[Requirement]:
    return read_records(source, _records(source))


def _records(source: Source) -> Iterator[tuple[int, object]]:
    # Not `splitlines`: JSON allows U+2028 inside a string.
    for number, line in enumerate(source.text.split("\n"), 1):
        try:
            if line.strip():
                yield number, parse_json(line.lstrip("\ufeff"))
        except json.JSONDecodeError as error:
            message = f"this line is not JSON, and is left out: {error.msg} at column {error.colno}"
            source.report(number, "malformed-row", message)
