"""Searches all folders, off the event loop."""

import asyncio
from pathlib import Path

from reqlens.engine.sources import Sources
from reqlens.features.links import Trace
from reqlens.features.search import DEFAULT_RESULTS, find_code, requirement_meant
from reqlens.links.ends import as_code, name_of
from reqlens.lsp.session import Session


async def find_everywhere(
    ls: Session, query: str, most: int = DEFAULT_RESULTS, root: str = ""
) -> list[tuple[Sources, Trace]]:
    if any(view.snapshot.stage == "opening" for view in ls.views.values()):
        await ls.caught_up()
    current = ls.snapshots(root)
    # An id is meant for the folders that have it. To the others it would be just words.
    owners = [each for each in current if requirement_meant(query, each.sources.requirements)]

    def search() -> list[tuple[Sources, Trace]]:
        return [
            (snapshot.sources, trace)
            for snapshot in owners or current
            for trace in find_code(snapshot, query, most)
        ]

    # Folders may lie inside each other, and then both find the same code.
    distinct: dict[tuple[Path, str], tuple[Sources, Trace]] = {}
    for sources, trace in sorted(await asyncio.to_thread(search), key=lambda each: -each[1].score):
        distinct.setdefault(
            (sources.root / as_code(trace.end).path, name_of(trace.end)), (sources, trace)
        )
    return list(distinct.values())[:most]
