"""The steps from a workspace's sources to its ranking, with all statistics measured anew."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial

import msgspec

from reqlens.code.catalogue import Catalogue
from reqlens.code.names import Names
from reqlens.code.packed import HeldFile, PassingFiles, packed
from reqlens.code.relations import Relations
from reqlens.engine.children import suggested_children
from reqlens.engine.commits import History, read_history
from reqlens.engine.memo import BatchStep, Memo, Task
from reqlens.engine.models import Models, models_for
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.history.mentions import Mentions
from reqlens.ranking.arrays import Ints, Sparse
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.file_terms import FileTerms, packed_terms
from reqlens.ranking.hints import hints_of
from reqlens.ranking.matches import Matches, match
from reqlens.ranking.neighbours import neighbours_of
from reqlens.ranking.queries import Queries, Question, build_queries, questions_of
from reqlens.ranking.ranking import Ranking, Results, Team, rank
from reqlens.ranking.search import search
from reqlens.ranking.suggestions import Suggestion, Suggestions
from reqlens.ranking.term_index import TermIndex
from reqlens.ranking.thesaurus import Thesaurus
from reqlens.runtime.cache import key_for

RESULTS = "results"

_TERMS = BatchStep("Reading words", packed_terms, 48, 1500)


class Refresh:
    """For one state of the sources. Each property is a step, which runs when it is first needed."""

    def __init__(self, memo: Memo, sources: Sources) -> None:
        self.memo = memo
        self.sources = sources
        self.models = models_for(memo, sources.settings)
        self.questions = current_questions(memo, sources)
        self._code_key = key_for("\0".join(sources.java_keys), b"".join(sources.java_keys.values()))
        self._corpus_key = key_for(self._code_key, self.models.embedder.encoder.identity)
        self._queries_key = key_for(self._corpus_key, repr(self.questions))
        self._matches_key = key_for(self._queries_key, repr(self.models.weights))

    def searchable(self) -> Snapshot:
        """All that a search by free text needs: the requirements are not ranked."""
        return Snapshot(self.sources, "searchable", search=searcher(self.corpus, self.models))

    def ready(self) -> Snapshot:
        children = suggested_children(self.memo, self.sources, self.models)
        find = searcher(self.corpus, self.models)
        return Snapshot(self.sources, "ready", self.suggestions, self.ranking, find, children)

    @cached_property
    def files(self) -> PassingFiles:
        return self.sources.codebase.in_passing(self.sources.java_keys.keys())

    @property
    def has_corpus(self) -> bool:
        """Whether it is at hand, in memory or on disk."""
        return self.memo.find("corpus", self._corpus_key, Corpus) is not None

    @cached_property
    def catalogue(self) -> Catalogue:
        if self.has_corpus:
            return self.corpus.catalogue
        return self.memo.get("catalogue", self._code_key, lambda: Catalogue().updated(self.files))

    @cached_property
    def term_index(self) -> TermIndex:
        def count() -> TermIndex:
            return TermIndex.of(self.catalogue, self._file_terms())

        return self.memo.get("term index", self._code_key, count)

    @cached_property
    def names(self) -> Names:
        return self.memo.get("names", self._code_key, lambda: Names.of(self.catalogue, self.files))

    @cached_property
    def corpus(self) -> Corpus:
        def build() -> Corpus:
            return self.corpus_with(self.term_index.documents.measures["text_key"])

        return self.memo.saved("corpus", self._corpus_key, Corpus, build)

    def corpus_with(self, text_keys: Ints) -> Corpus:
        """By number. A declaration whose key is 0 gets no vector."""
        index, embedder = self.term_index, self.models.embedder
        relations, neighbours = self._graph
        compare_words = partial(Thesaurus.of, index, embedder.prose)
        thesaurus = self.memo.get("thesaurus", self._corpus_key, compare_words)
        vectors = embedder.code(self.names.__getitem__, text_keys)
        similarity = (embedder.encoder.similarity_floor, embedder.encoder.similarity_scale)
        return Corpus.of(index, relations, neighbours, vectors, thesaurus, similarity)

    def queries(self, corpus: Corpus) -> Queries:
        """They are the same whichever of its code has vectors."""
        questions, embed = list(self.questions.values()), self.models.embedder.prose
        build = partial(build_queries, questions, corpus, embed)
        return self.memo.get("queries", self._queries_key, build)

    @cached_property
    def matches(self) -> Matches | None:
        """None if there is no requirement, or no code."""
        if not self.questions or not any(self.corpus.pool_sizes):
            return None

        def compute() -> Matches:
            queries = self.queries(self.corpus)
            return match(self.corpus, list(self.questions), queries, self.models.weights)

        return self.memo.saved("matches", self._matches_key, Matches, compute)

    @cached_property
    def history(self) -> History:
        return read_history(self.memo, self.sources)

    @cached_property
    def mentions(self) -> Mentions:
        return self.history.mentions(self.sources.codebase)

    @cached_property
    def ranking(self) -> Ranking:
        sources, corpus, matches = self.sources, self.corpus, self.matches
        hints = hints_of(self.mentions, corpus.catalogue, sources.requirements, matches)
        team = Team.of(sources.evidence, hints, sources.settings.suggestions.cutoff)
        key = key_for(self._matches_key, team.spelt_out)
        results = self.memo.saved(RESULTS, key, Results, partial(rank, corpus, matches, team))
        return Ranking(corpus, matches, team, results)

    @cached_property
    def suggestions(self) -> Suggestions:
        results = self.ranking.results
        return self.memo.get(
            "suggestions", results, lambda: Suggestions().replacing(results.suggestions)
        )

    @cached_property
    def _graph(self) -> tuple[Relations, Sparse]:
        relate = partial(Relations().updated, self.names, self.files)
        relations = self.memo.get("relations", self._code_key, relate)
        return relations, neighbours_of(relations)

    def _file_terms(self) -> list[FileTerms]:
        terms: dict[str, FileTerms] = {}
        decoder = msgspec.msgpack.Decoder(FileTerms)

        def data_of(file: HeldFile) -> bytes:
            return packed(file).data

        def tasks() -> Iterator[Task[str, bytes]]:
            for path, file in self.files.held.items():
                key = key_for("terms", self.sources.java_keys[path])
                yield path, key, partial(data_of, file)

        def take(path: str, result: bytes) -> None:
            terms[path] = decoder.decode(result)

        self.memo.each(_TERMS, tasks(), len(self.files), take)
        # Embedding starts its own, and until then these would only hold memory.
        self.memo.workers.rest()
        return [terms[path] for path in self.files]


def current_questions(memo: Memo, sources: Sources) -> Mapping[str, Question]:
    return memo.get(
        "questions", (sources.requirements,), partial(questions_of, sources.requirements)
    )


def searcher(corpus: Corpus, models: Models) -> Callable[[str, int], list[Suggestion]]:
    """Any thread may call it."""
    return partial(search, corpus, models.weights, models.embedder.for_search)
