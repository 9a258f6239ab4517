"""Turns JSON objects into requirements, by the same names as a table's columns."""

import json
from collections.abc import Iterable
from typing import Any

from reqlens.requirements.model import Requirement
from reqlens.requirements.source import Source
from reqlens.requirements.tables import Row, Table
from reqlens.text import unify_line_ends

# Numbers stay as they are written, so that the id 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)


def parse_json(text: str) -> Any:  # noqa: ANN401
    return _DECODER.decode(text)


def read_records(source: Source, records: Iterable[tuple[int, object]]) -> list[Requirement]:
    """Read records, each given with its line."""
    requirements = []
    tables: dict[tuple[str, ...], Table] = {}
    for line, record in records:
        if not isinstance(record, dict):
            source.report(line, "malformed-row", "this is not a JSON object, and is left out")
            continue
        keys = tuple(record)
        if keys not in tables:
            tables[keys] = Table(source, Row(keys, line))
        row = Row([as_text(value) for value in record.values()], line, line)
        requirements += tables[keys].read(row)
    return requirements


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "\n".join(map(as_text, value))
    if isinstance(value, dict):
        return as_text(value.get("name"))
    if value is None:
        return ""
    # JSON can spell half of a surrogate pair, which nothing downstream could write out.
    return unify_line_ends(str(value)).encode(errors="replace").decode()
