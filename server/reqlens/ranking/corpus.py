"""A workspace's code as ranking sees it. An edit adds a patch, and leaves the rest untouched."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from reqlens.code.catalogue import Catalogue
from reqlens.code.ends import CodeEnd
from reqlens.code.relations import Relations
from reqlens.ranking.arrays import Flags, Floats, Ints, Sparse, stacked
from reqlens.ranking.counting import count_terms
from reqlens.ranking.documents import Documents, TermStatistics, gathered
from reqlens.ranking.file_terms import FileTerms
from reqlens.ranking.neighbours import FAMILY, RELATIONS, updated_neighbours
from reqlens.ranking.term_index import TermIndex
from reqlens.ranking.thesaurus import Thesaurus
from reqlens.ranking.vectors import Vectors
from reqlens.ranking.vocabulary import Vocabulary

Granularity = Literal["method", "type"]
GRANULARITIES: tuple[Granularity, ...] = ("method", "type")

_USUAL_SAMPLE = 256


class Pool(NamedTuple):
    """Code that competes for a requirement. Tests have their own, so they crowd nothing out."""

    granularity: Granularity
    is_test: bool

    @property
    def depth(self) -> int:
        """How many candidates a requirement has in it."""
        return 100 if self.is_test else 200


POOLS = tuple(Pool(each, is_test) for is_test in (False, True) for each in GRANULARITIES)


class Members(NamedTuple):
    """Some declarations of one pool, each with its family or, if it has none, with itself."""

    numbers: Ints
    relatives: Ints
    # Where each one's relatives begin.
    starts: Ints


@dataclass(frozen=True, eq=False)
class Corpus:
    relations: Relations
    neighbours: Sparse
    vocabulary: Vocabulary
    # These five are from the last refresh.
    statistics: TermStatistics
    thesaurus: Thesaurus
    base: Documents
    # The mean vector of a sample of the methods, and of the types.
    usual_vectors: Floats
    # By POOLS.
    pool_sizes: list[int]
    # The mean and the deviation of the cosine of unrelated texts under the model.
    similarity_floor: float
    similarity_scale: float
    # The declarations of the files that were edited since.
    patch: Documents
    # By number. The rows of the patch follow those of the base.
    rows: Ints

    @classmethod
    def of(
        cls,
        index: TermIndex,
        relations: Relations,
        neighbours: Sparse,
        vectors: Vectors,
        thesaurus: Thesaurus,
        similarity: tuple[float, float],
    ) -> "Corpus":
        base = replace(index.documents, vectors=vectors)
        usual = np.zeros((len(GRANULARITIES), vectors.rows.shape[1]), np.float32)
        for row, granularity in zip(usual, GRANULARITIES, strict=True):
            numbers = np.flatnonzero(_is_of(granularity, index.catalogue))
            numbers = numbers[vectors.inverse_lengths[numbers] > 0]
            sample = vectors.take(numbers[:: len(numbers) // _USUAL_SAMPLE + 1]).units()
            row[:] = sample.sum(axis=0) / max(len(sample), 1)
        return cls(
            relations,
            neighbours,
            index.vocabulary,
            index.statistics,
            thesaurus,
            base,
            usual,
            [len(numbers_in(pool, index.catalogue)) for pool in POOLS],
            *similarity,
            patch=gathered((base, np.zeros(0, np.int32))),
            rows=np.arange(len(base), dtype=np.int32),
        )

    @property
    def catalogue(self) -> Catalogue:
        return self.relations.catalogue

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def pools(self) -> dict[Pool, Members]:
        """Declarations that are gone stay members, so that a pool never shrinks."""
        return {pool: self.members(numbers_in(pool, self.catalogue)) for pool in POOLS}

    @cached_property
    def gone(self) -> Ints:
        return np.flatnonzero(~self.catalogue.facts["is_live"])

    def pool_of(self, number: int) -> Pool | None:
        """None for a declaration that is not ranked."""
        facts = self.catalogue.facts[number]
        if not facts["is_method"] and facts["top"] != number:
            return None
        return Pool("method" if facts["is_method"] else "type", bool(facts["is_test"]))

    def members(self, numbers: Ints) -> Members:
        family = self.neighbours[numbers * len(RELATIONS) + FAMILY]
        is_alone = family.indptr[1:] == family.indptr[:-1]
        relatives = np.insert(family.indices, family.indptr[:-1][is_alone], numbers[is_alone])
        starts = family.indptr[:-1] + is_alone.cumsum() - is_alone
        return Members(numbers, relatives.astype(np.int64), starts)

    def others(self, pool: Pool, listed: Container[int]) -> Iterator[CodeEnd]:
        """To fill a list that is longer than the candidates. Their score is 0."""
        is_live = self.catalogue.facts["is_live"]
        for number in self.pools[pool].numbers:
            if number not in listed and is_live[number]:
                yield self.catalogue.end_at(number)

    def row_of(self, number: int) -> tuple[Documents, int]:
        row = int(self.rows[number])
        return (self.base, row) if row < len(self.base) else (self.patch, row - len(self.base))

    def entry_point_of(self, number: int) -> int:
        """The method that alone uses this one, or itself."""
        documents, row = self.row_of(number)
        in_file = self.catalogue.numbers[self.catalogue.path_at(number)]
        return in_file[int(documents.measures["entry_point"][row])]

    def versions(self, paths: Iterable[str]) -> dict[int, int]:
        """By number, for the declarations of these files. An edit of one changes its version."""
        numbers = self.catalogue.numbers_in(paths).tolist()
        places = map(self.row_of, numbers)
        versions = (int(documents.measures["version"][row]) for documents, row in places)
        return dict(zip(numbers, versions, strict=True))

    def terms_of(self, numbers: Ints) -> Sparse:
        in_base, in_patch, order = self._split(numbers)
        return stacked([self.base.terms[in_base], self.patch.terms[in_patch]])[order]

    def _split(self, numbers: Ints) -> tuple[Ints, Ints, Ints]:
        """Their distinct rows in the base and in the patch, and where each is among those."""
        distinct, order = np.unique(self.rows[numbers], return_inverse=True)
        in_base, in_patch = np.split(distinct, [np.searchsorted(distinct, len(self.base))])
        return in_base, in_patch - len(self.base), order.reshape(numbers.shape)

    def documents(self, numbers: Ints) -> tuple[Documents, Ints]:
        """Documents that hold these declarations, and the row of each in them."""
        rows = self.rows[numbers]
        if rows.max(initial=-1) < len(self.base):
            return self.base, rows
        if rows.min() >= len(self.base):
            return self.patch, rows - len(self.base)
        return self.only(numbers)

    def only(self, numbers: Ints) -> tuple[Documents, Ints]:
        """The same, but they hold nothing else."""
        in_base, in_patch, rows = self._split(numbers)
        return gathered((self.base, in_base), (self.patch, in_patch)), rows

    def patched(
        self,
        relations: Relations,
        files: Mapping[str, FileTerms],
        embed: Callable[[Ints], Vectors],
    ) -> "Corpus":
        """With these files as the relations have them. `embed` takes keys of their texts."""
        catalogue, terms = relations.catalogue, list(files.values())
        numbers, before = catalogue.numbers_in(files), self.catalogue.numbers_in(files)
        vocabulary = self.vocabulary.extended([w for each in terms for w in each.words.split()])
        is_method, tops = catalogue.facts["is_method"][numbers], catalogue.facts["top"][numbers]
        # A type comes before its members.
        top_rows = np.maximum.accumulate(np.where(tops == numbers, np.arange(len(tops)), -1))
        counted = count_terms(terms, vocabulary, is_method, np.where(tops < 0, -1, top_rows))
        new = Documents.of(terms, counted, is_method, self.statistics)
        new = replace(new, vectors=embed(new.measures["text_key"]))
        rows = np.append(self.rows, np.zeros(len(catalogue) - len(self), np.int32))
        # A declaration that is gone needs some row, though its scores are never used.
        rows[before] = 0
        kept = np.flatnonzero(rows >= len(self.base))
        patch = gathered((self.patch, rows[kept] - len(self.base)), (new, np.arange(len(new))))
        rows[np.append(kept, numbers)] = len(self.base) + np.arange(len(patch))
        related = self.related(relations, np.union1d(before, numbers))
        return replace(related, vocabulary=vocabulary, patch=patch, rows=rows)

    def related(self, relations: Relations, numbers: Ints) -> "Corpus":
        """With relations that differ only at these declarations."""
        neighbours = updated_neighbours(self.neighbours, self.relations, relations, numbers)
        return replace(self, relations=relations, neighbours=neighbours)


def numbers_in(pool: Pool, catalogue: Catalogue) -> Ints:
    is_in_part = catalogue.facts["is_test"] == pool.is_test
    return np.flatnonzero(_is_of(pool.granularity, catalogue) & is_in_part)


def _is_of(granularity: Granularity, catalogue: Catalogue) -> Flags:
    if granularity == "method":
        return np.asarray(catalogue.facts["is_method"])
    return np.asarray(catalogue.facts["top"] == np.arange(len(catalogue)))
