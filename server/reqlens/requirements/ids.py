"""Recognises requirement ids in running text."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import regex

_TOKEN = r"\p{L}[\p{L}\p{M}\d]*+(?:[-_.][\p{L}\p{M}\d]++)*+"
_ENDS_IN_NUMBER = regex.compile(r"(.*?\D)\d+(?:[-.]\d+)*(?:\.?[a-z])?")
_NAMES_OF_OTHER_THINGS = regex.compile(
    r"(?i)UTF-?(?:8|16|32)|SHA-?\d|MD5|CRC-?(?:16|32)|BASE-?64|IPV[46]|OAUTH-?2|X\.509|TLS-?1\.\d"
    r"|(?:SHA|AES|RSA|ISO|IEC|IEEE|RFC|JSR|JEP|CVE)-?[1-9]\d\d[-.\d]*"
    r"|(?:JAVA|JDK|STEP|PHASE)-?[1-9]\d?|V\d[.\d]*"
)
_REQUIREMENT_PREFIX = regex.compile(r"(?<![A-Z])(?:REQ|RQ|R|N?FR|SRS?|SWR|SYS|UC|US)(?![A-Z])")


class Labelled(NamedTuple):
    """Text that carries an id."""

    id: str
    rest: str
    # Whether punctuation, or the end of the text, sets the id apart.
    is_set_apart: bool


class IdFinder:
    """Finds ids by the user's pattern or, without one, by their usual shapes."""

    def __init__(self, pattern: str) -> None:
        self._is_custom = bool(pattern)
        # Flags are allowed only at the very start.
        flags, token = regex.fullmatch(r"(?s)((?:\(\?[a-z]+\))?)(.*)", pattern or _TOKEN).groups()  # type: ignore[union-attr]
        self._whole = regex.compile(pattern or _TOKEN)
        self._leading = regex.compile(
            rf"{flags}(?:\[[ xX]\] +)?(?:\d+(?:\.\d+)*\.?\s+)??[\[(]?(?P<id>{token})(?![\w-])"
            r"(?P<gap>[\])]?(?:\s*[:：.|–—]|\s+-(?=\s)|\t)?)\s*"
        )
        self._trailing = regex.compile(rf"{flags}[\[(](?P<id>{token})[\])]$")

    def is_id(self, name: str) -> bool:
        return bool(self._whole.fullmatch(name)) and (self._is_custom or bool(_prefix(name)))

    def is_certain(self, name: str) -> bool:
        """`REQ-1` can hardly be anything else. `S3` or `Java-17` can."""
        prefix = _prefix(name)
        has_usual_shape = prefix[-1:] in ("-", "_") and prefix == prefix.upper()
        return self.is_id(name) and (self._is_custom or has_usual_shape)

    def leading(self, text: str) -> Labelled | None:
        match = self._leading.match(text)
        if not match or not self.is_id(match["id"]):
            return None
        rest = text[match.end() :]
        return Labelled(match["id"], rest, bool(match["gap"]) or not rest)

    def in_heading(self, text: str) -> Labelled | None:
        if labelled := self.leading(text):
            return labelled
        match = self._trailing.search(text) if text.endswith((")", "]")) else None
        if match and self.is_certain(match["id"]):
            return Labelled(match["id"], text[: match.start()].strip(), True)
        return None

    def believable(self, in_headings: Iterable[Labelled], others: Iterable[Labelled]) -> set[str]:
        """A doubtful id needs others like it, or a colon and a telling place or prefix."""
        headings = set(in_headings)
        labels = headings.union(others)
        series = Counter(map(_prefix, {label.id for label in labels}))
        ids = set()
        for label in labels:
            prefix = _prefix(label.id)
            is_telling = label in headings or _REQUIREMENT_PREFIX.search(prefix.upper())
            if (
                series[prefix] > 1
                or self.is_certain(label.id)
                or (label.is_set_apart and is_telling)
            ):
                ids.add(label.id)
        return ids

    def suggest_requirements(self, ids: Iterable[str]) -> bool:
        """Whether a document with these ids is a specification, not a note on a ticket."""
        certain = [(_prefix(name), name) for name in ids if self.is_certain(name)]
        # A document numbers its own items from the start. Tickets have long numbers.
        series = Counter(prefix for prefix, name in certain if len(name) - len(prefix) <= 3)
        return any(
            self._is_custom or series[prefix] >= 3 or _REQUIREMENT_PREFIX.search(prefix)
            for prefix, _ in certain
        )


def slug(title: str) -> str:
    """An id for something that has only a title. Its number is left out, since numbers shift."""
    unnumbered = regex.sub(r"^\d+(?:\.\d+)*[.)]?\s+", "", title)
    return "-".join(regex.findall(r"[\p{L}\p{M}\p{N}]+", unnumbered.lower()))


def _prefix(name: str) -> str:
    """What stands before an id's number, or "" if this is no id."""
    match = _ENDS_IN_NUMBER.fullmatch(name) if len(name) <= 80 else None
    return match[1] if match and not _NAMES_OF_OTHER_THINGS.fullmatch(name) else ""
