"""Puts prose in another language into the words of the code, one word at a time.

`reqlens-encoder glossary` writes the file: sorted lines of a word, a tab, and its English words.
"""

import gzip
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import regex

from reqlens.base.words import split_words
from reqlens.ranking.terms import UNSPACED, matchable_words, stems
from reqlens.ranking.vocabulary import Vocabulary

SHIPPED_GLOSSARY = Path(__file__).with_name("glossary.tsv.gz")

# English prose has a few words that other languages have too, such as names.
_LEAST_FOREIGN_SHARE = 0.25
# A shorter part of a word is an ending, or there by chance.
_SHORTEST_STEM = 4
_LONGEST_ENDING = 3
_LONGEST_WORD, _LONGEST_UNSPACED = 32, 12
_ACCENT = regex.compile(r"(?<=\p{Latin})\p{M}+")


def in_words_of_code(text: str, vocabulary: Vocabulary) -> str:
    """English stays as it is. So does a word that the code has too, as in its comments."""
    words = split_words(text)
    foreign = sum(bool(UNSPACED.match(word) or _entry(plain(word))) for word in words)
    if foreign < max(_LEAST_FOREIGN_SHARE * len(words), 1):
        return text
    return " ".join(each for word in words for each in _renderings(word, vocabulary))


def plain(word: str) -> str:
    """Without accents, which endings move and people leave out."""
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word)))


def _renderings(word: str, vocabulary: Vocabulary) -> Iterator[str]:
    is_known = any(term in vocabulary.column_of for term in stems(matchable_words(word)))
    if is_known and not UNSPACED.match(word):
        parts = [senses] if (senses := _entry(plain(word))) else []
    else:
        parts = _parts(plain(word))
    if is_known or not parts:
        yield word
    for senses in parts:
        # The code tells which senses are meant.
        terms = zip(senses, stems(senses), strict=True)
        meant = [sense for sense, term in terms if term in vocabulary.column_of] or senses[:1]
        yield from meant[: 1 if is_known else 2]


def _parts(word: str) -> list[list[str]]:
    """The senses of each word in a run without spaces, or of each part of a compound."""
    if UNSPACED.match(word):
        return list(_words_of_run(word))
    if senses := _inflected(word):
        return [senses]
    # The longest last part first, since that says what the whole is.
    for split in range(_SHORTEST_STEM, min(len(word), _LONGEST_WORD) - _SHORTEST_STEM + 1):
        if (last := _inflected(word[split:])) and (first := _parts(word[:split])):
            return [*first, last]
    return []


def _words_of_run(run: str) -> Iterator[list[str]]:
    """The longest that is listed, each time."""
    start = 0
    while start < len(run):
        ends = range(min(start + _LONGEST_UNSPACED, len(run)), start + 1, -1)
        end = next((end for end in ends if _entry(run[start:end])), start + 1)
        if senses := _entry(run[start:end]):
            yield senses
        start = end


@lru_cache(maxsize=1 << 12)
def _inflected(word: str) -> list[str]:
    """The senses of the word, or of one that differs only in its ending."""
    if senses := _entry(word):
        return senses
    for length in range(len(word), max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM) - 1, -1):
        listed, senses = _first_from(word[:length])
        ending = _LONGEST_ENDING if length > _SHORTEST_STEM else 0
        if listed.startswith(word[:length]) and len(listed) <= length + ending:
            return senses
    return []


def _entry(word: str) -> list[str]:
    listed, senses = _first_from(word)
    return senses if listed == word else []


@lru_cache(maxsize=1 << 12)
def _first_from(start: str) -> tuple[str, list[str]]:
    text = _text()

    def line_at(offset: int) -> bytes:
        return text[text.rfind(b"\n", 0, offset) + 1 : text.find(b"\n", offset)]

    offset = bisect_left(range(len(text) - 1), start.encode(errors="replace"), key=line_at)
    word, *senses = line_at(offset).decode().split()
    return word, senses


@cache
def _text() -> bytes:
    """Searched as it is. Even a list of its lines would take five times the memory."""
    return gzip.decompress(SHIPPED_GLOSSARY.read_bytes())
