"""Tells the sentences that demand something from those that only describe."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from zlib import crc32

from msgspec.structs import replace

from reqlens.requirements import vocabulary
from reqlens.requirements.ids import words_of
from reqlens.requirements.model import Requirement
from reqlens.requirements.patterns import lazy

_DUTY = lazy(vocabulary.DUTY, re.IGNORECASE)
_SHALL = lazy(r"\bshall\b", re.IGNORECASE)
_WISH = lazy(vocabulary.WISH, re.IGNORECASE)
# As RFC 2119 has them.
_KEY_WORD = lazy(r"\b(?:SHOULD|MAY|REQUIRED|RECOMMENDED)\b")
_STORY = lazy(rf"(?:^|(?<=[:：\n\"“)\]–—-]))\W{{0,4}}(?:{vocabulary.STORY_SENTENCE})", re.I)
# Advice to the reader, a question, and talk about the document or its key words.
_NO_DEMAND = lazy(
    r"\b(?:you|reader|requirement)s? (?:\w+ )?(?:must|shall|should|will)\b"
    r"|^(?:This|The following) (?:document|section|chapter|table|list|diagram)\b"
    r"|^(?:Este documento|Questo documento|Ce document|Dieses Dokument|Этот документ|本文档|本書)"
    r"|^(?:Dieser \w*bschnitt|Die folgenden? (?:Tabelle|Bilder)|Est[ae] (?:seção|sección))"
    r"|[\"“'](?:must|shall)(?: not)?[\"”']|\bmust\W+(?:have\W+)?should\b|\?\s*$",
    re.IGNORECASE,
)
_END = lazy(r"(?<=[.!?])[\"”)]?\s+(?=[\"“]?[^\Wa-zà-ÿа-я])|(?<=[。！？])\s*|\n(?=[^\Wa-z])")
_ABBREVIATION = lazy(r"(?:\b(?:e\.g|i\.e|cf|vs|z\. ?B|bzw|No|Nr|Fig|ex)|^\s*[\d.]+)\.$")
_UNSPACED = lazy(r"[\u3040-\u9fff]")
_ID_WORDS = 8
_ID_LENGTH = 60


def word_count(text: str) -> int:
    """In a script without spaces, two characters are about a word."""
    return len(text.split()) + len(_UNSPACED.findall(text)) // 2


def is_story(text: str) -> bool:
    return _STORY.search(text, 0, 400) is not None


def count_stories(text: str) -> int:
    return len(_STORY.findall(text)) if is_story(text) and not ends_in_verb(text) else 0


# Many rules ask about the same few texts in a row.
@lru_cache(maxsize=256)
def is_statement(text: str) -> bool:
    """Whether it says "shall" or "must", in any language, or tells a user story."""
    return bool(_DUTY.search(text) and not _NO_DEMAND.search(text)) or is_story(text)


def is_binding(text: str) -> bool:
    """Manuals and designs say "must" too, but not "shall", and they tell no user stories."""
    return is_story(text) or bool(_SHALL.search(text) and is_statement(text))


def is_wish(text: str) -> bool:
    """Whether it says "should", "will" or "can"."""
    return _WISH.search(text) is not None and not _NO_DEMAND.search(text)


def is_demand(text: str) -> bool:
    """Whether it is a statement, or has another key word such as "SHOULD"."""
    return is_statement(text) or bool(_KEY_WORD.search(text) and not _NO_DEMAND.search(text))


def ends_in_verb(text: str) -> bool:
    """Whether each item under it completes it, as with "The system shall:"."""
    last = sentences_of(text)[-1] if text[-1:] not in "!?。" else ""
    verb = _STORY.search(last) or _DUTY.search(last) or _WISH.search(last)
    if verb is None or last[: verb.start()].endswith(("that ", "which ")) or "following" in last:
        return False
    rest = last[verb.end() :]
    return not rest or (len(rest.split()) <= 3 and rest.endswith((":", "...", "…")))


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = line_start = 0
    for end in _END.finditer(text):
        if text[end.start() - 1] in ".!?。！？":
            is_end = not _ABBREVIATION.search(text[max(start, end.start() - 12) : end.start()])
        else:
            # Without a full stop, a line ends a sentence if both it and the next are statements.
            line_start = text.rfind("\n", line_start, end.start()) + 1 or line_start
            following = text[end.end() : end.end() + 400].partition("\n")[0]
            is_end = (
                not following[:3].isupper()
                and is_statement(text[max(start, line_start) : end.start()])
                and is_statement(following)
            )
            line_start = end.end()
        if is_end and end.end() < len(text):
            yield start, end.end()
            start = end.end()
    yield start, len(text)


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def id_from_words(text: str) -> str:
    """An id for a statement without one: the first words of what it asks for."""
    opening = _STORY.search(text, 0, 400) or _DUTY.search(text)
    asked = words_of(text[opening.end() :].partition("\n- ")[0]) if opening else []
    # In some languages the verb comes last.
    words = asked if opening and asked and opening[0][-1] < "\u3000" else words_of(text)
    return "-".join(words[:_ID_WORDS])[:_ID_LENGTH].strip("-")


def with_distinct_ids(found: Sequence[Requirement]) -> list[Requirement | None]:
    """Statements that start alike get a checksum, which unlike a count survives reordering.

    One that repeats another word for word becomes None.
    """
    wordings = [" ".join(words_of(f"{each.title} {each.text}")) for each in found]
    keys = list(zip((each.id for each in found), wordings, strict=True))
    uses = Counter(name for name, _ in set(keys))
    first = {key: index for index, key in reversed(list(enumerate(keys)))}
    distinct: list[Requirement | None] = []
    for index, (each, key) in enumerate(zip(found, keys, strict=True)):
        name = f"{each.id}-{crc32(key[1].encode()):08x}" if uses[each.id] > 1 else each.id
        distinct.append(replace(each, id=name) if first[key] == index else None)
    return distinct
