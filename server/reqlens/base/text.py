"""Text as the rest of reqlens expects it: decoded, with LF line ends."""

from codecs import BOM_UTF8
from contextlib import suppress

from msgspec import Struct

from reqlens.base.problems import InputError

_UNICODE = (
    "ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
)  # fmt: skip
_WESTERN = "cp1252"
# What Windows saves text in. Each rarer encoding would be one more way to misread these.
_DETECTED = (
    _WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "cp949", "gb18030", "big5hkscs",
)  # fmt: skip
# Another encoding must be this many times as convincing. Ledgers hold fingerprints of Western
# files, which a close call over one accented name must not change.
_WESTERN_ADVANTAGE = 2.5
# Below this, a guess rests on a word or two: a lone "è" looks just like the Russian "и".
_LEAST_CONFIDENCE = 0.1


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


def decode(data: bytes, encoding: str = "") -> str:
    """Read bytes as Unicode, else in `encoding`, else in the encoding that is detected.

    Binary data raises `InputError`, with a message that reads after a file's name.
    """
    try:
        return decode_strictly(data, encoding)
    except UnicodeDecodeError:
        # A stray byte in a comment must not cost a file of code its links.
        return unify_line_ends(data.removeprefix(BOM_UTF8).decode(_WESTERN, errors="replace"))


def decode_strictly(data: bytes, encoding: str = "") -> str:
    """The same, but it raises `UnicodeDecodeError` if the encoding is unclear or does not fit."""
    # NUL is valid UTF-8, but more often a sign of UTF-16 or of binary data.
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return unify_line_ends(data.decode().removeprefix("\ufeff"))
    return unify_line_ends(data.decode(_encoding_of(data, encoding)))


def _encoding_of(data: bytes, named: str) -> str:
    if data.startswith(BOM_UTF8):
        return "utf-8-sig"
    # Most runs meet only UTF-8, and should not pay for this import.
    import chardet

    may_be_binary = b"\0" in data
    if not may_be_binary:
        # In source code, the English of all other lines would drown a few foreign comments.
        data = b"".join(line + b"\n" for line in data.splitlines() if not line.isascii())
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data),
        compat_names=False,
        include_encodings=_UNICODE + _DETECTED,
    )
    confidence = {guess["encoding"]: guess["confidence"] for guess in guesses}
    best = guesses[0]["encoding"]
    if best is None and may_be_binary:
        raise InputError("is binary; save it as UTF-8 text")
    if best in _UNICODE:
        return best
    if named:
        return named
    if best is None or confidence.get(_WESTERN, 0) * _WESTERN_ADVANTAGE >= confidence[best]:
        return _WESTERN
    # With too little to tell by, UTF-8 fails at the first byte that is in doubt.
    return best if confidence[best] >= _LEAST_CONFIDENCE else "utf-8"


def unify_line_ends(text: str) -> str:
    if "\r" not in text:
        return text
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
