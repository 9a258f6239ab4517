"""JSON Lines: one record to a line."""

import json

from reqlens.requirements.file import RequirementFile
from reqlens.requirements.json_tree import DECODER, explain
from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers import json_export
from reqlens.requirements.records import Record, read_records


def read(file: RequirementFile) -> list[Requirement]:
    if file.exact_text.lstrip().startswith(("[", "{\n")):
        return json_export.read(file)
    records: list[Record] = []
    faults: dict[int, str] = {}
    # Not `splitlines`: JSON allows U+2028 inside a string.
    for number, line in enumerate(file.exact_text.split("\n"), 1):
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
    return read_records(file, records)
