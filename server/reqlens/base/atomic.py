"""Writes a file so that no reader ever finds half of it."""

import os
from pathlib import Path


def write_whole(file: Path, text: str) -> None:
    """The file has its old text or all of the new one, whatever happens."""
    temporary = file.with_name(f"{file.name}.{os.urandom(4).hex()}.tmp")
    try:
        with temporary.open("xb") as stream:
            stream.write(text.encode(errors="replace"))
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            temporary.chmod(file.stat().st_mode)
        temporary.replace(file)
    finally:
        temporary.unlink(missing_ok=True)
