"""A workspace's sources as they were at a commit."""

import os
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from reqlens.base.paths import FileTree
from reqlens.base.text import decode
from reqlens.code.codebase import Codebase
from reqlens.code.loader import load_code
from reqlens.code.model import CodeFile
from reqlens.engine.sources import Sources
from reqlens.history.earlier import Earlier
from reqlens.links.ledger import LEDGER, ledger_of
from reqlens.requirements.discovery import may_hold_requirements
from reqlens.requirements.loading import read_requirements
from reqlens.requirements.model import RequirementSet


def sources_at(earlier: Earlier, sources: Sources, named: list[Path]) -> Sources:
    """Read with today's settings. `named` are the requirement paths from the command line."""
    tree = FileTree(sources.root, sources.settings.java.exclude)
    paths = {path for path in earlier.blobs if path.endswith(".java") and tree.includes(path)}
    changed, today = earlier.differing(paths), sources.codebase
    parsed = {
        path: java_at(earlier, path, sources) if path in changed else today.files.get(path)
        for path in sorted(paths)
    }
    files = {path: each for path, each in parsed.items() if each and not each.flaw}
    return replace(
        sources,
        requirements=requirements_at(earlier, sources, named),
        codebase=Codebase(files),
        ledger=ledger_of(LEDGER.parse(earlier.read(LEDGER.path) or b"")[0]),
    )


def text_at(earlier: Earlier, path: str, sources: Sources) -> str:
    return decode(earlier.read(path) or b"", sources.settings.encoding)


def java_at(earlier: Earlier, path: str, sources: Sources) -> CodeFile:
    return load_code(path, earlier.read(path) or b"", sources.settings)


def requirements_at(earlier: Earlier, sources: Sources, named: list[Path]) -> RequirementSet:
    """Files outside the root have no history here, and are read as they are today."""
    root, settings = sources.root, sources.settings
    named = named or [root / Path(each).expanduser() for each in settings.requirement_paths]
    named = [Path(os.path.normpath(each)) for each in named]
    inside = [each.relative_to(root) for each in named if each.is_relative_to(root)]
    tree = FileTree(root, settings.java.exclude)

    def is_wanted(path: str) -> bool:
        if path in sources.requirements.files:
            return True
        if named:
            return any(map(Path(path).is_relative_to, inside))
        return may_hold_requirements(path) and tree.includes(path)

    # Git can store a path that would lead out of the folder.
    paths = [path for path in earlier.blobs if is_wanted(path) and _stays_inside(path)]
    if not earlier.differing([*paths, *sources.requirements.files]):
        return sources.requirements
    # Readers follow includes and open workbooks, so they need real files.
    with TemporaryDirectory(prefix="reqlens-") as name:
        folder = Path(name)
        for path in paths:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(earlier.read(path) or b"")
        then = [folder / each for each in inside if (folder / each).exists()]
        then += [each for each in named if not each.is_relative_to(root)]
        return read_requirements(folder, then, paths if not named else [], settings)


def _stays_inside(path: str) -> bool:
    return ".." not in PurePosixPath(path.replace("\\", "/")).parts and not Path(path).anchor
