"""A codebase as matrices, at the two levels that are ranked: methods and top-level types."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from reqlens.code.codebase import Codebase
from reqlens.code.model import Declaration
from reqlens.code.relations import Edges, Relations
from reqlens.ranking.arrays import Flags, Floats, Ints, Sparse, counts, dense_product, with_data
from reqlens.ranking.counting import Counts, all_words, count_of, count_terms, is_in
from reqlens.ranking.fields import FileWords
from reqlens.ranking.lexicon import Lexicon
from reqlens.ranking.traits import traits_of

LevelName = Literal["method", "type"]
LEVELS: tuple[LevelName, ...] = ("method", "type")

# Lower than BM25's usual 0.75: a requirement's code is more often long than short.
_LENGTH_PENALTY = {"method": 0.3, "type": 0.75}
_KEYWORD_STEP = 1 / 255
_MEMBERS_PER_BLOCK = 20_000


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
    # Terms x members: all fields together, saturated as in BM25, in steps of `_KEYWORD_STEP`.
    keywords: Sparse
    # The summed rarity of the terms in its name and its owner's; the length of its TF-IDF vector.
    field_sizes: dict[str, Floats]
    lengths: Floats
    traits: dict[str, Floats] = field(default_factory=dict)
    # Members x the members of the level named.
    neighbours: dict[str, tuple[LevelName, Sparse]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.numbers)

    def keyword_scores(self, queries: Sparse) -> Floats:
        """Queries x members, for queries x terms."""
        return dense_product(with_data(queries, queries.data * _KEYWORD_STEP), self.keywords)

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
    lexicon = known
    if not isinstance(lexicon, Lexicon):
        lexicon = Lexicon.of(chain(lexicon, all_words(words, checkpoint)), checkpoint)
    declarations = codebase.declarations
    checkpoint()
    is_method = np.array([each.is_method for each in declarations], np.bool_)
    is_type = np.array([is_ranked(each) for each in declarations], np.bool_) & ~is_method
    indices = (
        np.where(is_method, is_method.cumsum(), is_type.cumsum() * is_type).astype(np.int32) - 1
    )
    is_test = np.repeat(
        np.array([codebase.is_test(path) for path in codebase.files], np.bool_),
        np.diff(codebase.starts),
    )
    # Members follow their top-level type, except in a compact source file, which has none.
    has_owner = np.array([bool(each.owner) for each in declarations], np.bool_)
    last_top = np.maximum.accumulate(np.where(has_owner, 0, np.arange(len(declarations))))
    type_of = np.where(is_type[last_top], indices[last_top], -1)
    counted = count_terms(words, lexicon, is_method, is_type, type_of, checkpoint)
    if lexicon is not known:
        is_named = np.zeros(len(lexicon), np.bool_)
        for each in counted:
            is_named[each.terms.indices[is_in("name", each.terms.data)]] = True
        checkpoint()
        lexicon.count([each.terms for each in counted], np.flatnonzero(is_named))
    levels = {
        name: _level(name, np.flatnonzero(members), is_test[members], found, lexicon, checkpoint)
        for name, members, found in zip(LEVELS, (is_method, is_type), counted, strict=True)
    }
    return Corpus(codebase, lexicon, levels, indices, type_of)


def add_structure(
    corpus: Corpus, relations: Relations, checkpoint: Callable[[], None] = lambda: None
) -> None:
    """Fill in traits and neighbours, which a search by keywords need not wait for."""
    methods, types = corpus.levels["method"], corpus.levels["type"]
    declarations, method_of = corpus.codebase.declarations, np.full_like(corpus.indices, -1)
    for level in (methods, types):
        members = [declarations[number] for number in level.numbers.tolist()]
        level.traits = traits_of(level.name == "method", members, checkpoint)
    method_of[methods.numbers] = np.arange(len(methods))
    checkpoint()
    _link(methods, types, relations, method_of, corpus.type_of, checkpoint)


def saturated(totals: Sparse, usual_length: float, penalty: float) -> Sparse:
    """BM25's term frequencies, in 0..1."""
    lengths = np.diff(totals.indptr)
    damping = (1.2 * (1 - penalty + penalty * lengths / usual_length)).astype(np.float32)
    return with_data(totals, totals.data / (totals.data + np.repeat(damping, lengths)))


def _level(
    name: LevelName,
    numbers: Ints,
    is_test: Flags,
    found: Counts,
    lexicon: Lexicon,
    checkpoint: Callable[[], None],
) -> Level:
    terms, usual_length = found.terms, lexicon.usual_lengths[LEVELS.index(name)]
    steps, in_name, in_owner, squares = [], [], [], []
    # In blocks, since the floats in between would take more memory than the result.
    for start in range(0, len(numbers) or 1, _MEMBERS_PER_BLOCK):
        checkpoint()
        block = terms[start : start + _MEMBERS_PER_BLOCK]
        totals = with_data(block, count_of(block.data))
        shares = saturated(totals, usual_length, _LENGTH_PENALTY[name]).data
        steps.append(np.ceil(shares / _KEYWORD_STEP).astype(np.uint8))
        in_name.append(with_data(block, is_in("name", block.data)) @ lexicon.rarity)
        in_owner.append(with_data(block, is_in("owner", block.data)) @ lexicon.rarity)
        squares.append(with_data(block, np.log1p(totals.data) ** 2) @ lexicon.rarity**2)
    checkpoint()
    keywords = csr_array((np.concatenate(steps), terms.indices, terms.indptr), terms.shape)
    sizes = {"name": np.concatenate(in_name) + 1, "owner": np.concatenate(in_owner) + 1}
    lengths = np.sqrt(np.concatenate(squares)) + 1
    return Level(name, numbers, is_test, terms, found.phrases, keywords.T.tocsr(), sizes, lengths)


def _link(
    methods: Level,
    types: Level,
    relations: Relations,
    method_of: Ints,
    type_of: Ints,
    checkpoint: Callable[[], None],
) -> None:
    def matrix(edges: Edges, index_of: Ints, size: int) -> Sparse:
        checkpoint()
        sources, ends = index_of[np.array(edges.sources)], index_of[np.array(edges.ends)]
        return counts(np.where(sources == ends, -1, sources), ends, (size, size))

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
        checkpoint()
        users = uses[level.name].T.tocoo()
        from_test = level.is_test[users.col] & ~level.is_test[users.row]
        related = {
            "callees": uses[level.name],
            "callers": counts(users.row[~from_test], users.col[~from_test], users.shape),
            "tests": counts(users.row[from_test], users.col[from_test], users.shape),
            "supers": extends[level.name],
            "subs": extends[level.name].T.tocsr(),
        }
        level.neighbours = {name: (level.name, each.astype(bool)) for name, each in related.items()}
    checkpoint()
    owner = counts(np.arange(len(methods)), type_of[methods.numbers], (len(methods), len(types)))
    methods.neighbours["family"] = ("type", owner)
    types.neighbours["family"] = ("method", owner.T.tocsr())
