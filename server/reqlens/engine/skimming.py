"""Reads Java files, and what their bytes tell without a parse. That takes a twentieth of one."""

import os
import stat
from collections.abc import Sequence
from typing import NamedTuple

from reqlens.base.settings import Settings
from reqlens.code.java.supertypes import possible_supertypes
from reqlens.code.loader import (
    MOST_FILE_BYTES,
    TOO_LARGE,
    is_test_by_head,
    surely_unmarked,
    text_of_code,
)
from reqlens.code.model import CodeFile
from reqlens.code.texts import digest_of_bytes, is_plain

_LETTERS = bytes(byte if byte > 127 or chr(byte).isalpha() else 32 for byte in range(256))


class Skimmed(NamedTuple):
    is_unmarked: bool = False
    # Of its bytes, and whether that is of its text too.
    digest: str = ""
    is_plain: bool = False
    # As in `CodeFile`.
    extended: tuple[str, ...] = ()
    # Its distinct runs of letters, in lower case and UTF-8, joined by spaces. A test has none,
    # since a search finds only production code.
    words: bytes = b""


def skim(paths: Sequence[str], folder: str, settings: Settings, with_words: bool) -> list[Skimmed]:
    def skimmed(path: str) -> Skimmed:
        if not isinstance(content := content_of(folder + path), bytes):
            return Skimmed()
        return Skimmed(
            surely_unmarked(content, settings),
            digest_of_bytes(content),
            is_plain(content),
            possible_supertypes(content),
            _words_in(path, content, settings) if with_words else b"",
        )

    return [skimmed(path) for path in paths]


def _words_in(path: str, content: bytes, settings: Settings) -> bytes:
    text = text_of_code(content, settings)
    if is_test_by_head(path, text, settings):
        return b""
    return b" ".join(set(text.lower().encode(errors="replace").translate(_LETTERS).split()))


def content_of(file: str) -> bytes | CodeFile | None:
    """Or an empty file that says why it cannot be read. None if it is gone."""
    # Making a `Path` costs about as much as reading a small file.
    try:
        status = os.stat(file)  # noqa: PTH116
        if not stat.S_ISREG(status.st_mode):
            return CodeFile(flaw="is not a regular file")
        return TOO_LARGE if status.st_size > MOST_FILE_BYTES else _read(file, status.st_size)
    except OSError as error:
        is_there = os.path.lexists(file)
        return CodeFile(flaw=f"cannot be read: {error.strerror}") if is_there else None


def _read(file: str, size: int) -> bytes:
    """With half the system calls of `open`."""
    descriptor = os.open(file, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        content = os.read(descriptor, size + 1)
        while len(content) != size and (more := os.read(descriptor, MOST_FILE_BYTES)):
            content += more
        return content
    finally:
        os.close(descriptor)
