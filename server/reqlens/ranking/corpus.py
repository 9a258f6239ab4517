"""A codebase as matrices, at the two levels that are ranked: methods and top-level types."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Literal

import numpy as np

from reqlens.java.codebase import Codebase
from reqlens.java.model import Declaration
from reqlens.java.relations import Edges, Relations
from reqlens.ranking.arrays import Flags, Floats, Ints, Sparse, counts, with_data
from reqlens.ranking.counting import Counts, all_words, count_of, count_terms, is_in
from reqlens.ranking.fields import FileWords
from reqlens.ranking.lexicon import Lexicon
from reqlens.ranking.traits import method_traits, type_traits

LevelName = Literal["method", "type"]
LEVELS: tuple[LevelName, ...] = ("method", "type")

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
    # As `counting` makes them.
    terms: Sparse
    phrases: Sparse
    # Terms x members: all fields together, saturated as in BM25.
    keywords: Sparse
    # The summed rarity of the terms in its name and its owner's; the length of its TF-IDF vector.
    field_sizes: dict[str, Floats]
    lengths: Floats
    traits: dict[str, Floats] = field(default_factory=dict)
    # Members x the members of the level named.
    neighbours: dict[str, tuple[LevelName, Sparse]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def members(self) -> dict[bool, Ints]:
        """By whether they are test code."""
        return {is_test: np.flatnonzero(self.is_test == is_test) for is_test in (False, True)}

    @cached_property
    def with_family(self) -> Ints:
        """The methods that have a type, or the types that have methods."""
        return np.flatnonzero(np.diff(self.neighbours["family"][1].indptr))


@dataclass(frozen=True, eq=False)
class Corpus:
    codebase: Codebase
    lexicon: Lexicon
    levels: Mapping[LevelName, Level]
    # For each declaration its index in its level, and that of its top-level type, or -1.
    indices: Ints
    type_of: Ints


def build_corpus(
    codebase: Codebase,
    words: Sequence[FileWords],
    known: Lexicon | Iterable[str],
    checkpoint: Callable[[], None] = lambda: None,
) -> Corpus:
    """`words` has each file's. `known` is a lexicon to keep, or words that a new one must hold."""
    lexicon = (
        known if isinstance(known, Lexicon) else Lexicon(chain(known, all_words(words, checkpoint)))
    )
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
    counted = count_terms(words, lexicon, is_method, is_type, type_of, checkpoint)
    if lexicon is not known:
        named = [each.terms.indices[is_in("name", each.terms.data)] for each in counted]
        lexicon.count([each.terms for each in counted], np.unique(np.concatenate(named)))
    checkpoint()
    methods, types = (
        _level(name, np.flatnonzero(members), is_test[members], found, lexicon)
        for name, members, found in zip(LEVELS, (is_method, is_type), counted, strict=True)
    )
    return Corpus(codebase, lexicon, {"method": methods, "type": types}, indices, type_of)


def add_structure(corpus: Corpus, relations: Relations) -> None:
    """Fill in traits and neighbours, which a search by keywords need not wait for."""
    methods, types = corpus.levels["method"], corpus.levels["type"]
    declarations, method_of = corpus.codebase.declarations, np.full_like(corpus.indices, -1)
    methods.traits = method_traits([declarations[number] for number in methods.numbers.tolist()])
    types.traits = type_traits([declarations[number] for number in types.numbers.tolist()])
    method_of[methods.numbers] = np.arange(len(methods))
    _link(methods, types, relations, method_of, corpus.type_of)


def saturated(totals: Sparse, usual_length: float, penalty: float) -> Sparse:
    """BM25's term frequencies, in 0..1."""
    lengths = np.diff(totals.indptr)
    damping = (1.2 * (1 - penalty + penalty * lengths / usual_length)).astype(np.float32)
    return with_data(totals, totals.data / (totals.data + np.repeat(damping, lengths)))


def _totals(terms: Sparse) -> Sparse:
    return with_data(terms, count_of(terms.data))


def _level(
    name: LevelName, numbers: Ints, is_test: Flags, found: Counts, lexicon: Lexicon
) -> Level:
    terms, totals = found.terms, _totals(found.terms)
    usual_length = lexicon.usual_lengths[LEVELS.index(name)]
    keywords = saturated(totals, usual_length, _LENGTH_PENALTY[name]).T.tocsr()
    sizes = {
        field: with_data(terms, is_in(field, terms.data)) @ lexicon.rarity + 1
        for field in ("name", "owner")
    }
    squares = with_data(totals, np.log1p(totals.data, dtype=np.float32) ** 2) @ lexicon.rarity**2
    return Level(
        name, numbers, is_test, terms, found.phrases, keywords, sizes, np.sqrt(squares) + 1
    )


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
