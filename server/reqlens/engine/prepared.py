"""What ranking needs of each file, worked out once for each content."""

from array import array
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from reqlens.base.text import Position
from reqlens.code.codebase import Codebase
from reqlens.code.model import CodeFile
from reqlens.embedding.text import code_text
from reqlens.engine.vectors import text_key
from reqlens.ranking.corpus import is_ranked
from reqlens.ranking.fields import FileWords, words_of
from reqlens.runtime.cache import Cache, key_for
from reqlens.runtime.workers import Progress, Workers, batched

_FILES_PER_BATCH = 48
_FILES_WORTH_WORKERS = 1500
_NOWHERE = Position(1, 0)


class Prepared(msgspec.Struct, frozen=True, array_like=True, gc=False):
    words: FileWords
    # Signed 64-bit integers: the key of each declaration's encoder text, or 0 if it is not ranked.
    text_keys: bytes
    # Stays the same through edits that cannot change a ranking, such as reformatting.
    essence: bytes


class Preparer:
    def __init__(self, cache: Cache, workers: Workers) -> None:
        self._cache, self._workers = cache, workers
        self._known: dict[str, tuple[CodeFile, Prepared]] = {}

    def prepare(self, codebase: Codebase, progress: Progress) -> list[Prepared]:
        """One for each file, in order."""
        files = codebase.files
        stale = [path for path in files if self._known.get(path, (None,))[0] is not files[path]]
        missing: dict[str, bytes] = {}
        for number, batch in enumerate(batched(stale, 500)):
            progress("Collecting words", number * 500, len(stale))
            keys = {path: key_for("words", msgspec.msgpack.encode(files[path])) for path in batch}
            cached = self._cache.get_decoded(list(keys.values()), Prepared)
            self._known |= {p: (files[p], cached[key]) for p, key in keys.items() if key in cached}
            missing |= {path: key for path, key in keys.items() if key not in cached}
        batches = (
            {path: msgspec.msgpack.encode(files[path]) for path in batch}
            for batch in batched(list(missing), _FILES_PER_BATCH)
        )
        results = self._workers.map(_prepare_batch, batches, len(missing) >= _FILES_WORTH_WORKERS)
        for number, (paths, packed) in enumerate(results):
            self._cache.put({missing[path]: data for path, data in zip(paths, packed, strict=True)})
            for path, data in zip(paths, packed, strict=True):
                self._known[path] = (files[path], msgspec.msgpack.decode(data, type=Prepared))
            progress("Collecting words", number * _FILES_PER_BATCH, len(missing))
        return [self._known[path][1] for path in files]

    def keep_only(self, codebase: Codebase) -> None:
        self._known = {path: self._known[path] for path in self._known.keys() & codebase.files}


def text_keys(prepared: Sequence[Prepared]) -> "array[int]":
    """By declaration number."""
    return array("q", b"".join(each.text_keys for each in prepared))


def _prepare_batch(packed: dict[str, bytes]) -> list[bytes]:
    """Runs in a worker."""
    files = (msgspec.msgpack.decode(data, type=CodeFile) for data in packed.values())
    return [msgspec.msgpack.encode(_prepare(file)) for file in files]


def _prepare(file: CodeFile) -> Prepared:
    keys = (text_key(code_text(each)) if is_ranked(each) else 0 for each in file.declarations)
    unplaced = [
        replace(each, name_at=_NOWHERE, start=_NOWHERE, first_line=1, last_line=1, fingerprint="")
        for each in file.declarations
    ]
    essence = key_for(file.package, msgspec.msgpack.encode(unplaced))
    return Prepared(words_of(file), array("q", keys).tobytes(), essence)
