"""Turns JSON objects into requirements, by the same names as a table's columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from reqlens.requirements.columns import find_columns
from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.headers import explain_missing_header, is_header
from reqlens.requirements.json_tree import as_text
from reqlens.requirements.model import Requirement
from reqlens.requirements.rows import TableRow
from reqlens.requirements.tables import Table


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
            explain_missing_header(file, list(headers.values()))
            if headers
            else "it has no JSON objects"
        )
    tables = {keys: _table(file, header) for keys, header in headers.items()}
    requirements: list[Requirement] = []
    for value, line, last_line in records:
        if isinstance(value, dict):
            row = TableRow([as_text(cell) for cell in value.values()], line, last_line)
            requirements += tables[tuple(value)].read(row)
        else:
            file.report(line, "malformed-row", "this is not a JSON object, and is left out")
    return requirements


def _table(file: RequirementFile, header: TableRow) -> Table:
    columns = find_columns(header.cells, file.settings.columns)
    # A record with a key `text` has said what its text is.
    others = [] if "text" in header.cells else columns.others
    return Table(file, header, replace(columns, others=others), is_exact=True)
