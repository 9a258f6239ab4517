"""Keeps the parsed Java files of a workspace up to date with the disk and with open buffers."""

import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from reqlens.base.paths import path_patterns
from reqlens.base.problems import Finding, InputError
from reqlens.base.settings import Settings
from reqlens.base.text import decode
from reqlens.code.codebase import Codebase
from reqlens.code.half_typed import keep_last_good
from reqlens.code.java.parser import parse_java
from reqlens.code.java.test_code import is_test_code
from reqlens.code.model import CodeFile
from reqlens.runtime.cache import Cache, key_for
from reqlens.runtime.workers import Progress, Workers, batched

MOST_FILE_BYTES = 5_000_000

_FILES_PER_BATCH = 24
_FILES_WORTH_WORKERS = 800
# A file's parse, or why it has none.
_Parsed = CodeFile | str
_Signature = tuple[int, int, int]


class _Buffer(NamedTuple):
    text: str
    parsed: _Parsed
    # The same, with what a syntax error hides taken from the text before.
    mended: _Parsed


class JavaFiles:
    def __init__(self, root: Path, settings: Settings, cache: Cache, workers: Workers) -> None:
        self._root, self._cache, self._workers = root, cache, workers
        self._encoding, self._marker = settings.encoding, settings.java.marker
        self._tests = path_patterns(settings.java.tests)
        self._saved: dict[str, tuple[_Signature | None, _Parsed]] = {}
        self._buffers: dict[str, _Buffer] = {}
        self._codebase, self._unreadable = Codebase(), dict[str, str]()
        # The files for which those two are out of date.
        self._changed_paths: set[str] = set()

    def set_buffer(self, path: str, text: str | None) -> None:
        """None closes it."""
        last = self._buffers.get(path)
        if text == (last.text if last else None):
            return
        if text is None:
            del self._buffers[path]
        else:
            mended = parsed = _parse(text, self._marker)
            if last and isinstance(parsed, CodeFile) and isinstance(last.mended, CodeFile):
                mended = keep_last_good(last.mended, last.text, parsed, text)
            self._buffers[path] = _Buffer(text, parsed, mended)
        self._changed_paths.add(path)

    def forget(self, path: str) -> None:
        """Have the file read again even if its size and time look the same."""
        if path in self._saved:
            self._saved[path] = (None, self._saved[path][1])

    def keep_only(self, paths: set[str]) -> None:
        for path in self._saved.keys() - paths:
            del self._saved[path]
            self._changed_paths.add(path)

    def read(self, paths: Iterable[str], progress: Progress) -> None:
        """Read those of the files that differ from what was read before."""
        signatures = {path: self._signature(path) for path in paths}
        stale = [
            path
            for path, signature in signatures.items()
            if signature is None or self._saved.get(path, (None,))[0] != signature
        ]
        keys: dict[str, bytes] = {}

        def store(path: str, parsed: _Parsed) -> None:
            if self._saved.get(path, (None, None))[1] != parsed:
                self._changed_paths.add(path)
            else:
                parsed = self._saved[path][1]
            self._saved[path] = (signatures[path], parsed)

        missing = []
        for number, batch in enumerate(batched(stale, 200)):
            progress("Reading Java", number * 200, len(stale))
            for path, data in self._contents(batch):
                if isinstance(data, str):
                    store(path, data)
                else:
                    keys[path] = self._key(data)
            cached = self._cache.get_decoded([keys[p] for p in batch if p in keys], CodeFile)
            for path in filter(keys.__contains__, batch):
                if keys[path] in cached:
                    store(path, cached[keys[path]])
                else:
                    missing.append(path)
        for path, parsed in self._parse_all(missing, progress):
            store(path, parsed)
        # A file that was deleted since it was listed is no flaw.
        unread = (path for path in stale if isinstance(self._saved[path][1], str))
        gone = {path for path in unread if not os.path.lexists(self._root / path)}
        self.keep_only(self._saved.keys() - gone)

    @property
    def codebase(self) -> Codebase:
        self._catch_up()
        return self._codebase

    @property
    def problems(self) -> list[Finding]:
        self._catch_up()
        unreadable = sorted(self._unreadable.items())
        return [Finding(path, None, "unreadable-file", cause) for path, cause in unreadable]

    def _catch_up(self) -> None:
        """This runs at every keystroke, so it only copies what it knows of the other files."""
        if not self._changed_paths:
            return
        old = self._codebase.files
        files = dict(old)
        has_new = not self._changed_paths <= files.keys()
        for path in self._changed_paths:
            self._unreadable.pop(path, None)
            if isinstance(parsed := self._current(path), CodeFile):
                listed = self._tests.check_file(path).include
                is_test = is_test_code(path, parsed) if listed is None else listed
                marked = msgspec.structs.replace(parsed, is_test=is_test)
                files[path] = old[path] if old.get(path) == marked else marked
            else:
                files.pop(path, None)
                self._unreadable |= {path: parsed} if parsed else {}
        # Opening or closing a file changes nothing, and then nothing is ranked again.
        if any(files.get(path) is not old.get(path) for path in self._changed_paths):
            self._codebase = Codebase(dict(sorted(files.items())) if has_new else files)
        self._changed_paths.clear()

    def _current(self, path: str) -> _Parsed:
        """Empty text for a file that is gone."""
        buffer, (_, saved) = self._buffers.get(path), self._saved.get(path, (None, ""))
        # Saved text counts as it stands, since decisions record its fingerprints.
        return buffer.mended if buffer and buffer.parsed != saved else saved

    def _parse_all(self, paths: list[str], progress: Progress) -> Iterator[tuple[str, _Parsed]]:
        # Files are read a second time here, so that they are never all in memory at once.
        batches = (dict(self._contents(batch)) for batch in batched(paths, _FILES_PER_BATCH))
        work = partial(_parse_batch, encoding=self._encoding, marker=self._marker)
        results = self._workers.map(work, batches, len(paths) >= _FILES_WORTH_WORKERS)
        for number, (contents, packed) in enumerate(results):
            fresh = {}
            for (path, data), result in zip(contents.items(), packed, strict=True):
                if isinstance(result, str):
                    yield path, result
                else:
                    fresh[self._key(data)] = result
                    yield path, msgspec.msgpack.decode(result, type=CodeFile)
            self._cache.put(fresh)
            progress("Parsing Java", min((number + 1) * _FILES_PER_BATCH, len(paths)), len(paths))

    def _key(self, data: bytes | str) -> bytes:
        return key_for("java", self._encoding, self._marker, data)

    def _signature(self, path: str) -> _Signature | None:
        try:
            status = (self._root / path).stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size

    def _contents(self, paths: Sequence[str]) -> Iterator[tuple[str, bytes | str]]:
        """Each file's bytes, or why it cannot be read."""
        for path in paths:
            file = self._root / path
            try:
                status = file.stat()
                if not stat.S_ISREG(status.st_mode):
                    yield path, "is not a regular file"
                else:
                    yield (
                        path,
                        _TOO_LARGE if status.st_size > MOST_FILE_BYTES else file.read_bytes(),
                    )
            except OSError as error:
                yield path, f"cannot be read: {error.strerror}"


_TOO_LARGE = (
    f"is larger than {MOST_FILE_BYTES // 10**6} MB and was not read; list it under `java.exclude`"
)


def _parse_batch(contents: dict[str, bytes | str], encoding: str, marker: str) -> list[bytes | str]:
    """Runs in a worker. Parses are returned packed, as the cache wants them."""
    results = (
        data if isinstance(data, str) else _parse(data, marker, encoding)
        for data in contents.values()
    )
    return [each if isinstance(each, str) else msgspec.msgpack.encode(each) for each in results]


def _parse(content: bytes | str, marker: str, encoding: str = "") -> _Parsed:
    if len(content) > MOST_FILE_BYTES:
        return _TOO_LARGE
    try:
        text = content if isinstance(content, str) else decode(content, encoding)
        return parse_java(text, marker)
    except InputError as error:
        return str(error)
