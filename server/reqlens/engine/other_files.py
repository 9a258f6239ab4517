"""Reads the files beside Java that bear on links: tagged or linked ones, and configuration."""

from collections.abc import Iterator, Set
from contextlib import suppress
from pathlib import Path

from reqlens.base.paths import FileTree, is_folder
from reqlens.base.settings import Settings
from reqlens.code.configuration import is_configuration
from reqlens.code.loader import is_java, load_code
from reqlens.code.markers import may_be_marked
from reqlens.code.model import CodeFile
from reqlens.links.files import CI_FOLDERS, MOST_TAGGED_BYTES, may_be_tagged, uses_openfasttrace
from reqlens.links.ledger import Ledger
from reqlens.requirements.model import RequirementSet


def read_other_files(
    root: Path,
    paths: Set[str],
    folders: Set[str],
    requirements: RequirementSet,
    ledger: Ledger,
    settings: Settings,
) -> dict[str, CodeFile]:
    named = {each.path for each in ledger.decisions} | {each.path for each in ledger.proposals}
    named = {path for path in named if path and not is_java(path)}
    known = set(filter(is_configuration, paths))
    if uses_openfasttrace(requirements) or named:
        known = {*paths, *_in_ci_folders(root, folders)}
    # One that is gone may have moved.
    lost = {each.rpartition("/")[2] for each in named - known}
    decided = {each for each in known if each in named or each.rpartition("/")[2] in lost}
    decided.update(filter(is_configuration, known))
    searched = set(filter(may_be_tagged, known)) if uses_openfasttrace(requirements) else set()
    files = {}
    for path in decided | searched:
        # A tag that cannot be read meets no need, so the gap is still reported.
        with suppress(OSError):
            file = root / path
            if file.is_file() and (path in decided or file.stat().st_size <= MOST_TAGGED_BYTES):
                data = file.read_bytes()
                if path in decided or may_be_marked(data):
                    files[path] = load_code(path, data, settings)
    return {path: file for path, file in files.items() if file.markers or path in decided}


def _in_ci_folders(root: Path, folders: Set[str]) -> Iterator[str]:
    for hidden in (Path(folder, name) for folder in ("", *folders) for name in CI_FOLDERS):
        if is_folder(root / hidden):
            yield from ((hidden / path).as_posix() for path, _ in FileTree(root / hidden).walk())
