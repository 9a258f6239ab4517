"""Pairs of prose and what it describes, and their JSON Lines files."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from reqlens.base.problems import InputError
from reqlens.base.words import split_words
from reqlens.code.model import Declaration
from reqlens.embedding.text import code_text, prose_text

TRAINING_FILE, VALIDATION_FILE = "training.jsonl", "validation.jsonl"

# A `code` row has no prose: it is there to be a wrong answer.
Origin = Literal[
    "javadoc", "overview", "comment", "commit", "file", "link", "mention", "prose", "translation",
    "code",
]  # fmt: skip
_Row = TypeVar("_Row")

_MOST_BODY_CHARACTERS = 1200


class Pair(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    project: str
    origin: Origin = msgspec.field(name="source")
    summary: str
    description: str
    # What the encoder sees of the code, or of the passage in a `prose` or `translation` pair.
    target: str
    # A method as RCT reads it. These are empty for types and passages.
    name: str = ""
    body: str = ""
    calls: str = ""

    @property
    def query(self) -> str:
        return prose_text(f"{self.summary} {self.description}")


def code_pair(
    project: str, origin: Origin, prose: tuple[str, str], code: Declaration, lines: list[str]
) -> Pair:
    """A pair of a summary and a description with a declaration among the lines of its file."""
    if code.kind != "method":
        return Pair(project, origin, *prose, code_text(code))
    return Pair(
        project, origin, *prose, code_text(code), code.name, body_of(code, lines), code.calls
    )


def body_of(declaration: Declaration, lines: list[str]) -> str:
    """The start of a declaration's source, without the comment above it."""
    own = lines[declaration.start.line - 1 : declaration.last_line]
    return " ".join(" ".join(own[:60]).split())[:_MOST_BODY_CHARACTERS]


def word_count(text: str) -> int:
    return len(split_words(text))


def read_split(folder: Path) -> tuple[list[Pair], list[Pair]]:
    """The pairs to train on, and those to validate on."""
    training = list(read_rows(folder / TRAINING_FILE, Pair))
    if not training:
        raise InputError(f"{folder / TRAINING_FILE} holds no pairs")
    return training, list(read_rows(folder / VALIDATION_FILE, Pair))


def write_rows(path: Path, rows: Iterable[object]) -> None:
    with path.open("wb") as stream:
        stream.writelines(msgspec.json.encode(row) + b"\n" for row in rows)


def read_rows(path: Path, row_type: type[_Row]) -> Iterator[_Row]:
    """The rows of a JSON Lines file, which may be compressed with gzip."""
    decoder = msgspec.json.Decoder(row_type)
    number = 0
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
            for line in stream:
                number += 1
                if line.strip():
                    yield decoder.decode(line)
    except (ValueError, EOFError) as error:
        raise InputError(f"{path}:{number}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
