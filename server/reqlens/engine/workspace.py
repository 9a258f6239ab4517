"""One root folder, from its files to snapshots: a quick step after an edit, then a full pass."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from reqlens.base.paths import named_in_settings
from reqlens.base.problems import InputError
from reqlens.base.settings import Settings
from reqlens.code.ends import code_end
from reqlens.code.model import CodeFile
from reqlens.embedding.encoder import model_stamp
from reqlens.engine.children import ChildFinder
from reqlens.engine.commits import CommitReader
from reqlens.engine.index import Counted, Index
from reqlens.engine.remembered import Remembered
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import SourceReader, Sources
from reqlens.ranking.arrays import Ints
from reqlens.ranking.matching import Matches, search_keywords
from reqlens.ranking.queries import ranked_requirements
from reqlens.ranking.ranking import Ranking
from reqlens.ranking.suggestions import Suggestions
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Progress, Workers

# With more than this to embed, open files get a first ranking before the rest is done.
_LONG_WAIT = 6000
_SAMPLE = 1000


def model_folder(root: Path, settings: Settings) -> Path | None:
    """None for the shipped model."""
    return named_in_settings(root, settings.model) if settings.model else None


class Workspace:
    """Used from one thread. Its snapshots may go to any."""

    def __init__(self, reader: SourceReader, cache: Cache, workers: Workers) -> None:
        self.reader, self._cache, self._workers = reader, cache, workers
        self.snapshot = Snapshot(Sources(reader.root))
        self._commits = CommitReader(reader.root, cache)
        self._children = ChildFinder()
        self._index: Index | None = None
        self._remembered: Remembered | None = None
        self._embedded_before = 0
        # What edits are scored against, and the requirements' ids then.
        self._matches: tuple[Matches, list[str]] | None = None
        # Each file as it was when its suggestions were made.
        self._scored: dict[str, CodeFile] = {}
        # What the last ready snapshot was made from.
        self._ranked_from: object = None

    @property
    def embedded(self) -> int:
        return self._embedded_before + (self._index.embedded if self._index else 0)

    def glance(self) -> Snapshot:
        """Bring the open files up to date at once, and leave all else for `settle`."""
        self.reader.read_all_but_java()
        sources, last = self.reader.sources(), self.snapshot
        if last.stage == "ready" and sources is last.sources:
            return last
        suggestions = last.suggestions
        if last.stage in ("opening", "searchable") and not self._matches:
            self._remembered = self._remembered or Remembered(sources, self._cache)
            suggestions = self._remembered.still_true(sources)
        for path in self.reader.buffers.keys() & sources.codebase.files.keys():
            suggestions = self._rescore(path, sources, suggestions)
        stage = "edited" if last.stage == "ready" else last.stage
        return self._publish(replace(last, sources=sources, stage=stage, suggestions=suggestions))

    def settle(self, progress: Progress, is_watched: bool = True) -> Iterator[Snapshot]:
        """Ever better snapshots, of which the last is ready. Unwatched, it is the only one."""
        sources = self.reader.read(progress)
        try:
            yield from self._rank(sources, progress, is_watched)
        except InputError:
            # What people confirmed needs no model, and is shown although the model is unusable.
            self._matches = self._remembered = None
            yield self._publish(Snapshot(sources, "searchable"))
            raise

    def _rank(self, sources: Sources, progress: Progress, is_watched: bool) -> Iterator[Snapshot]:
        index = self.index_for(sources)
        counted = index.count_words(sources, progress)
        if is_watched and self.snapshot.stage in ("opening", "searchable"):
            search = partial(search_keywords, corpus=counted.corpus)
            yield self._publish(
                replace(self.snapshot, sources=sources, stage="searchable", search=search)
            )
        counted = index.connect(counted, progress)
        ids = [requirement.id for requirement in ranked_requirements(sources.requirements)]
        if is_watched and not self._matches and ids:
            missing = index.unembedded(counted.keys, progress)
            if len(missing) > _LONG_WAIT:
                self._match_a_sample(counted, missing, ids, progress)
                yield self.glance()
        matches = index.match_all(counted, progress)
        mentions = self._commits.mentions(sources, progress)
        if self.snapshot.stage == "ready" and self._ranked_from == (sources, matches, mentions):
            yield self.snapshot
            return
        cutoff, checkpoint = sources.settings.suggestions.cutoff, partial(progress, "Ranking", 0, 0)
        ranking = Ranking(ids, matches, sources.evidence, mentions, checkpoint)
        suggestions = Suggestions(ranking.suggestions(cutoff, checkpoint))
        children = self._children.suggest(sources, index, progress)
        self._matches, self._scored = (matches, ids), dict(sources.codebase.files)
        search = partial(index.search, counted.corpus, matches.vectors)
        self._ranked_from = None
        yield self._publish(
            Snapshot(sources, "ready", suggestions, counted.relations, ranking, search, children)
        )
        self._remembered = None
        Remembered(sources, self._cache).store(sources, suggestions, checkpoint)
        index.store(sources.root, counted, matches, progress)
        self._ranked_from = (sources, matches, mentions)
        self._cache.trim()

    def searchable(self, progress: Progress) -> Snapshot:
        """All that a search by free text needs: the requirements are not ranked."""
        sources = self.reader.read(progress)
        index = self.index_for(sources)
        counted = index.count(sources, progress)
        index.embed_all(counted, progress)
        source = index.shortlister(replace(counted, questions=[]), progress)
        index.store(sources.root, counted, None, progress)
        self._cache.trim()
        search = partial(index.search, counted.corpus, source.vectors)
        return Snapshot(sources, "searchable", search=search)

    def index_for(self, sources: Sources) -> Index:
        """A new one whenever the model changes, so that two models' vectors never meet."""
        model = model_folder(sources.root, sources.settings)
        if not self._index or (self._index.model, self._index.stamp) != (model, model_stamp(model)):
            index, self._embedded_before = Index(model, self._cache, self._workers), self.embedded
            self._index, self._matches = index, None
        return self._index

    def _publish(self, snapshot: Snapshot) -> Snapshot:
        self.snapshot = snapshot
        return snapshot

    def _match_a_sample(
        self, counted: Counted, missing: Ints, ids: list[str], progress: Progress
    ) -> None:
        """Enough vectors to know what is usual here, so that one file can be judged."""
        assert self._index
        sample = missing[np.linspace(0, len(missing) - 1, _SAMPLE, dtype=np.int64)]
        self._index.embed(counted.corpus.codebase, counted.keys, sample.tolist(), progress)
        self._matches = (self._index.match(counted, progress), ids)

    def _rescore(self, path: str, sources: Sources, suggestions: Suggestions) -> Suggestions:
        """New suggestions for the declarations of a file that changed. The others keep theirs."""
        file, before = sources.codebase.files[path], self._scored.get(path)
        if not self._matches or not self._index or file == before:
            return suggestions
        known = before.declarations if before else ()
        old = {(each.full_name, each.fingerprint, each.doc) for each in known}
        changed = {
            code_end(path, each.full_name)
            for each in file.declarations
            if (each.full_name, each.fingerprint, each.doc) not in old
        }
        self._scored[path] = file
        earlier, ids = self._matches
        if not changed or not ids:
            return suggestions
        return suggestions.replacing(
            changed, self._index.suggest_for(changed, sources, earlier, ids)
        )
