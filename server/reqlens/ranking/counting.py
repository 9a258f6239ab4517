"""Counts the terms of each method and type, a few files at a time so that memory stays small."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array, vstack

from reqlens.ranking.arrays import Flags, Ints, Sparse
from reqlens.ranking.fields import FIELDS, FileWords
from reqlens.ranking.lexicon import Lexicon

# Each entry of a term matrix is the term's weighted count times 256, plus one bit for each field
# that holds it, in the order of FIELDS.
_COUNT_SHIFT = 8
_WEIGHTS = np.array([3 if field == "name" else 1 for field in FIELDS])
_NAME, _OWNER = FIELDS.index("name"), FIELDS.index("owner")
PHRASES = 2**31 - 1
_FILES_PER_CHUNK = 100

Packed = TypeVar("Packed", int, Ints)


@dataclass(frozen=True)
class Counts:
    """Members x terms, and members x pairs of neighbouring terms."""

    terms: Sparse
    phrases: Sparse


def count_of(entries: Packed) -> Packed:
    counts: Packed = entries >> _COUNT_SHIFT
    return counts


def is_in(field: str, entries: Ints) -> Flags:
    return np.asarray(entries & (1 << FIELDS.index(field)) > 0)


def phrase_columns(first: Ints, second: Ints, terms: int) -> Ints:
    """Order is ignored: `lockAccount` matches "account is locked". -1 where there is no pair."""
    low, high = np.minimum(first, second).astype(np.int64), np.maximum(first, second)
    return np.where((low < 0) | (low == high), -1, (low * terms + high) % PHRASES)


def count_terms(
    words: Sequence[FileWords],
    lexicon: Lexicon,
    is_method: Flags,
    is_type: Flags,
    type_of: Ints,
    checkpoint: Callable[[], None],
) -> tuple[Counts, Counts]:
    """For methods and for types. The arrays have one entry for each declaration."""
    methods, types, first = [], [], 0
    for start in range(0, len(words) or 1, _FILES_PER_CHUNK):
        checkpoint()
        chunk = _Chunk(words[start : start + _FILES_PER_CHUNK], lexicon)
        here, first = slice(first, first + chunk.size), first + chunk.size
        own, top = is_method[here], is_type[here]
        bits = 1 << chunk.fields
        method_of = np.where(own, own.cumsum() - 1, -1)
        methods.append(chunk.counts(method_of, bits, method_of, int(own.sum())))
        # A type has no owner, so that field holds the names of its members.
        bits = bits * top[chunk.owners] | (chunk.fields == _NAME) << _OWNER
        around = np.where(type_of[here] >= 0, top.cumsum() - 1, -1)
        types.append(chunk.counts(around, bits, np.where(top, around, -1), int(top.sum())))
    return _stacked(methods, checkpoint), _stacked(types, checkpoint)


def all_words(words: Sequence[FileWords], checkpoint: Callable[[], None]) -> Iterator[str]:
    for each in words:
        checkpoint()
        yield from each.words.split()


class _Chunk:
    """Every occurrence of a word in some files: its term, its declaration and its field."""

    def __init__(self, words: Sequence[FileWords], lexicon: Lexicon) -> None:
        file_words = [each.words.split() for each in words]
        first_words = np.cumsum([0, *map(len, file_words)])[:-1]
        indices = np.frombuffer(b"".join(each.indices for each in words), np.uint16)
        sizes = np.array([len(each.indices) // 2 for each in words], np.int64)
        lengths = np.frombuffer(b"".join(each.lengths for each in words), np.uint16)
        self._runs = np.repeat(np.arange(len(lengths)), lengths)
        self._width, self.size = len(lexicon), len(lengths) // len(FIELDS)
        columns = lexicon.columns(list(chain.from_iterable(file_words)))
        self._terms = columns[indices + np.repeat(first_words, sizes)]
        self.owners, self.fields = np.divmod(self._runs, len(FIELDS))

    def counts(self, term_rows: Ints, bits: Ints, phrase_rows: Ints, height: int) -> Counts:
        """The rows say for each declaration which member its words count for, or -1."""
        values = _WEIGHTS[self.fields] << _COUNT_SHIFT | bits
        terms = _merged(term_rows[self.owners], self._terms, values, (height, self._width))
        joined = np.flatnonzero(self._runs[:-1] == self._runs[1:])
        pairs = phrase_columns(self._terms[joined], self._terms[joined + 1], self._width)
        rows = phrase_rows[self.owners[joined]]
        return Counts(
            terms, _merged(rows, pairs, np.ones_like(pairs), (height, PHRASES)).astype(bool)
        )


def _merged(rows: Ints, columns: Ints, values: Ints, shape: tuple[int, int]) -> Sparse:
    """Where a place is given twice, the counts are added and the bits joined."""
    # Sorting packed numbers is several times faster than sorting by keys.
    packed = np.sort(((rows << 31 | columns) << 10 | values)[(rows >= 0) & (columns >= 0)])
    places, values = packed >> 10, packed & 1023
    firsts = np.flatnonzero(np.diff(places, prepend=-1))
    totals = np.minimum(np.add.reduceat(count_of(values), firsts), 255)
    entries = totals << _COUNT_SHIFT | np.bitwise_or.reduceat(values & 255, firsts)
    places = places[firsts]
    starts = np.searchsorted(places >> 31, np.arange(shape[0] + 1)).astype(np.int32)
    return csr_array(
        (entries.astype(np.uint16), (places & PHRASES).astype(np.int32), starts), shape
    )


def _stacked(parts: list[Counts], checkpoint: Callable[[], None]) -> Counts:
    """Empties `parts`, so that their memory can be used again."""
    terms, phrases = [each.terms for each in parts], [each.phrases for each in parts]
    parts.clear()
    checkpoint()
    terms = vstack(terms, format="csr")
    checkpoint()
    return Counts(terms, vstack(phrases, format="csr"))
