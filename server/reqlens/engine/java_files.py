"""Keeps the Java files of a workspace up to date with the disk and with open buffers."""

import os
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from threading import get_ident
from typing import Any, Literal, NamedTuple

import msgspec

from reqlens.base.cancellation import checkpoint
from reqlens.base.overlay import overlaid
from reqlens.base.problems import Finding, InputError
from reqlens.base.settings import Settings
from reqlens.code.codebase import Codebase
from reqlens.code.half_typed import keep_last_good
from reqlens.code.loader import load_code, text_of_code
from reqlens.code.model import CodeFile
from reqlens.code.packed import HeldFile, LazyFiles, PackedFile, opened, packed
from reqlens.code.texts import Texts, digest_of_text
from reqlens.engine.memo import BatchStep, Memo, Task
from reqlens.engine.signatures import Signature, signature_of
from reqlens.engine.skimming import content_of, skim
from reqlens.runtime.cache import key_for
from reqlens.runtime.workers import batched

# Which files are parsed at once. Any other is when it is first looked into, on the same thread.
Eagerness = Literal["all", "changed", "marked"]

_FILES_PER_LOOK_UP = 100
_LEAST_TO_SKIM_IN_WORKERS = 6000
_LEAST_TO_SKIM_FIRST = 2000
_PARSES = msgspec.msgpack.Decoder(PackedFile)


class _Stamp(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What is known of a saved file without reading it, for as long as it has this signature."""

    signature: Signature
    key: bytes
    has_marker_or_flaw: bool
    extended: tuple[str, ...]


class _Version(NamedTuple):
    # It stands for the content.
    key: bytes
    # None if it has not been parsed.
    file: HeldFile | None
    # In that case, what it would have as `extended`.
    extended: tuple[str, ...] = ()


class _Buffer(NamedTuple):
    text: str
    parsed: CodeFile
    # The same, with what a syntax error hides taken from the text before.
    mended: _Version
    # The last text without a syntax error. None if there has been none.
    sound_text: str | None


@dataclass(frozen=True, eq=False)
class Java:
    """The files as they are now. `keys` is sorted by path."""

    files: Mapping[str, HeldFile | None] = field(default_factory=dict)
    keys: Mapping[str, bytes] = field(default_factory=dict)
    marked: frozenset[str] = frozenset()
    # Those that could not be read are only here.
    flaws: Mapping[str, str] = field(default_factory=dict)
    # It stays the same object while bodies are edited.
    extended: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def updated(self, versions: Mapping[str, _Version | None]) -> "Java":
        """None stands for a file that is gone. The same object if nothing differs."""
        parsed = {path: each.file for path, each in versions.items() if each and each.file}
        flaws = {path: flaw for path, flaw in self.flaws.items() if path not in versions}
        flaws |= {path: file.flaw for path, file in parsed.items() if file.flaw}
        good = {path: each for path, each in versions.items() if each and path not in flaws}
        new_keys = {path: each.key for path, each in good.items()}
        if flaws == self.flaws and all(self.keys.get(p) == new_keys.get(p) for p in versions):
            return self
        files = overlaid(self.files, {path: each.file for path, each in good.items()})
        keys = overlaid(self.keys, new_keys)
        if any((path in self.files) != (path in good) for path in versions):
            paths = sorted(path for path in files if path in good or path not in versions)
            files = {path: files[path] for path in paths}
            keys = {path: keys[path] for path in paths}
        marked = self.marked.difference(versions).union(p for p in parsed if parsed[p].markers)
        names = dict.fromkeys(versions, ()) | {p: (v.file or v).extended for p, v in good.items()}
        differing = {p: each for p, each in names.items() if each != self.extended.get(p, ())}
        extended = {**self.extended, **differing} if differing else self.extended
        return Java(files, keys, marked, flaws, extended)

    @property
    def problems(self) -> list[Finding]:
        flaws = sorted(self.flaws.items())
        return [Finding(path, None, "unreadable-file", flaw) for path, flaw in flaws]


class JavaFiles:
    def __init__(self, memo: Memo, settings: Settings, eagerness: Eagerness) -> None:
        self._memo = memo
        self._settings = settings
        self._eagerness = eagerness
        self._thread = get_ident()
        self._folder = f"{memo.root}{os.sep}"
        self._reading = repr((settings.encoding, settings.java.marker, settings.java.tests))
        self._step = BatchStep("Parsing Java", partial(_parse, settings=settings), 24, 300)
        self._stamps_key = key_for("stamps", self._folder, self._reading)
        saved = memo.cache.get_decoded([self._stamps_key], dict[str, _Stamp])
        # A verdict takes no file's times for its content.
        self._stamps = {} if eagerness == "marked" else saved.get(self._stamps_key, {})
        # They are saved after the first reading alone: a stale one merely costs time.
        self._first_stamps: dict[str, _Stamp] | None = dict(self._stamps)
        self._on_disk: dict[str, _Version] = {}
        self._buffers: dict[str, _Buffer] = {}
        self._remembered: dict[Hashable, tuple[object, Any]] = {}
        self.unread: set[str] = set()
        # How far `skim_first` has got.
        self._words: dict[str, bytes] = {}
        self._current = Java()
        # The files for which that is out of date.
        self._changed: set[str] = set()

    def set_buffer(self, path: str, text: str | None) -> None:
        """None closes it."""
        last = self._buffers.get(path)
        if text == (last.text if last else None):
            return
        self._changed.add(path)
        if text is None:
            del self._buffers[path]
            return
        parsed = mended = load_code(path, text, self._settings)
        key = key_for("buffer", self._reading, text)
        if last and last.mended.file and parsed.is_damaged:
            mended = keep_last_good(opened(last.mended.file), last.text, parsed, text)
            key = key_for(key, last.mended.key)
        sound_text = (last.sound_text if last else None) if parsed.is_damaged else text
        self._buffers[path] = _Buffer(text, parsed, _Version(key, mended), sound_text)

    def expect(self, paths: set[str]) -> None:
        """These are all the files on disk. The next `read` looks whether they have changed."""
        for path in self._on_disk.keys() - paths:
            self._note(path, None)
        self.unread = paths

    def touch(self, path: str) -> None:
        """Have the file read again even if its size and times look the same."""
        self._stamps.pop(path, None)
        self._remembered.pop(path, None)
        self.unread.add(path)

    def read(self, needed: Container[str] = ()) -> None:
        """The `needed` files will be looked into, and it is faster to parse them together."""
        if self._eagerness == "marked":
            self._skim([path for path in sorted(self.unread) if path not in needed])
        self._load([p for p in sorted(self.unread) if self._needs_loading(p, p in needed)])
        if self._first_stamps not in (None, self._stamps):
            self._save_stamps()
        self._first_stamps = None

    def skim_first(self, needed: Container[str]) -> dict[str, bytes]:
        """Each file's words, if parsing all will take long. Only the marked are parsed so far."""
        is_warm = self._stamps and not self._words
        if is_warm or len(self.unread) < _LEAST_TO_SKIM_FIRST:
            return {}
        self._skim(sorted(self.unread - self._words.keys()), with_words=True)
        self._load([p for p in sorted(self.unread) if p in needed or p not in self._on_disk])
        words, self._words = self._words, {}
        return {path: words[path] for path in self.current().keys if words.get(path)}

    def current(self) -> Java:
        if self._changed:
            self._current = self._current.updated({p: self._version_of(p) for p in self._changed})
            self._changed.clear()
        return self._current

    def codebase(self, java: Java, others: Mapping[str, CodeFile]) -> Codebase:
        files = overlaid(java.files, dict[str, HeldFile | None](others))
        texts = Texts(
            partial(self._text, dict(self._buffers)), self._settings, java.keys, self._remembered
        )
        maybe_marked = sorted([*java.marked, *others])
        return Codebase(LazyFiles(files, self._parsed), maybe_marked, texts, java.extended)

    def digest_of(self, path: str) -> str:
        return digest_of_text(self._text(self._buffers, path))

    def _text(self, buffers: Mapping[str, _Buffer], path: str) -> str:
        if path in buffers and (text := buffers[path].sound_text) is not None:
            return text
        content = content_of(self._folder + path)
        return text_of_code(content, self._settings) if isinstance(content, bytes) else ""

    def _version_of(self, path: str) -> _Version | None:
        buffer, on_disk = self._buffers.get(path), self._on_disk.get(path)
        # Saved text counts as it stands, since decisions record its fingerprints.
        if buffer and not (on_disk and on_disk.file and opened(on_disk.file) == buffer.parsed):
            return buffer.mended
        return on_disk

    def _note(self, path: str, version: _Version | None) -> None:
        self.unread.discard(path)
        if version == self._on_disk.get(path):
            return
        self._changed.add(path)
        if version:
            self._on_disk[path] = version
        else:
            del self._on_disk[path]

    def _skim(self, paths: Sequence[str], with_words: bool = False) -> None:
        """Notes those without a marker. With words they still count as unread."""
        work = partial(skim, folder=self._folder, settings=self._settings, with_words=with_words)
        jobs = ((some, some) for some in batched(paths, _FILES_PER_LOOK_UP))
        # The workers that gather words go on to parse.
        is_large = with_words or len(paths) >= _LEAST_TO_SKIM_IN_WORKERS
        for some, results in self._memo.workers.map(work, jobs, is_large, not with_words):
            for path, each in zip(some, results, strict=True):
                if each.is_unmarked:
                    key = each.digest.encode()
                    self._note(path, _Version(key, None, each.extended))
                    if each.is_plain:
                        self._remembered[path] = (key, each.digest)
                if with_words:
                    self._words[path] = each.words
                    self.unread.add(path)
            # Last, or steady typing would have every batch thrown away.
            checkpoint("Reading Java")

    def _needs_loading(self, path: str, is_needed: bool) -> bool:
        """If not, it is noted as read."""
        checkpoint("Reading Java")
        if self._eagerness == "marked":
            return True
        stamp = self._stamps.get(path)
        if not stamp or stamp.signature != signature_of(self._folder + path):
            self._stamps.pop(path, None)
            return True
        if path in self._on_disk:
            self.unread.discard(path)
            return False
        if self._eagerness == "all" or is_needed or stamp.has_marker_or_flaw:
            return True
        self._note(path, _Version(stamp.key, None, stamp.extended))
        return False

    def _parsed(self, paths: Sequence[str]) -> Iterator[HeldFile]:
        if get_ident() != self._thread:
            # The cache is for one thread. Another comes here only until a first start has read all.
            yield from (load_code(p, self._text({}, p), self._settings) for p in paths)
            return
        self._load(paths)
        for path in paths:
            version = self._on_disk.get(path)
            file = version.file if version and version.file else CodeFile()
            # A command can no longer list it among the problems, and it must not pass as empty.
            if file.flaw and self._eagerness != "all":
                raise InputError(f"{path}: {file.flaw}")
            yield file

    def _load(self, paths: Sequence[str]) -> None:
        unknown = []
        for number, some in enumerate(batched(paths, _FILES_PER_LOOK_UP)):
            checkpoint("Reading Java", number * _FILES_PER_LOOK_UP, len(paths))
            keys = {path: self._stamps[path].key for path in some if path in self._stamps}
            found = self._memo.cache.get_decoded(list(keys.values()), PackedFile)
            for path in some:
                if file := found.get(keys.get(path, b"")):
                    self._note(path, _Version(keys[path], file))
                else:
                    unknown.append(path)
        self._memo.each(self._step, self._tasks(unknown), len(unknown), self._take)

    def _tasks(
        self, paths: Iterable[str]
    ) -> Iterator[Task[tuple[str, bytes, Signature | None], tuple[str, bytes]]]:
        for path in paths:
            # In this order, a change in between is noticed the next time.
            signature = signature_of(self._folder + path)
            content = content_of(self._folder + path)
            if isinstance(content, bytes):
                key = key_for("java", self._reading, path, content)
                yield (path, key, signature), key, _constant((path, content))
            else:
                self._note(path, _Version(b"", content) if content else None)

    def _take(self, item: tuple[str, bytes, Signature | None], result: bytes) -> None:
        path, key, signature = item
        file = _PARSES.decode(result)
        if signature:
            self._stamps[path] = _Stamp(
                signature, key, bool(file.markers or file.flaw), file.extended
            )
        self._note(path, _Version(key, file))

    def _save_stamps(self) -> None:
        # A file's name need not be valid Unicode, which MessagePack insists on.
        kept = {p: s for p, s in self._stamps.items() if p in self._on_disk and p.isprintable()}
        self._memo.cache.put({self._stamps_key: msgspec.msgpack.encode(kept)})


def _constant(value: tuple[str, bytes]) -> Callable[[], tuple[str, bytes]]:
    return lambda: value


def _parse(files: list[tuple[str, bytes]], settings: Settings) -> list[bytes]:
    parsed = (load_code(path, content, settings) for path, content in files)
    return [msgspec.msgpack.encode(packed(file)) for file in parsed]
