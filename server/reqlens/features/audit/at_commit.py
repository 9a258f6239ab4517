"""A workspace's sources as they were at a commit."""

import os
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from reqlens.base.paths import FileTree, ignore_nothing
from reqlens.code.codebase import Codebase
from reqlens.code.configuration import is_configuration
from reqlens.code.loader import is_java, load_code, text_of_code
from reqlens.code.markers import may_be_marked
from reqlens.code.texts import Texts
from reqlens.engine.sources import Sources
from reqlens.history.earlier import Earlier
from reqlens.links.files import (
    MOST_TAGGED_BYTES,
    is_searched,
    may_be_tagged,
    uses_openfasttrace,
)
from reqlens.links.ledger import Ledger, ledger_at_commit
from reqlens.links.rewording import follow_requirements, marked_names
from reqlens.links.tag_items import tag_items, with_items
from reqlens.requirements.discovery import may_hold_requirements
from reqlens.requirements.loading import read_requirements
from reqlens.requirements.model import RequirementSet


def sources_at_commit(earlier: Earlier, sources: Sources, named: list[Path]) -> Sources:
    """Read with today's settings. `named` are the requirement paths from the command line."""
    requirements = requirements_at_commit(earlier, sources, named)
    ledger = ledger_at_commit(earlier)
    codebase = _code_at_commit(earlier, sources, ledger, uses_openfasttrace(requirements))
    requirements = with_items(requirements, tag_items(codebase, requirements))
    marked = marked_names(codebase, requirements)
    requirements, ledger = follow_requirements(requirements, ledger, marked)
    return replace(sources, requirements=requirements, codebase=codebase, ledger=ledger)


def _code_at_commit(earlier: Earlier, sources: Sources, ledger: Ledger, has_tags: bool) -> Codebase:
    tree = FileTree(sources.root, sources.settings.java.exclude, ignore_nothing)
    today = sources.codebase.files
    linked = {*today, *(each.path for each in ledger.decisions)}
    linked.update(path for path in earlier.blobs if is_configuration(path) and tree.includes(path))

    def may_count(path: str) -> bool:
        if is_java(path):
            return tree.includes(path)
        return path in linked or (has_tags and may_be_tagged(path) and is_searched(path, tree))

    paths = sorted(filter(may_count, earlier.blobs))
    changed = earlier.differing(paths)
    files = {}
    for path in paths:
        if path in changed or (path in linked and path not in today):
            data = earlier.read(path) or b""
            is_tagged = len(data) <= MOST_TAGGED_BYTES and may_be_marked(data)
            if is_java(path) or path in linked or is_tagged:
                files[path] = load_code(path, data, sources.settings)
        elif path in today:
            files[path] = today[path]

    def read(path: str) -> str:
        if path in changed:
            return text_of_code(earlier.read(path) or b"", sources.settings)
        return sources.codebase.texts.read(path)

    return Codebase(files, None, Texts(read, sources.settings))


def requirements_at_commit(earlier: Earlier, sources: Sources, named: list[Path]) -> RequirementSet:
    """Files outside the root have no history here, and are read as they are today."""
    root = sources.root
    settings = sources.settings
    named = named or [root / Path(each).expanduser() for each in settings.requirement_paths]
    named = [Path(os.path.normpath(each)) for each in named]
    inside = [each.relative_to(root) for each in named if each.is_relative_to(root)]
    tree = FileTree(root, settings.java.exclude, ignore_nothing)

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
