"""The relations between declarations that ranking looks along, all in one matrix.

Its row `number * len(RELATIONS) + relation` lists a declaration's neighbours of that kind.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from reqlens.base.cancellation import checkpoint
from reqlens.code.relations import Edges, Relations
from reqlens.ranking.arrays import Entries, Flags, Ints, Sparse, row_columns

# A type's callees are the types that it uses. `family` leads from a method to its top-level type,
# and from that to all its methods.
RELATIONS = ("callees", "callers", "tests", "supers", "subs", "family")
_CALLEES, _CALLERS, _TESTS, _SUPERS, _SUBS, FAMILY = range(len(RELATIONS))


def neighbours_of(relations: Relations) -> Sparse:
    return _matrix(_entries(relations, None), len(relations.catalogue))


def updated_neighbours(neighbours: Sparse, old: Relations, new: Relations, numbers: Ints) -> Sparse:
    """For relations that differ only in edges from or to these numbers."""
    size = len(new.catalogue)
    edges = ((old.calls, new.calls), (old.overrides, new.overrides), (old.mentions, new.mentions))
    has_lost_any = not new.catalogue.facts["is_live"][numbers].all()
    if size == len(old.catalogue) and not has_lost_any and all(a is b for a, b in edges):
        return neighbours
    is_touched = new.catalogue.flags(numbers)
    before, after = _entries(old, is_touched), _entries(new, is_touched)
    gone, come = (
        np.setdiff1d(one, other, assume_unique=True)
        for one, other in ((before, after), (after, before))
    )
    starts = np.pad(neighbours.indptr, (0, size * len(RELATIONS) - neighbours.shape[0]), "edge")
    # Splicing a few entries is many times faster than adding a matrix of them.
    columns = neighbours.indices
    lost, gained = (_places(entries, starts, columns) for entries in (gone, come))
    gained -= np.searchsorted(lost, gained)
    columns = np.insert(np.delete(columns, lost), gained, come & 0xFFFFFFFF)
    growth = np.zeros(len(starts), np.int32)
    np.add.at(growth, (come >> 32) + 1, 1)
    np.add.at(growth, (gone >> 32) + 1, -1)
    starts += growth.cumsum(dtype=np.int32)
    return csr_array((np.ones(len(columns), np.bool_), columns, starts), (len(starts) - 1, size))


def around(neighbours: Sparse, members: Ints, relations: Sequence[str] = RELATIONS) -> Entries:
    """Queries x candidates x relations."""
    offsets = np.array([RELATIONS.index(each) for each in relations])
    return Entries(neighbours, members[..., None] * len(RELATIONS) + offsets)


def related(neighbours: Sparse, number: int, relation: str) -> Ints:
    return row_columns(neighbours, number * len(RELATIONS) + RELATIONS.index(relation))


def _entries(relations: Relations, is_touched: Flags | None) -> Ints:
    """Each distinct entry as `row << 32 | column`, sorted. Only those at touched declarations."""
    packed = []
    for relation, sources, targets in _pairs(relations, is_touched):
        checkpoint()
        kept = (sources >= 0) & (targets >= 0) & (sources != targets)
        rows = sources[kept].astype(np.int64) * len(RELATIONS) + relation
        packed.append(rows << 32 | targets[kept])
    entries = np.concatenate(packed)
    entries.sort()
    return np.asarray(entries[np.diff(entries, prepend=-1) > 0])


def _pairs(relations: Relations, is_touched: Flags | None) -> Iterator[tuple[int, Ints, Ints]]:
    facts = relations.catalogue.facts
    is_method, is_test, top = facts["is_method"], facts["is_test"], facts["top"]

    def touched(edges: Edges) -> Edges:
        if is_touched is None:
            return edges
        return edges.where(is_touched.take(edges.sources) | is_touched.take(edges.targets))

    calls, mentions = touched(relations.calls), touched(relations.mentions)
    for uses in (
        calls.where(is_method[calls.sources]),
        Edges(top[mentions.sources], top[mentions.targets]),
    ):
        yield _CALLEES, uses.sources, uses.targets
        is_testing = is_test[uses.sources] & ~is_test[uses.targets]
        yield _CALLERS, uses.targets[~is_testing], uses.sources[~is_testing]
        yield _TESTS, uses.targets[is_testing], uses.sources[is_testing]
    overrides = touched(relations.overrides)
    are_tops = (top[overrides.sources] == overrides.sources) & (
        top[overrides.targets] == overrides.targets
    )
    overrides = overrides.where(is_method[overrides.sources] | are_tops)
    yield _SUPERS, overrides.sources, overrides.targets
    yield _SUBS, overrides.targets, overrides.sources
    methods = (
        np.arange(len(facts)) if is_touched is None else np.flatnonzero(is_touched[: len(facts)])
    )
    methods = methods[is_method[methods] & facts["is_live"][methods]]
    yield FAMILY, methods, top[methods]
    yield FAMILY, top[methods], methods


def _matrix(entries: Ints, size: int) -> Sparse:
    starts = np.zeros(size * len(RELATIONS) + 1, np.int32)
    np.cumsum(np.bincount(entries >> 32, minlength=len(starts) - 1), out=starts[1:])
    values = np.ones(len(entries), np.bool_)
    return csr_array((values, entries.astype(np.int32), starts), (len(starts) - 1, size))


def _places(entries: Ints, starts: Ints, columns: Ints) -> Ints:
    """Where in `columns` each entry stands, or would stand."""
    places = np.empty(len(entries), np.int64)
    for index, entry in enumerate(entries.tolist()):
        start, end = starts[entry >> 32], starts[(entry >> 32) + 1]
        places[index] = start + columns[start:end].searchsorted(entry & 0xFFFFFFFF)
    return places
