"""Which reader takes which file."""

import re
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from reqlens.requirements.file import NoRequirementsError, NoTextError, Reader, RequirementFile
from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.model import Requirement
from reqlens.requirements.sampling import is_openfasttrace_xml

DOORSTOP_SETTINGS = ".doorstop.yml"

# Modules of `documents`.
DOCUMENTS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
    ".rst": "restructured",
    ".docx": "word",
    ".html": "html",
    ".htm": "html",
    ".pdf": "pdf",
    ".txt": "plain",
}
# Modules of `readers`, by name, so that none is imported before a file needs it.
READERS = {
    **dict.fromkeys(DOCUMENTS, "document"),
    ".txt": "plain_text",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".xls": "workbook",
    ".ods": "workbook",
    ".jsonl": "json_lines",
    ".ndjson": "json_lines",
    ".json": "json_export",
    ".reqif": "reqif",
    ".reqifz": "reqif",
    ".feature": "gherkin",
    ".sdoc": "strictdoc",
    ".yml": "yaml_files",
    ".yaml": "yaml_files",
    **dict.fromkeys((".doc", ".odt", ".rtf"), "unsupported"),
}
READ_SUFFIXES = ", ".join(suffix for suffix, reader in READERS.items() if reader != "unsupported")


def read_any(file: RequirementFile) -> Iterable[Requirement]:
    """Read a file with the reader that its name calls for."""
    module = READERS.get(file.disk_path.suffix.lower())
    if is_openfasttrace_xml(file.disk_path):
        raise NoTextError("OpenFastTrace's XML is not read; write its items in Markdown")
    if module is None:
        raise UnreadableError(f"its name ends in none of {READ_SUFFIXES}")
    reader: Reader = import_module(f"reqlens.requirements.readers.{module}").read
    requirements = list(reader(file))
    if not requirements and not file.has_reported:
        raise NoRequirementsError("it has no entries")
    return requirements


def natural_order(file: Path) -> list[str]:
    """Sorts `UC2` before `UC10`."""
    pieces = re.split(r"(\d+)", file.as_posix())
    return [piece.zfill(20) if piece.isdecimal() else piece for piece in pieces]
