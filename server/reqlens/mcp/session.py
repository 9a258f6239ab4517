"""The one workspace that the server is about, as it is on disk when a tool is called."""

import gc
import threading
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.engine.host import Host
from reqlens.engine.reader import open_reader
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.requirements import no_requirements
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers

# Clients commonly give up on a call after a minute.
_SECONDS_TO_WAIT = 45


class Session:
    """For one tool at a time."""

    def __init__(self, root: Path, named: list[Path]) -> None:
        self.root, self.named = root, named
        self._snapshot = Snapshot(Sources(root))
        self._settled = 0
        self._progress = "starting"
        self._advanced = threading.Condition()
        self._parses = Cache(None)
        self._host = Host(self, watches_code=False, named=named)
        self._host.add_folder(root)

    def ranked(self) -> Snapshot:
        """Final, or an error that says why not.

        An agent asks the moment that it has written a file, sooner than a watcher would tell.
        So each call looks at the disk.
        """
        self._host.touch(self.root, "")
        with self._advanced:
            if not self._advanced.wait_for(self._is_settled, _SECONDS_TO_WAIT):
                raise InputError(f"The index is not complete yet ({self._progress}). Call again.")
        if complaint := self._host.complaint_about(self.root):
            raise InputError(complaint)
        return self._snapshot

    def with_requirements(self) -> Snapshot:
        snapshot = self.ranked()
        _insist_on_requirements(snapshot.sources)
        return snapshot

    def saved(self) -> Sources:
        """For verdicts, which wait for no index, and trust neither the cache on disk nor times.

        So every file is read, but parsed only if no earlier call has met the same bytes.
        """
        # The last call's sources refer to each other, and no full collection runs unasked.
        gc.collect()
        workers = Workers()
        try:
            sources = open_reader(self.root, self.named, self._parses, workers).read()
        finally:
            workers.stop()
            self._parses.trim()
        _insist_on_requirements(sources)
        return sources

    def on_snapshot(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def on_settled(self, changes: int) -> None:
        with self._advanced:
            self._settled = changes
            self._advanced.notify_all()

    def on_progress(self, stage: str, done: int, total: int) -> None:
        self._progress = f"{stage}: {done:,} of {total:,}" if total else stage

    def on_read(self, changes: int) -> None:
        """What is read and not yet ranked is no answer."""

    def on_file_event(self, path: Path) -> None:
        """The next call will find it."""

    def _is_settled(self) -> bool:
        return self._settled == self._host.submitted


def _insist_on_requirements(sources: Sources) -> None:
    if not sources.requirements.requirements:
        causes = [str(each) for each in sources.requirements.problems if each.severity == "error"]
        raise InputError(" ".join([*causes[:3], no_requirements(sources)]))
