"""Respells words at random, so that the student learns to match words that it does not know."""

import random
import zlib
from collections.abc import Sequence

_VOWELS, _CONSONANTS = "aeiou", "bcdfglmnprstv"


def in_jargon(texts: Sequence[str], rng: random.Random) -> list[str]:
    """Up to half of the longer words are respelt, each alike in all the texts."""
    vowels = rng.sample(_VOWELS, len(_VOWELS))
    consonants = rng.sample(_CONSONANTS, len(_CONSONANTS))
    cipher = str.maketrans(_VOWELS + _CONSONANTS, "".join(vowels + consonants))
    seed = rng.randrange(1000)
    one_in = rng.choice((2, 3, 5))

    def respelt(word: str) -> str:
        # Chosen by its start, so that the forms of a word stay together.
        is_chosen = len(word) > 3 and zlib.crc32(word[:4].encode(), seed) % one_in == 0
        return word.translate(cipher) if is_chosen else word

    return [" ".join(map(respelt, text.split())) for text in texts]
