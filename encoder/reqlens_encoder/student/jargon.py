"""Respells words at random, so that the student learns to match words that it does not know."""

import random
import zlib
from collections.abc import Sequence

_VOWELS, _CONSONANTS = "aeiou", "bcdfglmnprstv"


def in_jargon(texts: Sequence[str], chance: random.Random) -> list[str]:
    """Up to half of the longer words are respelt, each alike in all the texts."""
    shuffled = (chance.sample(letters, len(letters)) for letters in (_VOWELS, _CONSONANTS))
    cipher = str.maketrans(_VOWELS + _CONSONANTS, "".join(map("".join, shuffled)))
    seed, one_in = chance.randrange(1000), chance.choice((2, 3, 5))

    def respelt(word: str) -> str:
        # Chosen by its start, so that the forms of a word stay together.
        is_chosen = len(word) > 3 and zlib.crc32(word[:4].encode(), seed) % one_in == 0
        return word.translate(cipher) if is_chosen else word

    return [" ".join(map(respelt, text.split())) for text in texts]
