"""JSON Lines: one record to a line."""

import json

from reqlens.requirements.file import RequirementFile
from reqlens.requirements.json_tree import DECODER, explain, parse_json
from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers import json_export
from reqlens.requirements.records import Record, read_records

_TRACKER_KEYS = (
    ("key", "fields"), ("issues", "total"), ("issues", "isLast"), ("items", "total_count"),
    ("number", "title", "body"), ("number", "title", "state"),
)  # fmt: skip


def read(file: RequirementFile) -> list[Requirement]:
    if file.exact_text.lstrip().startswith(("[", "{\n")):
        return json_export.read(file)
    records: list[Record] = []
    faults: dict[int, str] = {}
    # Not `splitlines`: JSON allows U+2028 inside a string.
    lines = file.exact_text.split("\n")
    for number, line in enumerate(lines, 1):
        try:
            # Files that were joined keep their byte-order marks.
            if content := line.lstrip("\ufeff").strip():
                records.append(Record(DECODER.decode(content), number, number))
        except json.JSONDecodeError as error:
            faults[number] = explain(error)
    for number, fault in faults.items():
        if not records:
            raise UnreadableError(f"no line is JSON: {fault}", number)
        file.report(number, "malformed-row", f"this line is not JSON, and is left out: {fault}")
    if not any(_is_from_tracker(record.value) for record in records):
        return read_records(file, records)
    kept = ("" if n in faults else line.lstrip("\ufeff") for n, line in enumerate(lines, 1))
    return json_export.read_documents(file, parse_json("\n".join(kept)))


def _is_from_tracker(value: object) -> bool:
    """An issue of Jira or GitHub, or a page of them."""
    keys = value.keys() if isinstance(value, dict) else set()
    return "text" not in keys and any(keys >= set(usual) for usual in _TRACKER_KEYS)
