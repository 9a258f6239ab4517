"""Writes a report's file, so that a browser never shows half of one."""

from pathlib import Path

from reqlens.base.atomic import write_whole
from reqlens.base.problems import InputError


def save(file: Path, text: str) -> None:
    try:
        if file.exists() and not file.is_file():
            # A device or a pipe, such as /dev/stdout, must not be replaced.
            file.write_bytes(text.encode(errors="replace"))
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file.resolve(), text)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}") from error
