"""Suggestions for the time before a workspace's first ranking."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from reqlens.engine.embedder import METHODS_EMBEDDED
from reqlens.engine.incremental import patched
from reqlens.engine.memo import Memo
from reqlens.engine.refresh import RESULTS, Refresh, current_questions
from reqlens.engine.sources import Sources
from reqlens.links.ends import as_code
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.matches import match
from reqlens.ranking.ranking import Results, Team, rank
from reqlens.ranking.suggestions import Suggestion, Suggestions

# With more than this to embed, open files get suggestions before the rest is done.
_LONG_WAIT = 6000
_SAMPLE = 1000
_REQUIREMENTS_PER_FILE = 24


class Preview:
    """After a restart they are the saved ones. At a first start, open files are ranked alone."""

    def __init__(self, memo: Memo) -> None:
        self._memo = memo
        self._saved = replace(memo.find(RESULTS, None, Results) or Results(), scored={})
        self._sample: tuple[Refresh, Corpus] | None = None
        self._by_file: dict[str, list[Suggestion]] = {}

    def embed_a_sample(self, refresh: Refresh) -> None:
        """Enough vectors to know what is usual here, so that one file can be judged."""
        keys = refresh.term_index.documents.measures["text_key"]
        if self._saved.questions or not refresh.questions or len(keys) <= _LONG_WAIT:
            return
        chosen = np.linspace(0, len(keys) - 1, _SAMPLE, dtype=np.int64)
        sample = np.zeros_like(keys)
        sample[chosen] = keys[chosen]
        before = self._memo.runs[METHODS_EMBEDDED]
        corpus = refresh.corpus_with(sample)
        # If the cache had most of these, it has most of the others.
        if self._memo.runs[METHODS_EMBEDDED] - before > _SAMPLE // 4:
            self._sample = (refresh, corpus)

    def suggestions(self, sources: Sources, open_paths: Iterable[str]) -> Suggestions:
        if self._sample:
            for path in open_paths:
                if path not in self._by_file:
                    self._by_file[path] = _suggestions_in(path, *self._sample)
            return Suggestions.of(each for found in self._by_file.values() for each in found)
        questions, cutoff = (
            current_questions(self._memo, sources),
            sources.settings.suggestions.cutoff,
        )
        return self._memo.get(
            "saved suggestions",
            (self._saved, questions, cutoff),
            lambda: Suggestions.of(
                each
                for name, found in self._saved.suggestions.items()
                if questions.get(name) == self._saved.questions[name]
                for each in found
                if each.passes(cutoff)
            ),
        )


def _suggestions_in(path: str, refresh: Refresh, corpus: Corpus) -> list[Suggestion]:
    """Only the requirements whose words fit the file best are ranked."""
    if not (file := refresh.files.get(path)) or not file.declarations:
        return []
    queries, sources = refresh.queries(corpus), refresh.sources
    corpus = patched(corpus, refresh.names, {path: file}, refresh.models)
    fits = corpus.patch.keyword_scores(queries.keywords).max(axis=1)
    rows = np.sort(np.argsort(-fits, kind="stable")[:_REQUIREMENTS_PER_FILE])
    ids = list(refresh.questions)
    matches = match(corpus, [ids[row] for row in rows], queries.take(rows), refresh.models.weights)
    results = rank(
        corpus, matches, Team.of(sources.evidence, {}, sources.settings.suggestions.cutoff)
    )
    found = (each for listed in results.suggestions.values() for each in listed)
    return [each for each in found if as_code(each.end).path == path]
