"""A codebase as matrices, at the two levels that are ranked: methods and top-level types."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal

import numpy as np

from reqlens.java.codebase import Codebase
from reqlens.java.model import Declaration
from reqlens.java.relations import Edges, Relations
from reqlens.ranking.arrays import Flags, Floats, Ints, Sparse, counts, with_data
from reqlens.ranking.fields import FIELDS, FileWords
from reqlens.ranking.lexicon import Lexicon
from reqlens.ranking.traits import method_traits, type_traits

LevelName = Literal["method", "type"]
LEVELS: tuple[LevelName, ...] = ("method", "type")

_FIELD_WEIGHTS = {"name": 3, "owner": 1, "doc": 1, "body": 1, "strings": 1}
# Lower than BM25's usual 0.75: a requirement's code is more often long than short.
_LENGTH_PENALTY = {"method": 0.3, "type": 0.75}


def is_ranked(declaration: Declaration) -> bool:
    """A nested type is found through its methods and the type around it."""
    return declaration.is_method or not declaration.owner


@dataclass(eq=False)
class Level:
    """Its members are known by their index in `numbers`."""

    name: LevelName
    numbers: Ints
    is_test: Flags
    # Members x terms: each field's counts, and each pair of neighbouring terms.
    fields: dict[str, Sparse]
    phrases: Sparse
    # Terms x members: all fields together, saturated as in BM25.
    keywords: Sparse = None
    traits: dict[str, Floats] = field(default_factory=dict)
    # Members x the members of the level named.
    neighbours: dict[str, tuple[LevelName, Sparse]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.numbers)


@dataclass(frozen=True, eq=False)
class Corpus:
    codebase: Codebase
    lexicon: Lexicon
    levels: Mapping[LevelName, Level]
    # For each declaration its index in its level, or -1.
    indices: Ints


def build_corpus(
    codebase: Codebase,
    words: Sequence[FileWords],
    relations: Relations,
    known: Lexicon | Iterable[str],
) -> Corpus:
    """`words` has each file's. `known` is a lexicon to keep, or words that a new one must hold."""
    file_words = [each.words.split() for each in words]
    lexicon = known if isinstance(known, Lexicon) else Lexicon(chain(known, *file_words))
    declarations = codebase.declarations
    is_method = np.array([each.is_method for each in declarations], np.bool_)
    is_type = np.array([is_ranked(each) for each in declarations], np.bool_) & ~is_method
    indices = np.where(is_method, is_method.cumsum(), is_type.cumsum() * is_type) - 1
    is_test = np.repeat(
        np.array([path in codebase.test_paths for path in codebase.files], np.bool_),
        np.diff(codebase.starts),
    )
    # Members follow their top-level type, except in a compact source file, which has none.
    has_owner = np.array([bool(each.owner) for each in declarations], np.bool_)
    last_top = np.maximum.accumulate(np.where(has_owner, 0, np.arange(len(declarations))))
    type_of = np.where(is_type[last_top], indices[last_top], -1)
    fields, phrases = _count_terms(words, file_words, lexicon, len(declarations))
    members = counts(type_of, np.arange(len(declarations)), (int(is_type.sum()), len(declarations)))
    weighted: Sparse = sum(weight * fields[name] for name, weight in _FIELD_WEIGHTS.items())

    def level(name: LevelName, numbers: Ints) -> Level:
        own = {field: matrix[numbers] for field, matrix in fields.items()}
        return Level(name, numbers, is_test[numbers], own, phrases[numbers])

    methods, types = (
        level("method", np.flatnonzero(is_method)),
        level("type", np.flatnonzero(is_type)),
    )
    types.fields["owner"] = members @ fields["name"]
    methods.fields["all"], types.fields["all"] = weighted[methods.numbers], members @ weighted
    if lexicon is not known:
        lexicon.count([methods.fields["all"], types.fields["all"]], fields["name"])
    for each, usual_length in zip((methods, types), lexicon.usual_lengths, strict=True):
        each.keywords = saturated(
            each.fields["all"], usual_length, _LENGTH_PENALTY[each.name]
        ).T.tocsr()
    methods.traits = method_traits([declarations[number] for number in methods.numbers])
    types.traits = type_traits([declarations[number] for number in types.numbers])
    _link(methods, types, relations, np.where(is_method, indices, -1), type_of)
    return Corpus(codebase, lexicon, {"method": methods, "type": types}, indices)


def phrase_columns(first: Ints, second: Ints, terms: int) -> Ints:
    """Order is ignored: `lockAccount` matches "account is locked"."""
    low, high = np.minimum(first, second).astype(np.int64), np.maximum(first, second)
    return np.where((low < 0) | (low == high), -1, low * terms + high)


def saturated(totals: Sparse, usual_length: float, penalty: float) -> Sparse:
    """BM25's term frequencies, in 0..1."""
    lengths = np.diff(totals.indptr)
    damping = 1.2 * (1 - penalty + penalty * lengths / usual_length)
    return with_data(totals, totals.data / (totals.data + np.repeat(damping, lengths)))


def _count_terms(
    words: Sequence[FileWords], file_words: list[list[str]], lexicon: Lexicon, size: int
) -> tuple[dict[str, Sparse], Sparse]:
    distinct = lexicon.columns(list(chain.from_iterable(file_words))).astype(np.int32)
    first_words = np.cumsum([0, *map(len, file_words)], dtype=np.uint32)[:-1]
    indices = np.frombuffer(b"".join(each.indices for each in words), np.uint32)
    sizes = np.array([len(each.indices) // 4 for each in words], np.int64)
    terms = distinct[indices + np.repeat(first_words, sizes)]
    lengths = np.frombuffer(b"".join(each.lengths for each in words), np.uint32)
    runs = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    owners, places = np.divmod(runs, len(FIELDS))
    fields = {
        name: counts(owners[chosen := places == place], terms[chosen], (size, len(lexicon)))
        for place, name in enumerate(FIELDS)
    }
    joined = np.flatnonzero((runs[:-1] == runs[1:]) & (places[1:] != FIELDS.index("package")))
    pairs = phrase_columns(terms[joined], terms[joined + 1], len(lexicon))
    return fields, counts(owners[joined], pairs, (size, len(lexicon) ** 2))


def _link(
    methods: Level, types: Level, relations: Relations, method_of: Ints, type_of: Ints
) -> None:
    def matrix(edges: Edges, index_of: Ints, size: int) -> Sparse:
        sources, targets = index_of[np.array(edges.sources)], index_of[np.array(edges.targets)]
        return counts(np.where(sources == targets, -1, sources), targets, (size, size))

    is_top = np.zeros(len(type_of), np.bool_)
    is_top[types.numbers] = True
    uses = {
        "method": matrix(relations.calls, method_of, len(methods)),
        "type": matrix(relations.mentions, type_of, len(types)),
    }
    extends = {
        "method": matrix(relations.overrides, method_of, len(methods)),
        "type": matrix(relations.overrides, np.where(is_top, type_of, -1), len(types)),
    }
    for level in (methods, types):
        users = uses[level.name].T.tocoo()
        from_test = level.is_test[users.col] & ~level.is_test[users.row]
        related = {
            "callees": uses[level.name],
            "callers": counts(users.row[~from_test], users.col[~from_test], users.shape),
            "tests": counts(users.row[from_test], users.col[from_test], users.shape),
            "supers": extends[level.name],
            "subs": extends[level.name].T.tocsr(),
        }
        level.neighbours = {name: (level.name, each) for name, each in related.items()}
    owner = counts(np.arange(len(methods)), type_of[methods.numbers], (len(methods), len(types)))
    methods.neighbours["family"] = ("type", owner)
    types.neighbours["family"] = ("method", owner.T.tocsr())
