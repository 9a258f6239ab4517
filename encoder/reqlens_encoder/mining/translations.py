"""Pairs from a project's resource bundles: each message in another language, and in English."""

import re
from collections.abc import Callable, Iterator

import javaproperties

from reqlens.embedding.text import prose_text
from reqlens_encoder.mining.cleaning import Cleaner
from reqlens_encoder.pairs import Pair

_TRANSLATED = re.compile(r"(.*)_(?!en)[a-z]{2}(?:_[A-Z]{2})?\.properties")
_MARKUP = re.compile(r"<[^<>]*>|\{[^{}]*\}|&\w+;")


def translation_pairs(
    project: str, path: str, text_at: Callable[[str], str], cleaner: Cleaner
) -> Iterator[Pair]:
    """`text_at` gives a file's text, or "" if there is no such file."""
    if not (named := _TRANSLATED.fullmatch(path)):
        return
    english = _messages(text_at(f"{named[1]}.properties") or text_at(f"{named[1]}_en.properties"))
    for key, message in _messages(text_at(path)).items():
        # Some bundles have the English as their keys.
        original = english.get(key, key if " " in key else "")
        target = prose_text(" ".join(cleaner.split(_MARKUP.sub(" ", original))))
        pair = Pair(project, "translation", *cleaner.split(_MARKUP.sub(" ", message)), target)
        if target and pair.query != target:
            yield pair


def _messages(text: str) -> dict[str, str]:
    try:
        # An escape can be half of a surrogate pair, which no file can hold.
        messages = javaproperties.loads(text).items()
        return {key: value.encode(errors="ignore").decode() for key, value in messages}
    except ValueError:
        return {}
