"""Splits identifiers and prose, in any script, into lower-case words."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

import regex

_WORD = regex.compile(
    r"""
      \p{Lu}{2,}s(?!\p{Ll})                 # The plural of an acronym: URLs.
    | (?:\p{Lu}\p{M}*)+(?!\p{Ll})           # An acronym: XML in XMLParser.
    | \p{Lu}?\p{Ll}[\p{Ll}\p{M}]*
    | [\p{Lo}\p{Lm}\p{Lt}][\p{Lo}\p{Lm}\p{M}]*  # Scripts without letter case.
    | \d+
    """,
    regex.VERBOSE,
)
# The same for ASCII, in a third of the time.
_ASCII_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[0-9]+")
_ID_PART = re.compile(r"[^\W\d_]+|\d+")


def split_words(text: str) -> list[str]:
    """`parseHTTPHeader(max_size)` gives parse, http, header, max, size."""
    return list(chain.from_iterable(map(_split_chunk, text.split())))


# Code repeats its identifiers, so most chunks have been seen before.
@lru_cache(maxsize=1 << 15)
def _split_chunk(chunk: str) -> tuple[str, ...]:
    if chunk.isascii():
        return tuple(map(str.lower, _ASCII_WORD.findall(chunk)))
    return tuple(map(str.lower, _WORD.findall(unicodedata.normalize("NFKC", chunk))))


def id_key(name: str) -> str:
    """The same for `FR-07`, `fr_7` and `FR 7`."""
    return ".".join(part.lstrip("0") or "0" for part in _ID_PART.findall(name.casefold()))
