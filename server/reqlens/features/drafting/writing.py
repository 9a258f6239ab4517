"""Saves a draft in the workspace, with each item's code proposed for it."""

import os
from functools import partial

from reqlens.base.problems import InputError
from reqlens.base.settings import SETTINGS_FILE
from reqlens.engine.reader import SourceReader
from reqlens.features.decisions.ledger import deciding, insist_on_ledger
from reqlens.features.drafting.draft import Draft, as_markdown, drafts

_AUTHOR = "reqlens init --draft"


def write_draft(reader: SourceReader, path: str) -> list[Draft]:
    sources, file = reader.read(), reader.root / path
    if os.path.lexists(file):
        raise InputError(f"{path} exists already, and is left as it is")
    if sources.requirements.requirements:
        raise InputError(
            f"there are requirements already, in {sources.requirements.requirements[0].path}; "
            "`reqlens untraced` lists the code that they miss. If that file holds none, list it "
            f"under `java.exclude` in {SETTINGS_FILE}"
        )
    if reader.requirement_paths and not any(map(file.is_relative_to, reader.requirement_paths)):
        raise InputError(f"{path} would not be read, since other requirement paths are named")
    insist_on_ledger(sources)
    if not (items := drafts(sources.codebase)):
        raise InputError(f"found no entry point in the Java code under {reader.root}")
    with file.open("x", encoding="utf-8", errors="replace") as output:
        output.write(as_markdown(items))
    reader.touch("")
    sources = reader.read()
    if unread := [each.id for each in items if each.id not in sources.requirements.by_id]:
        raise InputError(f"wrote {path}, but it is ignored or the settings leave out {unread[0]}")
    with deciding(sources, _AUTHOR) as decisions:
        for item in items:
            propose = partial(decisions.propose, "confirmed", item.id, drafted=True)
            for method in item.methods:
                propose(method.end, "it was drafted from this")
                for test in method.tests:
                    propose(test.end, f"it tests {method.declaration.name}")
    return items
