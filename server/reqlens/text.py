"""Text as the rest of reqlens expects it: decoded, with LF line ends."""

import logging

from bs4.dammit import UnicodeDammit
from msgspec import Struct

DEFAULT_LEGACY_ENCODING = "windows-1252"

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
    """Read Unicode in any form that a byte-order mark names, else UTF-8, else the legacy one."""
    text = UnicodeDammit(data, user_encodings=["utf-8", legacy_encoding]).unicode_markup
    return unify_line_ends(text or "")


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
