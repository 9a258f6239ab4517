"""The fields that RCT reads of a function and of a requirement."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from reqlens.base.words import split_words
from reqlens_encoder.rct.settings import RctSettings
from reqlens_encoder.stop_words import content_words

Fields = dict[str, list[str]]
# A summary and a description.
Prose = tuple[str, str]
# A name, a body and calls.
Function = tuple[str, str, str]

# 0 is padding.
_UNKNOWN, _FIRST_WORD = 1, 2
_RAW_TOKEN = re.compile(r"\w+")


def code_fields(settings: RctSettings, name: str, body: str, calls: str) -> Fields:
    split = split_words if settings.preprocessing else _RAW_TOKEN.findall
    content = content_words if settings.preprocessing else _RAW_TOKEN.findall
    fields = {
        "name": split(name),
        "body": split(body),
        "tokens": list(dict.fromkeys(content(body))),
    }
    if settings.api_sequence:
        fields["api"] = _RAW_TOKEN.findall(calls)
    return {field: words[: settings.code_tokens] for field, words in fields.items()}


def requirement_fields(settings: RctSettings, summary: str, description: str) -> Fields:
    content = content_words if settings.preprocessing else _RAW_TOKEN.findall
    # Many pairs have no description. An empty field would add the same vector to all of them.
    fields = {"summary": summary or description, "description": description or summary}
    return {field: content(text)[: settings.query_tokens] for field, text in fields.items()}


def commonest_words(items: Iterable[Fields], size: int) -> list[str]:
    counts = Counter(word for fields in items for words in fields.values() for word in words)
    return [word for word, _ in counts.most_common(size)]


class Numbering:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._numbers = {word: number for number, word in enumerate(vocabulary, _FIRST_WORD)}
        self.size = len(vocabulary) + _FIRST_WORD

    def ids(self, fields: Fields) -> dict[str, list[int]]:
        """No field is left empty, since nothing can be pooled from none."""
        return {
            field: [self._numbers.get(word, _UNKNOWN) for word in words] or [_UNKNOWN]
            for field, words in fields.items()
        }
