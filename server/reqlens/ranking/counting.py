"""Counts the terms of each method and type, a few files at a time so that memory stays small."""

from collections.abc import Sequence
from itertools import chain
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from reqlens.base.cancellation import checkpoint
from reqlens.ranking.arrays import Flags, Ints, Sparse, stacked
from reqlens.ranking.file_terms import FIELDS, FileTerms
from reqlens.ranking.vocabulary import Vocabulary

# An entry of a matrix of terms is the term's weighted count times 4, plus these bits.
IN_NAME, IN_OWNER = 1, 2
_COUNT_SHIFT = 2
_MOST_COUNT = 255
_WEIGHTS = np.array([3 if field == "name" else 1 for field in FIELDS])
_NAME, _OWNER = FIELDS.index("name"), FIELDS.index("owner")
_FILES_PER_CHUNK = 60

Packed = TypeVar("Packed", int, Ints)


def count_of(entries: Packed) -> Packed:
    counts: Packed = entries >> _COUNT_SHIFT
    return counts


def count_terms(
    files: Sequence[FileTerms], vocabulary: Vocabulary, is_method: Flags, tops: Ints
) -> Sparse:
    """Declarations x terms. `tops` has the row of each one's top-level type."""
    terms = []
    column_of: dict[str, int] = {}
    first = 0
    for start in range(0, len(files) or 1, _FILES_PER_CHUNK):
        checkpoint("Counting words", start, len(files))
        chunk = _Chunk(files[start : start + _FILES_PER_CHUNK], vocabulary, column_of)
        rows = slice(first, first + chunk.height)
        terms.append(chunk.terms(is_method[rows], tops[rows] - first))
        first = rows.stop
    return stacked(terms)


class _Chunk:
    """Every occurrence of a word in some files: its term, its declaration and its field."""

    def __init__(
        self, files: Sequence[FileTerms], vocabulary: Vocabulary, column_of: dict[str, int]
    ) -> None:
        """`column_of` is by word. It is added to, and spares later chunks the stemming."""
        file_words = [each.words.split() for each in files]
        words = list(chain.from_iterable(file_words))
        new = list(set(words).difference(column_of))
        column_of.update(zip(new, vocabulary.columns(new).tolist(), strict=True))
        columns = np.fromiter(map(column_of.__getitem__, words), np.int64, len(words))
        first_words = np.cumsum([0, *map(len, file_words)])[:-1]
        indices = np.frombuffer(b"".join(each.indices for each in files), np.uint16)
        sizes = np.array([len(each.indices) // 2 for each in files], np.int64)
        lengths = np.frombuffer(b"".join(each.lengths for each in files), np.uint16)
        self.height = len(lengths) // len(FIELDS)
        self._width = vocabulary.width
        self._columns = columns[indices + np.repeat(first_words, sizes)]
        # A run is one field of one declaration.
        runs = np.repeat(np.arange(len(lengths)), lengths)
        self._rows, self._fields = np.divmod(runs, len(FIELDS))

    def terms(self, is_method: Flags, tops: Ints) -> Sparse:
        """A word counts for the method that it stands in, and for the top-level type."""
        counts = _WEIGHTS[self._fields] << _COUNT_SHIFT
        in_name, in_owner = self._fields == _NAME, self._fields == _OWNER
        method_rows = np.where(is_method[self._rows], self._rows, -1)
        for_method = counts | in_name * IN_NAME | in_owner * IN_OWNER
        type_rows = tops[self._rows]
        # A type has no owner, so that bit marks the names of its members.
        for_type = counts | (in_name & (type_rows == self._rows)) * IN_NAME | in_name * IN_OWNER
        rows, values = np.append(method_rows, type_rows), np.append(for_method, for_type)
        return _merged(rows, np.tile(self._columns, 2), values, (self.height, self._width))


def _merged(rows: Ints, columns: Ints, values: Ints, shape: tuple[int, int]) -> Sparse:
    """Where a place is given twice, the counts are added and the bits joined."""
    # One number holds the row, 31 bits of column and 4 of value. Sorting those is several times
    # faster than sorting by keys.
    packed = np.sort(((rows << 31 | columns) << 4 | values)[(rows >= 0) & (columns >= 0)])
    places, values = packed >> 4, packed & 15
    firsts = np.flatnonzero(np.diff(places, prepend=-1))
    totals = np.minimum(np.add.reduceat(count_of(values), firsts), _MOST_COUNT)
    bits = np.bitwise_or.reduceat(values & (IN_NAME | IN_OWNER), firsts)
    entries = (totals << _COUNT_SHIFT | bits).astype(np.uint16)
    places = places[firsts]
    starts = np.searchsorted(places >> 31, np.arange(shape[0] + 1)).astype(np.int32)
    return csr_array((entries, (places & (2**31 - 1)).astype(np.int32), starts), shape)
