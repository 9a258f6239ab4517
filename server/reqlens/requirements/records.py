"""Turns JSON objects into requirements, by the same names as a table's columns."""

from collections.abc import Sequence
from typing import NamedTuple

from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.json_tree import as_text
from reqlens.requirements.model import Requirement
from reqlens.requirements.tables import Table, TableRow, explain_missing_header, is_header


class Record(NamedTuple):
    value: object
    line: int
    last_line: int


def read_records(file: RequirementFile, records: Sequence[Record]) -> list[Requirement]:
    headers: dict[tuple[str, ...], TableRow] = {}
    for value, line, _ in records:
        if isinstance(value, dict):
            headers.setdefault(tuple(value), TableRow([as_text(key) for key in value], line))
    if not any(is_header(file, header) for header in headers.values()):
        raise NoRequirementsError(
            explain_missing_header(list(headers.values())) if headers else "it has no JSON objects"
        )
    tables = {keys: Table(file, header, is_exact=True) for keys, header in headers.items()}
    requirements: list[Requirement] = []
    for value, line, last_line in records:
        if isinstance(value, dict):
            row = TableRow([as_text(cell) for cell in value.values()], line, last_line)
            requirements += tables[tuple(value)].read(row)
        else:
            file.report(line, "malformed-row", "this is not a JSON object, and is left out")
    return requirements
