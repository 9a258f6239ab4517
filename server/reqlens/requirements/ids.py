"""Recognises requirement ids in running text."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from reqlens.requirements import vocabulary
from reqlens.requirements.limits import MAX_PATTERN_SECONDS, UnreadableError
from reqlens.requirements.patterns import lazy
from reqlens.requirements.vocabulary import fold

# Editors put these in place of a hyphen. A dash counts only between a prefix and its number.
_HYPHENS = str.maketrans("\u2010\u2011\u2012\u2013\u2212", "-----")
_TOKEN = (
    r"(?:(?:\p{Lu}{1,5}(?:-\p{Lu}{1,5})?|Req)(?: ?[-–#] ?|\.? )\d{1,4}(?:\.\d+)*+[a-z]?(?!\w)"
    r"|\p{L}[\p{L}\p{M}\d]*+"
    # In "Req.2.Create it", the sentence starts right after the dot.
    r"(?:(?!(?<=\d)\.\p{Lu}\p{Ll}++(?:\s|$))[-_.\u2010-\u2012\u2212][\p{L}\p{M}\d]++)*+)"
)
# A tick box, symbols, a section's number and a tag, as in "[x] ✅ 3.1 [new] REQ-1".
_DECORATION = (
    r"(?:\[[ xX]\] +)?(?::\w+: *|[^\p{L}\p{N}\[(<【\"“'@/$]){0,8}+"
    r"(?:\d+(?:\.\d+)*[.)]?\s+)??(?:\[\p{L}+\] +)??"
)
# Ahead of an id, so that a word before it is not taken for one.
_NUMBERED = r"(?=[^\s\d]*+\d|\W?(?:[\p{Lu}-]{1,12}|Req)\W{1,3}\d|\W?(?:REQ|N?FR)[-_])"
# The id may share its brackets with a priority or the like.
_BRACKET = r"(?:(?:, (?:\d|\p{Ll}+))+\]|[\])>】])?"
_GAP = rf"(?P<gap>(?:~~)?{_BRACKET}(?:\s*[:：.|–—→]|\s+-(?=\s)|-(?=\s)|\t)?)\s*"
_ASIDE = lazy(r"([\[(（][^\[\]()\n]{1,80}[\])）])\s*([:：–—-]\s*)?")
_ENDS_IN_NUMBER = regex.compile(r"(.*?\D)\d+(?:[-.]\d+)*(?:[-.]?[a-z]|(?<=[-_]\d+|\d\d)[A-Z])?")
_WORDED = lazy(r"((?:REQ|N?FR)[-_])(?!X+$|N+$|ID$)[A-Z][-_A-Z\d]+")
_NAMES_OF_OTHER_THINGS = lazy(
    r"(?i)UTF[- ]?(?:8|16|32)|SHA[- ]?\d|MD5|CRC-?(?:16|32)|BASE-?64|IPV[46]|OAUTH-?2|X\.509"
    r"|(?:SHA|AES|RSA|DO|DIN|NIST|FIPS|ISO|IEC|IEEE|RFC|JSR|JEP|CVE|CWE|HTTP|ISO-IEC)"
    r"[- ]?[1-9]\d\d[-.\d]*[A-C]?"
    r"|(?:JAVA|JDK|STEP|PHASE|PART|HTML|WCAG|TLS|HTTP|UML|PAGE)[- ]?[1-9]\d?(?:\.\d)?|V\d[.\d]*"
    r"|([A-Z]+)\d+-\1\d+"
)
_REQUIREMENT_PREFIX = lazy(
    r"(?<![A-Z])(?:REQ|RQ|R|N?FR|RN?F|SRS?|SWR|SYS|UC|US|HU|CU|BR|RN|DSN|[HL]LR)(?![A-Z])"
)
# Decisions, hazards, tests and chores.
_OTHER_PREFIX = lazy(
    r"(?:ADR|DEC|HAZ|RISK|RSK|TC|TEST|UAT|OQ|TBD|TASK|BUG|CHK|ASM|FIG|REF)(?![A-Z])"
)
# The name of a kind of requirement, with the prefix that such a one is cited by.
_KINDS = (
    ("US", rf"{vocabulary.STORY}|story|historia"),
    ("UC", vocabulary.USE_CASE),
    ("NFR", rf"non[- ]?functional {vocabulary.REQUIREMENT}"),
    ("FR", rf"functional {vocabulary.REQUIREMENT}"),
    ("RNF", rf"{vocabulary.REQUIREMENT} (?:nao|no|non)[- ]fun[cz]ional"),
    ("RF", rf"{vocabulary.REQUIREMENT} fun[cz]ionale?"),
    ("", rf"(?:\w+ )?{vocabulary.REQUIREMENT}"),
)
_KIND = lazy("|".join(f"({name})" for _, name in _KINDS))
_ID_NAME = lazy(rf"(?:.* )?{vocabulary.ID_NAME}")
_WORDS = r"(?P<words>\p{L}[\p{L}\p{M}'’-]{0,30}+(?: \p{L}[\p{L}\p{M}'’-]{0,30}+){0,3}?)"
_SPELT_OUT = (
    rf"{_DECORATION}{_WORDS} ?(?:ID ?:?|#|No\.|Nr\.|[nN][º°])? ?"
    r"(?P<number>\d{1,4}(?:\.\d+)*+)(?!\w)" + _GAP
)
_SEPARATOR = lazy(" ?[-#] ?")
_DIGIT = lazy(r"\d")
_REACH = 100
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_SECTION_NUMBER = lazy(r"^\d+(?:\.\d+)*[.)]?\s+")


class Label(NamedTuple):
    """Text that carries an id."""

    id: str
    rest: str
    # Whether punctuation, or the end of the text, sets the id apart.
    is_set_apart: bool = True
    # The words before the number, where they are spelt out, as in "Use case 3".
    noun: str = ""


class IdFinder:
    """Finds ids by the user's pattern or, without one, by their usual shapes."""

    def __init__(self, pattern: str) -> None:
        self.is_custom = bool(pattern)
        self._timeout = MAX_PATTERN_SECONDS if pattern else None
        # Flags are allowed only at the very start.
        flags, token = regex.fullmatch(r"(?s)((?:\(\?[a-z]+\))?)(.*)", pattern or _TOKEN).groups()  # type: ignore[union-attr]
        name = rf"[\[(<【]?(?P<id>{token})(?![\w-]*\w)"
        numbered = "" if pattern else _NUMBERED
        self._whole = regex.compile(pattern or _TOKEN)
        self._leading = regex.compile(rf"{flags}{_DECORATION}{numbered}{name}{_GAP}")
        self._after_words = (
            rf"{flags}{_DECORATION}{_WORDS}(?P<count> \d+)?"
            rf"(?: ?[:：,#–—-] ?| )\s*{numbered}{name}{_GAP}"
        )
        self._bracketed = regex.compile(rf"{flags}[\[(（](?P<id>{token})[\])）]")

    def is_id(self, name: str) -> bool:
        if self.is_custom:
            return self._match(self._whole, name, is_whole=True) is not None
        return bool(series_of(name)) and self._whole.fullmatch(name) is not None

    def is_certain(self, name: str) -> bool:
        """`REQ-1` can hardly be anything else. `S3` or `Java-17` can."""
        prefix = series_of(name)
        has_usual_shape = prefix[-1:] in ("-", "_") and prefix == prefix.upper()
        return (self.is_custom or has_usual_shape) and self.is_id(name)

    def leading(self, text: str, is_heading: bool = False) -> Label | None:
        """The id that a text starts with, perhaps after symbols or words such as "Use case"."""
        # Most paragraphs have no digit near their start, and so no id.
        if not (
            self.is_custom or _DIGIT.search(text, 0, _REACH) or _WORDED.search(text, 0, _REACH)
        ):
            return None
        if (match := self._match(self._leading, text)) and (label := self._label(match)):
            # "[P0] REQ-1" has its priority first.
            is_tag = "]" in match["gap"] and not self.is_certain(label.id)
            inner = self._match(self._leading, label.rest) if is_tag else None
            return (inner and self.is_certain(inner["id"]) and self._label(inner)) or label
        if not self.is_custom and not _DIGIT.search(text, 0, 50):
            return None
        if (match := self._match(_compiled(self._after_words), text)) and (
            label := self._label(match)
        ):
            words = fold(match["words"])
            is_telling = is_heading and label.rest and match["gap"] and self.is_certain(label.id)
            # In "Requirement 2: S3 storage", the second is part of the title.
            is_sure = not match["count"] or self.is_certain(label.id) or says_requirement(label.id)
            if is_telling or (is_sure and (_KIND.fullmatch(words) or _ID_NAME.fullmatch(words))):
                return label
        return None if self.is_custom else _spelt_out(text, is_heading)

    def in_heading(self, text: str) -> Label | None:
        label = self.leading(text, is_heading=True)
        if (label is None or label.noun) and text.endswith((")", "]", "）")):
            for name, start, end in self.bracketed(text):
                if end == len(text) and (self.is_certain(name) or says_requirement(name)):
                    return Label(name, text[:start].strip())
        return label

    def bracketed(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Each id that stands alone in brackets, with where they start and end."""
        try:
            for match in self._bracketed.finditer(text, timeout=self._timeout):
                if self.is_id(name := self._spelling(match)):
                    yield name, match.start(), match.end()
        except TimeoutError:
            raise _too_slow() from None

    def _label(self, match: regex.Match[str]) -> Label | None:
        name = self._spelling(match)
        if not (self.is_custom or series_of(name)):
            return None
        rest = match.string[match.end() :]
        # "FR-1 - FR-5" is a range.
        if match["gap"].endswith(("-", "–", "—")) and (prefix := series_of(name)):
            following = rest.removeprefix(prefix)
            if following != rest and following[:1].isdecimal():
                return None
        is_set_apart = bool(match["gap"].strip("~")) or not rest
        if not is_set_apart and (aside := _ASIDE.match(rest)):
            is_set_apart = bool(aside[2])
        if "~~" in match.string[: match.start("id")] and "~~" not in match["gap"]:
            rest = "~~" + rest
        return Label(name, rest, is_set_apart)

    def _spelling(self, match: regex.Match[str]) -> str:
        name: str = match["id"]
        if self.is_custom:
            return name
        return _SEPARATOR.sub("-", with_hyphens(name))

    def _match(
        self, pattern: regex.Pattern[str], text: str, is_whole: bool = False
    ) -> regex.Match[str] | None:
        try:
            return (pattern.fullmatch if is_whole else pattern.match)(text, timeout=self._timeout)
        except TimeoutError:
            raise _too_slow() from None


def with_hyphens(name: str) -> str:
    return name if name.isascii() else name.translate(_HYPHENS)


def other_spellings(name: str) -> tuple[str, ...]:
    """A marker cannot hold a space, so `FR 4` may be cited as `FR-4` or `FR4`."""
    if " " not in name or not series_of(name):
        return ()
    return name.replace(" ", "-"), name.replace(" ", "")


@lru_cache(maxsize=1 << 14)
def series_of(name: str) -> str:
    """What stands before an id's number, or "" if this is no id."""
    match = (
        (_ENDS_IN_NUMBER.fullmatch(name) or _WORDED.fullmatch(name)) if len(name) <= 80 else None
    )
    return match[1] if match and not _NAMES_OF_OTHER_THINGS.fullmatch(name) else ""


def is_first(name: str) -> bool:
    """Whether an id has the number 1."""
    return name.removeprefix(series_of(name)).lstrip("0") == "1"


def says_requirement(name: str) -> bool:
    """Whether an id's prefix is one that requirements commonly have."""
    return _REQUIREMENT_PREFIX.search(series_of(name).upper()) is not None


def says_other_item(name: str) -> bool:
    return _OTHER_PREFIX.match(name) is not None


def names_a_kind(noun: str) -> bool:
    """Whether these words mean "requirement", "user story" or "use case"."""
    return not noun.endswith("s") and _KIND.fullmatch(noun) is not None


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def adds_nothing(text: str, original: str) -> bool:
    """Whether a text only repeats words of another."""
    return set(words_of(text)) <= set(words_of(original))


def slug(title: str) -> str:
    """An id for something that has only a title. Its number is left out, since numbers shift."""
    return "-".join(words_of(_SECTION_NUMBER.sub("", title)))


def _spelt_out(text: str, is_heading: bool) -> Label | None:
    if not (match := _compiled(_SPELT_OUT).match(text)):
        return None
    noun = fold(match["words"])
    # "Functional Requirements 8" is a title and its page.
    if not noun.endswith("s") and (kind := _KIND.fullmatch(noun)):
        prefix = _KINDS[(kind.lastindex or 0) - 1][0]
    elif is_heading:
        prefix = slug(noun) + "-"
    else:
        return None
    rest = text[match.end() :]
    return Label(prefix + match["number"], rest, bool(match["gap"]) or not rest, noun)


@lru_cache(maxsize=8)
def _compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern)


def _too_slow() -> UnreadableError:
    return UnreadableError(
        f"`id-pattern` takes over {MAX_PATTERN_SECONDS} s on one line of it; simplify the pattern"
    )
