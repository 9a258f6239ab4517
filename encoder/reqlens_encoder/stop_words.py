"""The preprocessing that the RCT paper gives its networks and its baselines."""

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from reqlens.base.words import split_words

_JAVA_KEYWORDS = """
    abstract assert boolean break byte case catch char class continue default do double else enum
    extends false final finally float for if implements import instanceof int interface long native
    new null package private protected public return short static super switch synchronized this
    throw throws transient true try void volatile while
"""
_STOP_WORDS = frozenset({*ENGLISH_STOP_WORDS, *_JAVA_KEYWORDS.split()})


def content_words(text: str) -> list[str]:
    """Split words, less the stop words of English and the keywords of Java."""
    return [word for word in split_words(text) if len(word) > 1 and word not in _STOP_WORDS]
