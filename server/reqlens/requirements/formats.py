"""Which reader takes which file."""

from collections.abc import Iterable
from importlib import import_module

from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.model import Requirement
from reqlens.requirements.source import NoRequirementsError, Reader, Source

DOORSTOP_SETTINGS = ".doorstop.yml"

# Modules of `readers`, by name, so that none is imported before a file needs it.
READERS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".jsonl": "json_lines",
    ".ndjson": "json_lines",
}


def read_any(source: Source) -> Iterable[Requirement]:
    """Read a file with the reader that its name calls for."""
    module = READERS.get(source.file.suffix.lower())
    if module is None:
        raise UnreadableError(f"its name ends in none of {', '.join(READERS)}")
    reader: Reader = import_module(f"reqlens.requirements.readers.{module}").read
    reported = len(source.reading.problems), len(source.reading.amendments)
    requirements = list(reader(source))
    is_silent = reported == (len(source.reading.problems), len(source.reading.amendments))
    if not requirements and is_silent:
        raise NoRequirementsError("it has no entries")
    return requirements
