"""The command that writes the report for an editor to open."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from reqlens.base.problems import InputError
from reqlens.engine.reader import SourceReader
from reqlens.engine.snapshot import Snapshot
from reqlens.features.audit.report import gather_report
from reqlens.features.requirements import no_requirements
from reqlens.lsp.commands import Folder, choose
from reqlens.lsp.session import Session
from reqlens.report.files import save
from reqlens.report.page import render_page
from reqlens.runtime.cache import Cache, cache_folder, copies_folder, key_for
from reqlens.runtime.workers import Workers


async def report(ls: Session, folder: Folder) -> dict[str, str] | bool:
    """Does not wait for a first ranking: without one, the report has no suggestions."""
    await ls.caught_up()
    snapshots = ls.snapshots(folder.root)
    if not snapshots:
        raise InputError("open a folder to report on")
    with_requirements = [each for each in snapshots if each.sources.requirements.requirements]
    options = {str(each.sources.root): each for each in with_requirements or snapshots[:1]}
    if not (snapshot := await choose(ls, "Report on which folder?", options)):
        return False
    overrides = ls.overrides_for(snapshot.sources.root)
    file = await asyncio.to_thread(_write, snapshot, ls.named, overrides)
    return {"uri": file.as_uri()}


def _write(snapshot: Snapshot, named: Sequence[Path], overrides: Mapping[str, Any]) -> Path:
    root, workers = snapshot.sources.root, Workers()
    # The snapshot shows unsaved buffers, so the saved files are read once more.
    with closing(Cache(cache_folder())) as cache:
        reader = SourceReader(root, named, cache, workers)
        reader.configure(overrides)
        try:
            saved = reader.read()
        finally:
            workers.stop()
    if reader.settings_error:
        raise reader.settings_error
    if not saved.requirements.requirements:
        raise InputError(no_requirements(saved))
    folder = copies_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = folder / f"{key_for(root.as_uri()).hex()[:12]}.html"
    save(file, render_page(gather_report(replace(snapshot, sources=saved))), root)
    return file
