"""Text as the rest of reqlens expects it: decoded, with LF line ends."""

import logging
import re
from contextlib import suppress

from bs4.dammit import EncodingDetector, UnicodeDammit
from msgspec import Struct

# What other scripts look like when read as Windows-1252: a code that it lacks, four odd
# characters in a row, or a sign inside a word, as in "has³o" for the Polish "hasło".
_NOT_WESTERN = re.compile(
    rb"[\x81\x8d\x8f\x90\x9d]|[\xa1-\xff]{4}|[a-z][\xa1\xa3\xa5\xb1\xb3\xb6\xb9\xbe\xbf][a-z]"
)

# Its warning names no file, and comes for every empty one.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class Position(Struct, frozen=True, array_like=True, gc=False):
    """A place in a file. Lines count from 1, and columns from 0 in code points."""

    line: int
    column: int
    # The characters beyond ASCII earlier in the line. They turn the column into UTF-8 or UTF-16
    # units without the file at hand.
    wide: str = ""

    @classmethod
    def after(cls, line: int, prefix: str) -> "Position":
        """The position that follows `prefix`, the start of that line."""
        wide = "" if prefix.isascii() else "".join(c for c in prefix if not c.isascii())
        return cls(line, len(prefix), wide)


def decode(data: bytes, legacy_encoding: str = "") -> str:
    """Read any bytes: by their byte-order mark, as UTF-8, in the legacy encoding, or as Western."""
    # Latin-1 takes every byte, so the library never asks a detector that happens to be installed.
    encodings = ["utf-8", legacy_encoding or "windows-1252", "windows-1252", "latin-1"]
    return unify_line_ends(UnicodeDammit(data, user_encodings=encodings).unicode_markup or "")


def first_misread_line(data: bytes, legacy_encoding: str) -> int | None:
    """Where `decode` gives wrong letters. That is borne in code, and not in requirements."""
    body, marked = EncodingDetector.strip_byte_order_mark(data)
    with suppress(UnicodeDecodeError):
        body.decode(marked or "utf-8")
        return None
    try:
        body.decode(marked or legacy_encoding or "latin-1")
        found = None if legacy_encoding else _NOT_WESTERN.search(body)
        before = data[: found.start()] if found else None
    except UnicodeDecodeError as error:
        before = data[: len(data) - len(body) + error.start]
    return None if before is None else decode(before, legacy_encoding).count("\n") + 1


def unify_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def shorten(text: str, width: int) -> str:
    """Flatten text to one line of at most `width` characters."""
    flat = " ".join(text.split())
    return flat if len(flat) <= width else flat[: width - 1].rstrip() + "…"


def count(number: int, noun: str) -> str:
    """A number with its noun, such as "1 method" or "2,000 methods"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def spreadsheet_text(text: str) -> str:
    """A CSV cell that a spreadsheet shows as text, and never runs as a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
