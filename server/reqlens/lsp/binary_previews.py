"""Lets an editor show a requirement that lives in a spreadsheet or another binary file."""

import re
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from reqlens.features.places import START, Place
from reqlens.lsp.convert import Columns, uri_of
from reqlens.requirements.model import Requirement
from reqlens.runtime.cache import copies_folder, key_for


def location_to_read(columns: Columns, root: Path, place: Place) -> types.Location:
    span = columns.span(place.at or START, place.text)
    return types.Location(uri=uri_to_read(root, place), range=span)


def uri_to_read(root: Path, place: Place) -> str:
    """That of its file or, for a binary one, of a read-only copy of its text in the cache."""
    if place.requirement and place.at is None:
        with suppress(OSError):
            return _copy_of(place.requirement).as_uri()
    return uri_of(root, place.path)


def _copy_of(requirement: Requirement) -> Path:
    heading = ": ".join(filter(None, (requirement.id, requirement.title)))
    source = f"From {requirement.path}, {requirement.place}. Edit it there."
    text = f"{heading}\n\n{requirement.text}\n\n{source}\n"
    name = re.sub(r"[^\w.-]", "_", requirement.id)[:60]
    return copy_to_show(f"{name}.txt", text)


def copy_to_show(name: str, text: str) -> Path:
    file = copies_folder() / key_for(text).hex()[:12] / name
    # A full disk leaves an empty file behind.
    if not file.exists() or not file.stat().st_size:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_text(text, "utf-8", errors="replace")
        file.chmod(0o400)
    return file
