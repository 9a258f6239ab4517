"""Keeps a verdict on a commit from resting on files that the commit will lack."""

import os
from pathlib import Path

from reqlens.base.paths import with_folders
from reqlens.base.problems import InputError
from reqlens.base.settings import SETTINGS_FILE
from reqlens.engine.sources import Sources
from reqlens.features.audit.baseline import BASELINE
from reqlens.features.audit.rules import some_of
from reqlens.history.git import Repository
from reqlens.links.ledger import LEDGER, ledger_paths
from reqlens.links.reach import paths_of


def insist_on_tracked(sources: Sources) -> None:
    """Other untracked files, such as a scratch class, can satisfy no rule."""
    # For `git commit FILE`, a hook is given an index with only what will be committed.
    index = os.environ.get("GIT_INDEX_FILE")
    listed = Repository(sources.root, Path(index).absolute() if index else None).run(
        "ls-files", "-z"
    )
    tracked = set(os.fsdecode(listed).split("\0"))
    missing = [
        path
        for path in sorted(_relied_on(sources))
        # Of a submodule only the folder is listed.
        if tracked.isdisjoint(each.removesuffix("/") for each in with_folders([path]))
        and not Path(path).is_absolute()
        and os.path.lexists(sources.root / path)
    ]
    if missing:
        raise InputError(f"the verdict rests on files that git does not track: {some_of(missing)}")


def _relied_on(sources: Sources) -> set[str]:
    paths = {*stored_paths(sources.root), *sources.requirements.files}
    paths.update(sources.codebase.marked_paths)
    for link in (*sources.evidence.links, *sources.evidence.exemptions):
        paths.add(link.end.path)
        paths.update(paths_of(link.decision.reach if link.decision else ()))
    return paths


def stored_paths(root: Path) -> list[str]:
    return [SETTINGS_FILE, BASELINE.path, LEDGER.path, *ledger_paths(root)]
