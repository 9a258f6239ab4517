"""Takes a workspace's sources through the encoder and the ranker, redoing only what changed."""

import os
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd
from reqlens.code.relations import Relations, relate
from reqlens.embedding.encoder import model_stamp
from reqlens.embedding.text import code_text
from reqlens.engine.prepared import Preparer, text_keys
from reqlens.engine.sources import Sources
from reqlens.engine.stored import Pass, StoredPass
from reqlens.engine.vectors import VectorStore, keys_of
from reqlens.ranking.arrays import Floats, Ints, row_columns
from reqlens.ranking.corpus import Corpus, add_structure, build_corpus
from reqlens.ranking.first_stage import Yardsticks
from reqlens.ranking.levels.refining import suggest_children
from reqlens.ranking.matching import Matches, match, match_few, search
from reqlens.ranking.queries import (
    Question,
    build_queries,
    ranked_requirements,
    words_in,
)
from reqlens.ranking.shortlist import Shortlister
from reqlens.ranking.suggestions import Suggestion
from reqlens.ranking.vectors import CodeVectors
from reqlens.ranking.weights import SHIPPED_WEIGHTS, Weights, load_weights
from reqlens.requirements.model import Requirement
from reqlens.runtime.cache import Cache, key_for
from reqlens.runtime.workers import Progress, Workers, no_progress

_MOST_SURROUNDING_FILES = 24


@dataclass(frozen=True, eq=False)
class Counted:
    """Code that can be searched by keywords."""

    # Differs whenever a ranking could.
    essence: bytes
    questions: Sequence[Question]
    corpus: Corpus
    # By declaration number: the key of its encoder text, or 0.
    keys: Ints
    # None until the corpus has its structure too.
    relations: Relations | None = None
    # What it came from, if it came from the cache.
    stored: Pass | None = None


class Index:
    def __init__(self, model: Path | None, cache: Cache, workers: Workers) -> None:
        self.model, self.stamp = model, model_stamp(model)
        # Methods sent through the encoder.
        self.embedded = 0
        self._cache, self._is_stored = cache, False
        self._preparer = Preparer(cache, workers)
        self._code, self._prose = (VectorStore(model, self.stamp, cache, workers) for _ in range(2))
        self._counted: Counted | None = None
        # Those of `_counted`, once all its code has been embedded.
        self._matches: Matches | None = None
        self._related: tuple[Codebase, Relations] | None = None

    @cached_property
    def weights(self) -> Weights:
        return load_weights(Path(os.environ.get("REQLENS_RANKER") or SHIPPED_WEIGHTS))

    def count(self, sources: Sources, progress: Progress) -> Counted:
        return self.connect(self.count_words(sources, progress), progress)

    def connect(self, counted: Counted, progress: Progress) -> Counted:
        if not counted.relations:
            codebase, checkpoint = (
                counted.corpus.codebase,
                partial(progress, "Following calls", 0, 0),
            )
            relations = relate(codebase, checkpoint, self._related)
            self._related = (codebase, relations)
            add_structure(counted.corpus, relations, checkpoint)
            counted = self._counted = replace(counted, relations=relations)
        return counted

    def count_words(self, sources: Sources, progress: Progress) -> Counted:
        codebase, requirements = sources.codebase, sources.requirements
        prepared = self._preparer.prepare(codebase, progress)
        self._preparer.keep_only(codebase)
        questions = [Question(each.title, each.text) for each in ranked_requirements(requirements)]
        essence = key_for(
            b"".join(each.essence for each in prepared),
            repr(
                (
                    codebase.paths,
                    [*filter(codebase.is_test, codebase.files)],
                    questions,
                    self.weights,
                )
            ),
            self._code.encoder.identity,
        )
        if not self._counted or self._counted.essence != essence:
            # A pass that was cancelled is of no more use, and takes much memory.
            self._counted = self._matches = None
            checkpoint = partial(progress, "Counting words", 0, 0)
            keys = np.array(text_keys(prepared), np.int64)
            if stored := StoredPass(self._cache, sources.root, essence, checkpoint).read():
                corpus = Corpus(codebase, *stored.corpus)
                self._counted = Counted(essence, questions, corpus, keys, stored.relations, stored)
                self._related = (codebase, stored.relations)
            else:
                words = [each.words for each in prepared]
                corpus = build_corpus(codebase, words, words_in(questions), checkpoint)
                self._counted = Counted(essence, questions, corpus, keys)
        return self._counted

    def store(
        self, root: Path, counted: Counted, matches: Matches | None, progress: Progress
    ) -> None:
        """Only the first pass is stored: after each edit that would wear the disk."""
        is_there = counted.stored and (counted.stored.matches or not matches)
        if counted.relations and not is_there and not self._is_stored:
            corpus = counted.corpus
            found = Pass(
                (corpus.lexicon, dict(corpus.levels), corpus.indices, corpus.type_of),
                counted.relations,
                (matches.queries, matches.sticks, matches.shortlists, matches.probabilities)
                if matches
                else None,
            )
            checkpoint = partial(progress, "Storing the index", 0, 0)
            StoredPass(self._cache, root, counted.essence, checkpoint).write(found)
        self._is_stored = True

    def unembedded(self, keys: Ints, progress: Progress) -> Ints:
        """The numbers of the declarations that have no vector in memory or in the cache."""
        missing = self._code.load(keys[keys != 0], progress)
        return np.flatnonzero(np.isin(keys, missing))

    def embed(
        self, codebase: Codebase, keys: Ints, numbers: Iterable[int], progress: Progress
    ) -> None:
        by_key = {int(keys[number]): codebase.declarations[number] for number in numbers}
        finished = 0

        def report(batch: Sequence[int]) -> None:
            nonlocal finished
            finished += len(batch)
            self.embedded += sum(by_key[key].is_method for key in batch)
            progress("Embedding code", finished, len(by_key))

        self._code.embed(list(by_key), lambda key: code_text(by_key[key]), report)

    def embed_all(self, counted: Counted, progress: Progress) -> None:
        missing = self.unembedded(counted.keys, progress).tolist()
        self.embed(counted.corpus.codebase, counted.keys, missing, progress)

    def vectors(self, corpus: Corpus, keys: Ints) -> CodeVectors:
        return self._code.for_ranking({n: keys[each.numbers] for n, each in corpus.levels.items()})

    def shortlister(self, counted: Counted, progress: Progress) -> Shortlister:
        """Uses the vectors that there are so far."""
        self._code.shed(counted.keys)
        used, checkpoint = list[str](), partial(progress, "Ranking", 0, 0)

        def embed(texts: Sequence[str]) -> Floats:
            checkpoint()
            used.extend(texts)
            return self._prose.vectors_of(texts, progress)

        queries = build_queries(counted.questions, counted.corpus.lexicon, embed, checkpoint)
        self._prose.shed(keys_of(used))
        checkpoint()
        vectors = self.vectors(counted.corpus, counted.keys)
        return Shortlister(counted.corpus, vectors, queries, Yardsticks(len(queries)))

    def match_all(self, counted: Counted, progress: Progress) -> Matches:
        """For the latest `count`."""
        if not self._matches:
            self.embed_all(counted, progress)
            self._matches = self.match(counted, progress)
        return self._matches

    def match(self, counted: Counted, progress: Progress) -> Matches:
        if counted.stored and counted.stored.matches:
            vectors = self.vectors(counted.corpus, counted.keys)
            return Matches(counted.corpus, vectors, *counted.stored.matches)
        source = self.shortlister(counted, progress)
        return match(source, self.weights, partial(progress, "Ranking", 0, 0))

    def suggest_for(
        self, changed: Set[CodeEnd], sources: Sources, earlier: Matches, ids: Sequence[str]
    ) -> Iterator[Suggestion]:
        """Score some declarations now, among their neighbours, by an earlier pass's statistics."""
        codebase, edited = sources.codebase, {end.path for end in changed}
        paths = edited.union(*(_surroundings(path, earlier.corpus) for path in edited))
        files = {path: codebase.files[path] for path in sorted(paths) if path in codebase.files}
        few = Codebase(files)
        prepared = self._preparer.prepare(few, no_progress)
        keys = np.array(text_keys(prepared), np.int64)
        own = (number for path in edited for number in few.numbers_in(path))
        numbers = np.array([n for n in own if few.end_at(n) in changed], np.int64)
        missing = np.intersect1d(self.unembedded(keys, no_progress), numbers)
        self.embed(few, keys, missing.tolist(), no_progress)
        words = [each.words for each in prepared]
        corpus = build_corpus(few, words, earlier.corpus.lexicon)
        add_structure(corpus, relate(few))
        matches, rows = match_few(
            numbers, corpus, self.vectors(corpus, keys), earlier, self.weights
        )
        return matches.above(sources.settings.suggestions.cutoff, [ids[row] for row in rows])

    def suggest_children(
        self,
        upper: Sequence[Requirement],
        lower: Sequence[Requirement],
        cutoff: float,
        most: int,
        progress: Progress,
    ) -> list[Suggestion]:
        embed, checkpoint = (
            partial(self._prose.vectors_of, progress=progress),
            partial(progress, "Ranking", 0, 0),
        )
        formula = self.weights.levels
        return list(suggest_children(upper, lower, embed, formula, cutoff, most, checkpoint))

    def search(
        self, corpus: Corpus, vectors: CodeVectors, text: str, most: int
    ) -> list[Suggestion]:
        """Safe to call from any thread, once a lexicon has been through `shortlister`."""
        return search(text, most, corpus, vectors, self.weights, self._code.encoder.embed)


def _surroundings(path: str, corpus: Corpus) -> list[str]:
    """The files of the types that a file's types use, or are used by."""
    types, codebase = corpus.levels["type"], corpus.codebase
    own = np.flatnonzero(np.isin(types.numbers, codebase.numbers_in(path))).tolist()
    found = [
        codebase.end_at(types.numbers[member]).path
        for relation in ("supers", "callers", "callees", "tests")
        for each in own
        for member in row_columns(types.neighbours[relation][1], each)[:8]
    ]
    return list(dict.fromkeys(found))[:_MOST_SURROUNDING_FILES]
