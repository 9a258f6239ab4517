"""Requirements and searches as vectors of terms and of meaning."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from reqlens.embedding.text import prose_text
from reqlens.ranking.arrays import (
    Embed,
    Floats,
    Ints,
    Sparse,
    counts,
    counts_by_row,
    unit_rows,
    with_data,
)
from reqlens.ranking.counting import PHRASES, phrase_columns
from reqlens.ranking.lexicon import Lexicon
from reqlens.ranking.terms import matchable_words
from reqlens.ranking.vectors import centred
from reqlens.requirements.model import Requirement, RequirementSet

_MOST_CHARACTERS = 20_000
_TITLE_WEIGHT = 2
# Not all of it: what they share also tells whether they are about this code at all.
_CENTRING = 0.85
_SENTENCE_END = re.compile(r"(?<=[^\W\d][.!?;])\s+|\n\s*(?=\n|[-*•\d\[A-Z])")


class Question(NamedTuple):
    """What is looked for. An id is never part of it."""

    title: str
    text: str = ""

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.text}"[:_MOST_CHARACTERS]

    @property
    def headline(self) -> str:
        """The title, or else the first sentence."""
        sentences = _SENTENCE_END.split(self.text[:_MOST_CHARACTERS])
        first = next((each for each in sentences if len(each.split()) > 1), self.text)
        return (self.title or first)[:_MOST_CHARACTERS]


def ranked_requirements(requirements: RequirementSet) -> list[Requirement]:
    """All but abandoned ones, and those whose `Needs` asks for a design, say, and for no code."""
    return [
        each
        for each in requirements.requirements
        if not each.is_abandoned
        if not each.needs or any(need == "impl" or "test" in need for need in each.needs)
    ]


def words_in(questions: Sequence[Question]) -> Iterator[str]:
    for question in questions:
        yield from matchable_words(question.whole)


@dataclass(frozen=True)
class Queries:
    # Queries x terms. `whole` and `headline` are unit TF-IDF vectors, and `keywords` mixes them
    # with like terms. The others say in 0..1 whether a term, or one like it, is in the query.
    terms: dict[str, Sparse]
    phrases: Sparse
    # The encoder's unit vector of each text, and what is sought in code: mostly that text and
    # somewhat its headline, less what all the queries share.
    whole: Floats
    meaning: Floats
    traits: dict[str, Floats]

    def __len__(self) -> int:
        return int(self.phrases.shape[0])

    @cached_property
    def dense_terms(self) -> tuple[Ints, dict[str, Floats]]:
        """The same tables over just the terms that occur, and each term's column there or 0."""
        occurring = np.unique(self.terms["has_like"].indices)
        slots = np.zeros(self.terms["has_like"].shape[1], np.int32)
        slots[occurring] = np.arange(1, len(occurring) + 1)
        tables = {}
        for name in ("whole", "headline", "has_like"):
            table = self.terms[name]
            tables[name] = np.zeros((len(self), len(occurring) + 1), np.float32)
            rows = np.repeat(np.arange(len(self)), np.diff(table.indptr))
            tables[name][rows, slots[table.indices]] = table.data
        return slots, tables

    def part(self, rows: slice | Ints) -> "Queries":
        if len(np.arange(len(self))[rows]) == len(self):
            return self
        return Queries(
            {name: table[rows] for name, table in self.terms.items()},
            self.phrases[rows],
            self.whole[rows],
            self.meaning[rows],
            {name: values[rows] for name, values in self.traits.items()},
        )


def build_queries(
    questions: Sequence[Question],
    lexicon: Lexicon,
    embed: Embed,
    checkpoint: Callable[[], None] = lambda: None,
) -> Queries:
    whole, headlines, texts = [], [], list[str]()
    for question in questions:
        checkpoint()
        both = question.whole, question.headline
        whole.append(matchable_words(both[0]))
        headlines.append(matchable_words(both[1]))
        texts += map(prose_text, both)
    index = {word: n for n, word in enumerate(sorted({w for words in whole for w in words}))}
    columns = lexicon.columns(list(index))
    term_of = counts(np.arange(len(index)), columns, (len(index), len(lexicon)))
    whole_words, headline_words = _word_counts(whole, index), _word_counts(headlines, index)
    whole_words += (_TITLE_WEIGHT - 1) * headline_words
    whole_terms, has_word = whole_words @ term_of, whole_words.sign()
    # 1 for a word that sets a requirement apart, near 0 for one that a template gives them all.
    holders = np.bincount(whole_terms.indices, minlength=len(lexicon))
    distinction = (1 - holders * (len(questions) > 1) / (len(questions) + 8)).astype(np.float32)
    weights = lexicon.rarity * distinction**2
    like = lexicon.like(list(index), embed)

    def tf_idf(term_counts: Sparse) -> Sparse:
        found = (weights * lexicon.in_code)[term_counts.indices]
        return unit_rows(with_data(term_counts, np.log1p(term_counts.data) * found))

    def presence(term_counts: Sparse) -> Sparse:
        term_counts.sort_indices()
        return with_data(
            term_counts, np.minimum(term_counts.data, 1) * distinction[term_counts.indices]
        )

    terms = {
        "whole": tf_idf(whole_terms),
        "headline": tf_idf(headline_words @ term_of),
        "has": presence(whole_terms),
        "has_like": presence(has_word @ like),
    }
    expanded = tf_idf(whole_words @ like)
    terms["keywords"] = 0.55 * terms["whole"] + 0.2 * terms["headline"] + 0.25 * expanded
    checkpoint()
    sequences = [columns[[index[word] for word in words]] for words in whole]
    is_known = np.append(lexicon.in_code, False)[columns]
    traits = {
        "length": np.log1p(whole_words.sum(axis=1)),
        "has_title": np.array([bool(each.title and each.text) for each in questions], np.float32),
        "known_words": _share(has_word, is_known.astype(np.float32)),
        "known_headline": _share(headline_words.sign(), is_known.astype(np.float32)),
    }
    phrases, vectors = _phrases(sequences, weights), embed(texts)
    own, own_headlines = (centred(vectors[first::2], _CENTRING) for first in (0, 1))
    return Queries(terms, phrases, vectors[::2].copy(), (3 * own + own_headlines) / 4, traits)


def _phrases(sequences: list[Ints], weights: Floats) -> Sparse:
    """Each pair of neighbouring terms weighs as much as the two together."""
    columns: list[Ints] = [np.zeros(0, np.int64)]
    values: list[Floats] = [np.zeros(0, np.float32)]
    for terms in sequences:
        pairs, at = np.unique(
            phrase_columns(terms[:-1], terms[1:], len(weights)), return_index=True
        )
        at = at[pairs >= 0]
        columns.append(pairs[pairs >= 0])
        values.append(weights[terms[at]] + weights[terms[at + 1]])
    starts = np.cumsum([len(each) for each in columns])
    return csr_array(
        (np.concatenate(values), np.concatenate(columns), starts), (len(sequences), PHRASES)
    )


def _word_counts(texts: list[list[str]], index: dict[str, int]) -> Sparse:
    return counts_by_row([[index.get(word, -1) for word in words] for words in texts], len(index))


def _share(words: Sparse, values: Floats) -> Floats:
    return np.asarray((words @ values) / np.maximum(words.sum(axis=1), 1), np.float32)
