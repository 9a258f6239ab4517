"""A folder in an editor: when its ranking follows an edit, and when it is refreshed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from reqlens.base.problems import InputError
from reqlens.engine.children import suggested_children
from reqlens.engine.commits import read_history
from reqlens.engine.embedder import METHODS_EMBEDDED
from reqlens.engine.incremental import Changes, Ranked
from reqlens.engine.models import models_for
from reqlens.engine.preview import Preview
from reqlens.engine.reader import SourceReader
from reqlens.engine.refresh import Refresh, current_questions, searcher
from reqlens.engine.snapshot import Snapshot, Stage
from reqlens.engine.sources import Sources
from reqlens.ranking.first_search import search_unparsed
from reqlens.ranking.search import search_keywords

# More files, requirements and decisions than this wait for a pause.
_MOST_CHANGES_AT_ONCE = 5
# A small workspace is refreshed at every pause, and saving each would wear the disk.
_SECONDS_BETWEEN_SAVES = 600


class Workspace:
    """Used from one thread. Its snapshots may go to any.

    `update` follows each change. After a pause come `refresh`, if `needs_refresh`, and `finish`.
    """

    def __init__(
        self, reader: SourceReader, on_snapshot: Callable[[Snapshot], object] = lambda _: None
    ) -> None:
        self.reader = reader
        self.snapshot = Snapshot(Sources(reader.root))
        self._memo = reader.memo
        self._on_snapshot = on_snapshot
        self._ranked: Ranked | None = None
        self._preview: Preview | None = None
        self._next_save = 0.0

    @property
    def embedded(self) -> int:
        return self._memo.runs[METHODS_EMBEDDED]

    @property
    def has_drifted(self) -> bool:
        return bool(self._ranked and self._ranked.drift)

    def update(self) -> None:
        """Quick enough for every keystroke. It may be called from a checkpoint of `refresh`."""
        sources, last = self.reader.read_quickly(), self.snapshot
        if not self._ranked:
            self._preview = self._preview or Preview(self._memo)
            suggestions = self._preview.suggestions(sources, self.reader.buffers)
            self._publish(replace(last, sources=sources, suggestions=suggestions))
        elif sources is not last.sources or self._ranked.ranking is not last.ranking:
            changes = self._changes(self._ranked, sources)
            if len(changes.items) <= _MOST_CHANGES_AT_ONCE and self._ranked.has_statistics:
                self._ranked = self._ranked.after(changes)
            self._publish(self._snapshot_of(self._ranked, sources, "edited"))

    def needs_refresh(self) -> bool:
        """It first reads all that has changed on disk."""
        if self.snapshot.stage == "opening" and (words := self.reader.skim_first()):
            skimmed = self.reader.read_quickly()
            search = partial(search_unparsed, words, skimmed.codebase.files)
            self._publish(replace(self.snapshot, sources=skimmed, stage="skimmed", search=search))
        sources = self.reader.read()
        if not self._ranked:
            return True
        with self._usable_model():
            models = models_for(self._memo, sources.settings)
        return self._ranked.is_outgrown(self._changes(self._ranked, sources), models)

    def refresh(self) -> None:
        """Ranks the sources as they are at its start, whatever changes meanwhile."""
        sources = self.reader.read()
        with self._usable_model():
            refresh = Refresh(self._memo, sources)
            if not self._ranked:
                self._show_early(refresh)
            self._ranked, self._preview = Ranked.of(refresh), None
            # The first edit and the first search should not wait for these.
            refresh.models.embedder.encoder.embed([""])
            if queries := refresh.matches and refresh.matches.queries:
                _ = queries.keywords, queries.meanings, queries.own_parts, queries.traits

    def finish(self) -> None:
        assert self._ranked
        sources = self.reader.read()
        if sources is not self._ranked.sources:
            self._ranked = self._ranked.after(self._changes(self._ranked, sources))
        ranked = self._ranked = self._ranked.after_pause(read_history(self._memo, sources))
        children = suggested_children(self._memo, sources, ranked.models)
        last = self.snapshot
        if (last.stage, last.sources, last.children) != ("ready", sources, children) or (
            last.ranking is not ranked.ranking
        ):
            self.snapshot = replace(self._snapshot_of(ranked, sources, "ready"), children=children)
        # Also if it is the same, since showing it may have been cancelled.
        self._on_snapshot(self.snapshot)

    def settle(self) -> Snapshot:
        """All that follows a pause."""
        if self.needs_refresh():
            self.refresh()
        self.finish()
        return self.snapshot

    def save(self) -> None:
        if time.monotonic() >= self._next_save:
            self._memo.save()
            self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES

    def _show_early(self, refresh: Refresh) -> None:
        """A first start takes long, so each thing is shown as soon as it is there."""
        self.snapshot = replace(self.snapshot, catalogue=refresh.catalogue)
        self.update()
        if not refresh.has_corpus:
            by_keywords = partial(search_keywords, refresh.term_index)
            self._publish(replace(self.snapshot, stage="searchable", search=by_keywords))
            if self._preview:
                self._preview.embed_a_sample(refresh)
                self.update()
        by_meaning = searcher(refresh.corpus, refresh.models)
        self._publish(replace(self.snapshot, stage="searchable", search=by_meaning))

    @contextmanager
    def _usable_model(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            # What people confirmed needs no model, and is shown although the model is unusable.
            self._ranked = None
            self._publish(Snapshot(self.reader.read_quickly(), "searchable"))
            raise

    def _changes(self, ranked: Ranked, sources: Sources) -> Changes:
        return ranked.changes(sources, current_questions(self._memo, sources))

    def _snapshot_of(self, ranked: Ranked, sources: Sources, stage: Stage) -> Snapshot:
        ranking = ranked.ranking
        search = searcher(ranking.corpus, ranked.models)
        return Snapshot(sources, stage, ranked.suggestions, ranking, search, self.snapshot.children)

    def _publish(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._on_snapshot(snapshot)
