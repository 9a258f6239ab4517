"""Text as the rest of reqlens expects it: decoded, with LF line ends."""

import logging
from contextlib import suppress

from bs4.dammit import EncodingDetector, UnicodeDammit
from msgspec import Struct

# That is, none. Bytes do not tell one legacy encoding from another, so the user must name it.
DEFAULT_LEGACY_ENCODING = "utf-8"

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


def decode(data: bytes, legacy_encoding: str = DEFAULT_LEGACY_ENCODING) -> str:
    """Read any bytes: by their byte-order mark, as UTF-8, in the legacy encoding, or as Western.

    For code, where a stray byte in a comment must not hide the file.
    """
    # Latin-1 takes every byte, so the library never asks a detector that happens to be installed.
    encodings = ["utf-8", legacy_encoding, "windows-1252", "latin-1"]
    return unify_line_ends(UnicodeDammit(data, user_encodings=encodings).unicode_markup or "")


def first_undecodable_line(data: bytes, legacy_encoding: str) -> int | None:
    """Where `decode` has to guess at the letters, or None if it does not."""
    body, marked = EncodingDetector.strip_byte_order_mark(data)
    with suppress(UnicodeDecodeError):
        body.decode(marked or "utf-8")
        return None
    try:
        body.decode(marked or legacy_encoding)
    except UnicodeDecodeError as error:
        return decode(data[: len(data) - len(body) + error.start], legacy_encoding).count("\n") + 1
    return None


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
