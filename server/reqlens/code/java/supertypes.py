"""Which types a file may extend, from its text alone. This takes a hundredth of a parse."""

import re

from reqlens.code.java.tokens import COMMENT

_CLAUSE = rb"\s(?:[\w\s.,<>?&$@\[\]\x80-\xff]++|%b)*+\{" % COMMENT
# A search that begins with one fixed word is many times faster than one for any of three.
_EXTENDS = re.compile(b"extends" + _CLAUSE)
_IMPLEMENTS = re.compile(b"implements" + _CLAUSE)
_ANONYMOUS = re.compile(rb"new\s++([\w.$\x80-\xff]++)(?=[^;{}(]*+\([^;{}]*+\{)")
_ASIDE = re.compile(rb"<[^<>{]*>|%b" % COMMENT)
_NAME = re.compile(rb"[\w$\x80-\xff]++(?!\.)")
_KEYWORDS = frozenset({b"extends", b"implements", b"permits"})


def possible_supertypes(source: bytes) -> tuple[str, ...]:
    """Simple names. Comments and bounds of type variables can add some that are none."""
    found = _EXTENDS.findall(source) + _IMPLEMENTS.findall(source) + _ANONYMOUS.findall(source)
    text, removed = b" ".join(found), len(found)
    while removed:
        text, removed = _ASIDE.subn(b" ", text)
    names = set(_NAME.findall(text)) - _KEYWORDS
    return tuple(sorted(each.decode(errors="replace") for each in names))
