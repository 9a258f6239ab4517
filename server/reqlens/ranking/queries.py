"""Requirements and searches as vectors of terms and of meaning."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log1p
from typing import NamedTuple

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.embedding.batches import quantised
from reqlens.embedding.text import prose_text
from reqlens.ranking.arrays import Embed, Floats, Ints, Sparse, best_columns, blocks, from_rows
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.glossary import in_words_of_code
from reqlens.ranking.terms import matchable_words, stems
from reqlens.ranking.thesaurus import Likeness
from reqlens.ranking.vectors import Vectors, centre_of, normalised
from reqlens.requirements.model import RequirementSet

# The rows of `Query.weights`. The first two are unit TF-IDF vectors, and KEYWORDS mixes them with
# like terms. The others say in 0..1 whether a term, or one like it, is in the query.
WHOLE, HEADLINE, KEYWORDS, HAS, HAS_LIKE = range(5)
# From this weight in HAS_LIKE, a term stands for one of the query's.
LEAST_LIKENESS = 0.4
QUERY_TRAITS = ("length", "has_title", "known_words", "known_headline")

_MOST_CHARACTERS = 20_000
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


def questions_of(requirements: RequirementSet) -> dict[str, Question]:
    """By id. Not of abandoned ones, nor of those whose `Needs` asks for a design and no code."""
    return {
        each.id: Question(each.title, each.text)
        for each in requirements.requirements
        if not each.is_abandoned
        if not each.needs or any(need == "impl" or "test" in need for need in each.needs)
    }


@dataclass(frozen=True, eq=False)
class QueryStatistics:
    """What the questions have in common. An edited one is weighed by those of the last refresh."""

    count: int
    # By term: 1 if it sets a requirement apart, near 0 if a template gives it to them all.
    distinction: dict[str, float]
    # Of the vectors of the whole texts, and of the headlines.
    centres: Floats


@dataclass(frozen=True, eq=False)
class Query:
    question: Question
    # In ascending order: its terms and those like them.
    columns: Ints
    weights: Floats
    # Its terms that the code lacks.
    unknown_terms: list[str]
    # The encoder's unit vector of its text, and what is sought in code: mostly that text and
    # somewhat its headline, less what all the questions share.
    whole: Floats
    meaning: Floats
    traits: tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class Queries:
    """Each table has a row for each of them."""

    each: list[Query]
    statistics: QueryStatistics
    width: int

    def __len__(self) -> int:
        return len(self.each)

    def take(self, rows: slice | Ints) -> "Queries":
        chosen = self.each[rows] if isinstance(rows, slice) else [self.each[row] for row in rows]
        return self if chosen == self.each else Queries(chosen, self.statistics, self.width)

    def nearest_among(self, others: "Queries", most: int) -> Ints:
        """For each, rows of the others, the most similar first."""
        parts = (self.own_parts[rows] for rows in blocks(len(self), len(others)))
        return np.concatenate([best_columns(each @ others.own_parts.T, most) for each in parts])

    def terms(self, kind: int) -> Sparse:
        columns = [query.columns for query in self.each]
        return from_rows(columns, [query.weights[kind] for query in self.each], self.width)

    @cached_property
    def keywords(self) -> Sparse:
        return self.terms(KEYWORDS)

    @cached_property
    def whole(self) -> Floats:
        return np.array([query.whole for query in self.each])

    @cached_property
    def own_parts(self) -> Floats:
        """Unit vectors of what sets each apart from the rest."""
        return normalised(self.whole - self.statistics.centres[0])

    @cached_property
    def meanings(self) -> tuple[Vectors, Floats]:
        """Their directions and their lengths."""
        meanings = np.array([query.meaning for query in self.each])
        return Vectors.of(quantised(meanings)), np.linalg.norm(meanings, axis=1, keepdims=True)

    @cached_property
    def traits(self) -> dict[str, Floats]:
        table = np.array([query.traits for query in self.each], np.float32)
        return dict(zip(QUERY_TRAITS, table.T, strict=True))


def build_queries(
    questions: Sequence[Question],
    corpus: Corpus,
    embed: Embed,
    statistics: QueryStatistics | None = None,
) -> Queries:
    """Without statistics, those of these questions are measured."""
    texts = [text for each in questions for text in (each.whole, each.headline)]
    texts = [in_words_of_code(text, corpus.vocabulary) for text in texts]
    words_by_text = [matchable_words(text) for text in texts]
    words = sorted(set[str]().union(*words_by_text))
    vectors = embed([*map(prose_text, texts), *words])
    likes = corpus.thesaurus.like(words, vectors[len(texts) :], corpus.vocabulary)
    vectors = vectors[: len(texts)].reshape(len(questions), 2, vectors.shape[1])
    term_of = dict(zip(words, stems(words), strict=True))
    if statistics is None:
        holders = Counter(t for each in words_by_text[::2] for t in {term_of[w] for w in each})
        shared = holders if len(questions) > 1 else {}
        distinction = {term: 1 - count / (len(questions) + 8) for term, count in shared.items()}
        statistics = QueryStatistics(len(questions), distinction, centre_of(vectors))
    own = normalised(vectors - _CENTRING * statistics.centres)
    meanings = (3 * own[:, 0] + own[:, 1]) / 4
    weigher = _Weigher(corpus, statistics, term_of, dict(zip(words, likes, strict=True)))
    queries = []
    for row, question in enumerate(questions):
        checkpoint("Reading requirements", row, len(questions))
        whole, headline = words_by_text[2 * row : 2 * row + 2]
        queries.append(
            weigher.query(question, whole, headline, vectors[row, 0].copy(), meanings[row])
        )
    return Queries(queries, statistics, corpus.vocabulary.width)


@dataclass(frozen=True)
class _Weigher:
    corpus: Corpus
    statistics: QueryStatistics
    # These two are by word.
    term_of: Mapping[str, str]
    likes: Mapping[str, Likeness]

    def query(
        self,
        question: Question,
        words: list[str],
        headline: list[str],
        whole: Floats,
        meaning: Floats,
    ) -> Query:
        vocabulary = self.corpus.vocabulary
        column_of = {w: vocabulary.column_of.get(self.term_of[w], -1) for w in words + headline}
        columns, counts = self._counts(Counter(words + headline), Counter(headline), column_of)
        distinctions = [self.statistics.distinction.get(vocabulary.terms[c], 1) for c in columns]
        distinction = np.array(distinctions, np.float32)
        worth = self.corpus.statistics.rarity[columns] * distinction**2
        weights = np.empty_like(counts)
        weights[:HAS] = normalised(np.log1p(counts[:HAS]) * worth)
        weights[KEYWORDS] = (
            0.55 * weights[WHOLE] + 0.2 * weights[HEADLINE] + 0.25 * weights[KEYWORDS]
        )
        weights[HAS:] = np.minimum(counts[HAS:], 1) * distinction
        unknown = {word for word, column in column_of.items() if column < 0}
        traits = (
            log1p(len(words) + len(headline)),
            float(bool(question.title and question.text)),
            len(column_of.keys() - unknown) / max(len(column_of), 1),
            len(set(headline) - unknown) / max(len(set(headline)), 1),
        )
        return Query(
            question=question,
            columns=columns,
            weights=weights,
            unknown_terms=sorted({self.term_of[word] for word in unknown}),
            whole=whole,
            meaning=meaning,
            traits=traits,
        )

    def _counts(
        self, words: Counter[str], headline: Counter[str], column_of: Mapping[str, int]
    ) -> tuple[Ints, Floats]:
        """How often each term occurs, in the rows of `Query.weights`. The headline counts twice."""
        counts: dict[int, list[float]] = {}
        for word, count in words.items():
            for column, likeness in self.likes[word].items():
                row = counts.setdefault(column, [0, 0, 0, 0, 0])
                row[KEYWORDS] += count * likeness
                row[HAS_LIKE] += likeness
            if column_of[word] >= 0:
                row = counts[column_of[word]]
                row[WHOLE] += count
                row[HEADLINE] += headline[word]
                row[HAS] = 1
        columns = sorted(counts)
        table = np.array([counts[column] for column in columns], np.float32).reshape(-1, 5)
        return np.array(columns, np.int32), table.T.copy()
