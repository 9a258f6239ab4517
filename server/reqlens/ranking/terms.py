"""Words to the terms that are matched: stems, less the words that carry no meaning."""

import threading
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

import regex
import Stemmer

from reqlens.base.words import split_words

_STOP_TEXT = """
    a about above after again against all also am an and another any are as at be because been
    before being below between both but by can cannot could did do does doing during each either
    etc for from further had has have having he her here him his how however ie eg if in into is
    it its itself just may me might more most must my neither no nor not of on once one only onto
    or other otherwise our over own same shall she should so some such than that the their them
    then there therefore these they this those through thus to too under until upon us very via
    was we were what when where whether which while who whom whose why will with within without
    would yet you your
    get set java javax org com lang util impl null true false void int param http https www
"""
_STOP_WORDS = frozenset(_STOP_TEXT.split())
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]")
_stemmers = threading.local()


def matchable_words(text: str) -> list[str]:
    return list(chain.from_iterable(map(_matchable_in_chunk, text.split())))


def stems(words: Iterable[str]) -> list[str]:
    # A stemmer keeps state, so threads cannot share one.
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english")
    return list(_stemmers.english.stemWords(words))


# Code repeats its identifiers, so most chunks have been seen before.
@lru_cache(maxsize=1 << 15)
def _matchable_in_chunk(chunk: str) -> tuple[str, ...]:
    words = split_words(chunk)
    if not chunk.isascii():
        words = [piece for word in words for piece in _pieces(word)]
    return tuple([word for word in words if len(word) > 1 and word not in _STOP_WORDS])


def _pieces(word: str) -> list[str]:
    """Scripts that put no spaces between words are matched by pairs of characters."""
    if UNSPACED.match(word):
        return [word[start : start + 2] for start in range(len(word) - 1)]
    return [word]
