"""Searches code that is not parsed yet: first among whole files, then in the best few of them."""

from collections.abc import Collection, Mapping
from os.path import commonprefix

import numpy as np

from reqlens.code.catalogue import Catalogue
from reqlens.code.model import CodeFile
from reqlens.ranking.arrays import Ints
from reqlens.ranking.documents import damping
from reqlens.ranking.file_terms import terms_of
from reqlens.ranking.glossary import in_words_of_code
from reqlens.ranking.search import search_keywords
from reqlens.ranking.suggestions import Suggestion
from reqlens.ranking.term_index import TermIndex
from reqlens.ranking.terms import matchable_words, stems
from reqlens.ranking.vocabulary import Vocabulary

_MOST_FILES = 40
_MOST_WORDS = 24
_LENGTH_PENALTY = 0.4


def search_unparsed(
    words: Mapping[str, bytes], files: Mapping[str, CodeFile], text: str, most: int
) -> list[Suggestion]:
    """`words` has some for each file, in lower case. Only the best by BM25 are looked into."""
    translated = in_words_of_code(text, Vocabulary.of(()))
    asked = list(dict.fromkeys(matchable_words(f"{translated} {text}")))[:_MOST_WORDS]
    counts = _counts(asked, words.values())
    rarities = np.log((len(words) + 2) / (np.count_nonzero(counts, axis=1) + 1))
    lengths = np.array([len(each) for each in words.values()])
    scores = rarities @ (counts / (counts + damping(lengths / lengths.mean(), _LENGTH_PENALTY)))
    paths = list(words)
    rows = np.argsort(-scores, kind="stable")[:_MOST_FILES]
    best = {paths[row]: files[paths[row]] for row in sorted(rows) if scores[row] > 0}
    index = TermIndex.of(Catalogue().updated(best), [terms_of(file) for file in best.values()])
    # In the files that were chosen for it, a rare word would seem common.
    columns = index.vocabulary.columns(asked)
    index.statistics.rarity[columns[columns >= 0]] = rarities[columns >= 0]
    return search_keywords(index, text, most)


def _counts(asked: list[str], texts: Collection[bytes]) -> Ints:
    """Words x texts: how many of the text's distinct words hold the word's stem."""
    counts = np.zeros((len(asked), len(texts)), np.int32)
    for row, word, stem in zip(counts, asked, stems(asked), strict=True):
        # A stem need not begin its word: that of "library" is "librari".
        sought = commonprefix([word, stem]).encode()
        row[:] = [text.count(sought) for text in texts]
    return counts
