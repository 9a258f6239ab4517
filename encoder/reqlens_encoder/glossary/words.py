"""Which words the glossary translates, and into which."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import regex
import simplemma
from tokenizers import Tokenizer

from reqlens.embedding.encoder import SHIPPED_MODEL, TOKENIZER_FILE
from reqlens_encoder.pairs import Pair

# Those that put spaces between words. Chinese, Japanese and Korean are told by their scripts.
_LANGUAGES = ("de", "fr", "es", "pt", "it", "nl", "pl", "cs", "sv", "da", "ru", "uk")
_SPACED = regex.compile(r"[\p{Latin}\p{Cyrillic}]{2,}")
# One character alone means too many things.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]{2,}")
_KATAKANA_WORD = regex.compile(r"[\p{Katakana}ー]{2,}")
_PAIR_OF_HAN = regex.compile(r"\p{Han}{2}")
_KOREAN_WORD = regex.compile(r"\p{Hangul}{2,}")


class English:
    """Tells English words. `die` and `pour` are far more often those of another language."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._balance = Counter[str]()
        for pair in pairs:
            original = set(pair.target.split())
            self._balance.update(original)
            self._balance.subtract(set(pair.query.split()) - original)

    def __contains__(self, word: str) -> bool:
        is_plain = word.isascii() and word.isalpha()
        return is_plain and self._balance[word] > -3 and simplemma.is_known(word, lang="en")

    def known_to_encoder(self) -> list[str]:
        tokens = Tokenizer.from_file(str(SHIPPED_MODEL / TOKENIZER_FILE)).get_vocab()
        return sorted(token for token in tokens if token in self)


def foreign_words(
    pairs: Sequence[Pair], lexicons: Sequence[Tokenizer], listed: Iterable[str]
) -> dict[str, str]:
    """Each in lower case, with its commonest spelling.

    Tokenizers know the common words of a language, and translated messages those of software.
    """
    spellings: dict[str, str] = {}
    for word in _whole_words(lexicons):
        spellings.setdefault(word.lower(), word)
    known = {*listed, *(word for word in spellings if _UNSPACED.fullmatch(word))}
    spaced = [word for word in spellings if _SPACED.fullmatch(word)]
    for language in _LANGUAGES:
        known.update(word for word in spaced if simplemma.is_known(word, lang=language))
    uses = Counter(
        word for pair in pairs for word in words_in(pair.query) - set(pair.target.split())
    )
    # Two characters can stand side by side by chance.
    known.update(word for word in uses if uses[word] >= (4 if _PAIR_OF_HAN.match(word) else 1))
    return {word: spellings.get(word, word) for word in sorted(known)}


def words_in(message: str) -> set[str]:
    """With all that may be words in a script without spaces, or stems of Korean words."""
    words = {word for word in message.split() if _SPACED.fullmatch(word)}
    words.update(_KATAKANA_WORD.findall(message), _PAIR_OF_HAN.findall(message, overlapped=True))
    words.update(word[:length] for word in _KOREAN_WORD.findall(message) for length in (2, 3))
    return words


def _whole_words(lexicons: Sequence[Tokenizer]) -> Iterator[str]:
    """The commonest first, as tokenizers number them."""
    for lexicon in lexicons:
        tokens = lexicon.get_vocab()
        marks_starts = sum(token.startswith("▁") for token in tokens) > len(tokens) / 4
        for token in sorted(tokens, key=tokens.__getitem__):
            starts_word = token.startswith("▁") if marks_starts else not token.startswith("##")
            word = token.lstrip("▁#")
            if starts_word or _UNSPACED.fullmatch(word):
                yield word
