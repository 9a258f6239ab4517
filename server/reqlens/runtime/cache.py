"""Results on disk, keyed by what they were made from. Losing any of it only costs time."""

import hashlib
import logging
import os
import shutil
import sqlite3
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

MOST_BYTES = 2 * 1024**3
KEY_BYTES = 16
_MOST_BYTES_IN_MEMORY = 256 * 1024**2
_KEYS_PER_QUERY = 900
_COPIES = "cache.copies"
# Everything that a cached value can depend on, apart from its input and the model.
_PRODUCERS = ("base", "code", "code/java", "history", "embedding", "ranking", "engine")
_SIGNS_OF_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")

Value = TypeVar("Value")
log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(os.environ.get("REQLENS_CACHE_DIR") or platformdirs.user_cache_path("reqlens"))


def copies_folder() -> Path:
    """For files that are made only to be shown."""
    return cache_folder().absolute() / _COPIES


def key_for(*parts: str | bytes) -> bytes:
    """A key that also changes with reqlens's own code, so that no stale result is ever read."""
    digest = hashlib.sha256(_code_version())
    for part in parts:
        data = part.encode(errors="backslashreplace") if isinstance(part, str) else part
        digest.update(b"%d:" % len(data))
        digest.update(data)
    return digest.digest()[:KEY_BYTES]


@cache
def _code_version() -> bytes:
    digest = hashlib.sha256(version("tree-sitter-java").encode())
    for name in _PRODUCERS:
        path = Path(__file__).parent.parent / name
        for file in sorted(path.glob("*.py")) if path.is_dir() else [path]:
            digest.update(file.read_bytes())
    return digest.digest()


class Cache:
    """One SQLite file for all workspaces, for one thread at a time. Without a folder, in memory.

    A damaged file is replaced. On any other fault the cache says so once and moves into memory.
    """

    def __init__(self, folder: Path | None) -> None:
        self.file = folder / "cache.sqlite" if folder else None
        self._connection: sqlite3.Connection | None = None
        self._inode: int | None = None
        self.is_on_disk = folder is not None
        self._today = int(time.time() // 86400)

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}

        def read(database: sqlite3.Connection) -> None:
            stale = []
            for start in range(0, len(keys), _KEYS_PER_QUERY):
                some = keys[start : start + _KEYS_PER_QUERY]
                places = ",".join("?" * len(some))
                # Marking an entry as used rewrites it, so once a week must do.
                columns = f"key, CAST(value AS BLOB), day < {self._today - 7}"
                query = f"SELECT {columns} FROM entries WHERE key IN ({places})"
                for key, sealed, is_old in database.execute(query, some):
                    if sealed and sealed[-4:] == _checksum(value := sealed[:-4]):
                        found[key] = value
                    if is_old:
                        stale.append((self._today, key))
            database.executemany("UPDATE entries SET day = ? WHERE key = ?", stale)

        if keys:
            self._attempt(read)
        return found

    def get_decoded(self, keys: Sequence[bytes], kind: type[Value]) -> dict[bytes, Value]:
        """For values stored as MessagePack. One that does not decode is missing."""
        decoder, found = msgspec.msgpack.Decoder(kind), {}
        for key, value in self.get(keys).items():
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                found[key] = decoder.decode(value)
        return found

    def put(self, values: Mapping[bytes, bytes]) -> None:
        rows = [(key, self._today, value + _checksum(value)) for key, value in values.items()]
        query = "INSERT OR REPLACE INTO entries VALUES (?, ?, ?)"
        if values:
            self._attempt(lambda database: database.executemany(query, rows))

    def trim(self, most_bytes: int = MOST_BYTES) -> None:
        """Drop the entries unused for longest until the rest fit."""

        if not self.is_on_disk:
            most_bytes = min(most_bytes, _MOST_BYTES_IN_MEMORY)

        def drop_oldest(database: sqlite3.Connection) -> None:
            while (
                _used_bytes(database) > most_bytes
                and database.execute(
                    "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries"
                    " ORDER BY day, rowid LIMIT (SELECT count(*) / 5 + 1 FROM entries))"
                ).rowcount
            ):
                pass

        self._attempt(drop_oldest)

    def size(self) -> int:
        return sum(file.stat().st_size for file in self._files() if file.exists())

    def clear(self) -> None:
        self.close()
        for file in self._files():
            file.unlink(missing_ok=True)
        if self.file:
            shutil.rmtree(self.file.with_name(_COPIES), ignore_errors=True)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _files(self) -> list[Path]:
        return [Path(f"{self.file}{end}") for end in ("", "-wal", "-shm")] if self.file else []

    def _attempt(self, work: Callable[[sqlite3.Connection], object]) -> None:
        for is_retry in (False, True):
            try:
                with self._open() as database:
                    work(database)
                return
            except (sqlite3.Error, OSError) as error:
                name = getattr(error, "sqlite_errorname", "")
                if name.startswith("SQLITE_BUSY"):
                    return
                if is_retry or not name.startswith(_SIGNS_OF_DAMAGE):
                    log.warning(
                        "The cache %s cannot be used (%s). Working without it.", self.file, error
                    )
                    self.close()
                    self.is_on_disk = False
                    return
                with suppress(OSError):
                    self.clear()

    def _open(self) -> sqlite3.Connection:
        if not (self.file and self.is_on_disk):
            self._connection = self._connection or _connect(":memory:")
            return self._connection
        # Another process may have cleared the cache, and begun a new one.
        if self._inode != _inode_of(self.file):
            self.close()
        if not self._connection:
            # It holds the words of the user's code.
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = _connect(self.file)
            self._inode = _inode_of(self.file)
        return self._connection


def _connect(file: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(file, timeout=10, check_same_thread=False)
    try:
        connection.executescript(
            "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "PRAGMA temp_store = MEMORY;"
            "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, day INTEGER, value BLOB)"
        )
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _checksum(value: bytes) -> bytes:
    """SQLite notices no damage inside a value, and a damaged vector would look like any other."""
    return zlib.crc32(value).to_bytes(4)


def _inode_of(file: Path) -> int:
    try:
        return file.stat().st_ino
    except FileNotFoundError:
        return -1


def _used_bytes(database: sqlite3.Connection) -> int:
    pages, free, size = (
        int(database.execute(f"PRAGMA {name}").fetchone()[0])
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size
