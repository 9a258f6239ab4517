"""A review outside an editor, which must take in its own decisions and others' edits itself."""

import time
from collections.abc import Iterable

from reqlens.base.problems import InputError
from reqlens.engine.reader import SourceReader
from reqlens.engine.snapshot import Snapshot
from reqlens.features.decisions.answers import Answer, accept_proposals, finish
from reqlens.features.decisions.ledger import LEDGER_FOLDER, Written, insist_on_ledger, take_back
from reqlens.features.decisions.places import relative_path
from reqlens.features.decisions.queue import Queue, queue_of
from reqlens.features.decisions.review import selected, to_review
from reqlens.features.links import Link
from reqlens.features.requirements import requirement_named

# In seconds: the reader has begun already, and some disks keep coarse times.
_CLOCK_SLACK = 60


class Sitting:
    """Each answer is written at once, so quitting in any way loses none."""

    def __init__(self, reader: SourceReader, ranks: bool, only: list[str], author: str) -> None:
        self._reader = reader
        self._author = author
        self._began = time.time() - _CLOCK_SLACK
        self._workspace = None
        if ranks:
            # It loads numpy and the model.
            from reqlens.engine.workspace import Workspace

            self._workspace = Workspace(reader)
        self._chosen: set[str] | None = None
        self._passed: set[str] = set()
        self.written: list[Written] = []
        self._read_again([])
        reader.memo.save()
        sources = self.snapshot.sources
        insist_on_ledger(sources)
        ids = [each for each in only if sources.requirements.cited_as(each)]
        self._named = [requirement_named(each, sources.requirements).id for each in ids]
        if only:
            links = selected(to_review(self.snapshot), only, sources)
            below = (child for each in self._named for child in sources.evidence.below(each))
            self._chosen = {*self._named, *below, *(each.requirement for each in links)}
            in_files = {relative_path(sources, each) for each in only} if not ids else set()
            by_id = sources.requirements.by_id
            self._chosen |= {name for name, each in by_id.items() if each.path in in_files}

    @property
    def queue(self) -> Queue:
        queue = queue_of(self.snapshot)
        return queue if self._chosen is None else queue.only(self._chosen)

    @property
    def proposals(self) -> int:
        by_name = self.snapshot.sources.proposals
        return sum(len(by_name.get(each.requirement, ())) for each in self.queue.waiting)

    def next_after(self, name: str | None) -> str | None:
        """None once all that waits has been shown. A named requirement comes also if it is done."""
        if name is not None:
            self._passed.add(name)
        named = (each for each in self._named if each not in self._passed)
        return next(named, None) or self.queue.next_after(name, self._passed)

    def finish(self, answer: Answer, links: Iterable[Link]) -> Written:
        """`links` are those that were ticked, whose files may have been edited meanwhile."""
        paths = [e for link in links for e in (link.place.path, *(c.path for c in link.changes))]
        # A long document takes a while to read.
        paths += filter(self._is_edited, self.snapshot.sources.requirements.files)
        self._read_again(paths)
        return self._note(finish(self.snapshot, answer, {}, self._author))

    def accept(self, name: str | None) -> str:
        """The proposals for one requirement, or for all in this sitting."""
        names = self._chosen if name is None else {name}
        return self._note(accept_proposals(self.snapshot, names, {}, self._author)).message

    def undo(self) -> tuple[Written, str]:
        if not self.written:
            raise InputError("Nothing to undo.")
        last = self.written.pop()
        message = take_back(last)
        self._passed.discard(last.requirement)
        self._read_again([])
        return last, message

    def _is_edited(self, path: str) -> bool:
        try:
            return (self._reader.root / path).stat().st_mtime >= self._began
        except OSError:
            return True

    def _note(self, written: Written) -> Written:
        if written.path:
            self.written.append(written)
        self._read_again([])
        return written

    def _read_again(self, paths: Iterable[str]) -> None:
        for path in (LEDGER_FOLDER, *paths):
            self._reader.touch(path)
        workspace = self._workspace
        self.snapshot = workspace.settle() if workspace else Snapshot(self._reader.read())
