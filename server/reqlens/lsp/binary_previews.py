"""Lets an editor show a requirement that lives in a spreadsheet or another binary file."""

import re
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from reqlens.base.text import Position
from reqlens.lsp.convert import Columns
from reqlens.requirements.model import Requirement
from reqlens.runtime.cache import copies_folder, key_for


def location_to_read(columns: Columns, root: Path, requirement: Requirement) -> types.Location:
    """Its own place or, for a binary file, a read-only copy of its text in the cache folder."""
    if requirement.line is None:
        heading = ": ".join(filter(None, (requirement.id, requirement.title)))
        source = f"From {requirement.path}, {requirement.place}. Edit it there."
        text = f"{heading}\n\n{requirement.text}\n\n{source}\n"
        name = re.sub(r"[^\w.-]", "_", requirement.id)[:60]
        file = copies_folder() / key_for(text).hex()[:12] / f"{name}.txt"
        with suppress(OSError):
            # A full disk leaves an empty file behind.
            if not file.exists() or not file.stat().st_size:
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                file.write_text(text, "utf-8", errors="replace")
                file.chmod(0o400)
            return types.Location(uri=file.as_uri(), range=columns.span(Position(1, 0)))
    return columns.of_requirement(root, requirement)
