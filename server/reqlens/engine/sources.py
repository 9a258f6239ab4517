"""Everything that people wrote in a workspace. Reading it needs no model."""

import os
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from reqlens.base.paths import FileTree, is_folder, named_in_settings, shapes_the_tree
from reqlens.base.problems import Finding, InputError
from reqlens.base.settings import SETTINGS_FILE, Settings, load_settings
from reqlens.code.codebase import Codebase
from reqlens.code.model import CodeFile
from reqlens.engine.java_files import JavaFiles
from reqlens.engine.other_files import read_other_files
from reqlens.links.evidence import gather_evidence
from reqlens.links.ledger import LEDGER, Ledger, read_ledger
from reqlens.links.model import Evidence
from reqlens.requirements.discovery import may_hold_requirements
from reqlens.requirements.loading import read_requirements
from reqlens.requirements.model import RequirementSet
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Progress, Workers, no_progress


@dataclass(frozen=True, eq=False)
class Sources:
    root: Path
    settings: Settings = field(default_factory=Settings)
    requirements: RequirementSet = field(default_factory=RequirementSet)
    codebase: Codebase = field(default_factory=Codebase)
    ledger: Ledger = field(default_factory=Ledger)
    # Files and folders that could not be read.
    file_problems: Sequence[Finding] = ()
    # Every file that is not ignored, whatever its kind.
    paths: Set[str] = frozenset()
    folders: Set[str] = frozenset()

    def portable(self, path: str) -> str:
        """For what is committed or handed on, which must name no folder of this machine."""
        if not Path(path).is_absolute():
            return path
        is_reachable = Path(path).anchor == self.root.anchor
        return (
            Path(os.path.relpath(path, self.root)).as_posix() if is_reachable else Path(path).name
        )

    @cached_property
    def evidence(self) -> Evidence:
        return gather_evidence(self.codebase, self.requirements, self.ledger)

    @property
    def problems(self) -> list[Finding]:
        """What is wrong with the input, apart from markers with unknown ids."""
        return [*self.file_problems, *self.requirements.problems, *self.evidence.problems]


class SourceReader:
    """Is told what may have changed, and reads just that. Cancelled work is taken up again."""

    def __init__(self, root: Path, named: Sequence[Path], cache: Cache, workers: Workers) -> None:
        """`named` are requirement files and folders that win over the settings."""
        self.root, self._named, self._cache, self._workers = root, named, cache, workers
        self.settings = Settings()
        self.tree = FileTree(root)
        self.buffers: dict[str, str] = {}
        # By step of reading.
        self._errors: dict[str, InputError] = {}
        self._overrides: Mapping[str, Any] = {}
        self._java = JavaFiles(root, self.settings, cache, workers)
        self._paths: set[str] = set()
        self._folders: set[str] = set()
        self._requirements, self._ledger = RequirementSet(), Ledger()
        self._others: dict[str, CodeFile] = {}
        self._joined = (Codebase(), self._others, Codebase())
        self._unread: set[str] = set()
        self._last: tuple[object, Sources] = (None, Sources(root))
        self._stale = {"settings", "tree", "requirements", "ledger"}

    @property
    def settings_error(self) -> InputError | None:
        """What is wrong with the settings. The last good ones stay in force."""
        return self._errors.get("settings") or self._errors.get("requirements")

    @property
    def requirement_paths(self) -> list[Path]:
        named = (named_in_settings(self.root, each) for each in self.settings.requirement_paths)
        return [*self._named] or [*named]

    @property
    def top_folders(self) -> list[str]:
        return [path for path in self._folders if "/" not in path]

    def cares_about(self, path: str) -> bool:
        """Whether a change to this file or folder can matter. Safe to call from any thread."""
        if path in ("", SETTINGS_FILE, LEDGER.path, LEDGER.path.partition("/")[0]):
            return True
        if path in self._folders or path in self._others or self._holds_requirements(path):
            return True
        if Path(path).is_absolute():
            return False
        if is_folder(self.root / path):
            return self.tree.includes(path, is_folder=True)
        return (path.endswith(".java") or shapes_the_tree(path)) and self.tree.includes(path)

    def touch(self, path: str) -> None:
        """Note that a file or folder may have changed on disk. "" is the whole workspace."""
        is_file = path not in self._folders and not is_folder(self.root / path)
        if path.endswith(".java") and is_file and not Path(path).is_absolute():
            self._java.forget(path)
            self._unread.add(path)
            # A client may report a new file without its folder, and later only the folder's end.
            self._folders.update(map(str, PurePosixPath(path).parents[:-1]))
            if os.path.lexists(self.root / path) and self.tree.includes(path):
                self._paths.add(path)
            else:
                self._paths.discard(path)
        elif path == LEDGER.path:
            self._stale.add("ledger")
        elif path in self._requirements.files and is_file and os.path.lexists(self.root / path):
            self._stale.add("requirements")
        else:
            self._stale |= {"settings", "tree", "requirements", "ledger"}

    def set_buffer(self, path: str, text: str | None) -> bool:
        """Unsaved text wins over the disk until it is None. False if that changes nothing."""
        if text is None:
            self.buffers.pop(path, None)
        else:
            self.buffers[path] = text
        if path.endswith(".java") and (text is None or self.tree.includes(path)):
            self._java.set_buffer(path, text)
        elif self._holds_requirements(path):
            self._stale.add("requirements")
        else:
            return False
        return True

    def configure(self, overrides: Mapping[str, Any]) -> None:
        self._overrides = overrides
        self._stale.add("settings")

    def read(self, progress: Progress = no_progress) -> Sources:
        self.read_all_but_java()
        self._java.keep_only(self._paths)
        self._java.read(sorted(self._unread & self._paths), progress)
        self._unread.clear()
        return self.sources()

    def read_all_but_java(self) -> None:
        steps = {
            "settings": self._read_settings,
            "tree": self._read_tree,
            "requirements": self._read_requirements,
            "ledger": self._read_ledger,
            "others": self._read_other_files,
        }
        if self._stale:
            self._stale.add("others")
        for name, step in steps.items():
            if name in self._stale:
                self._errors.pop(name, None)
                try:
                    step()
                except InputError as error:
                    self._errors[name] = error
                self._stale.remove(name)

    def sources(self) -> Sources:
        """What has been read so far. The same object, for as long as that stays the same."""
        folders = [
            Finding(path, None, "unreadable-file", f"cannot be listed: {cause}")
            for path, cause in self.tree.unreadable.items()
        ]
        problems = [*folders, *self._java.problems]
        parts = (
            self.settings,
            self._requirements,
            self._codebase(),
            self._ledger,
            problems,
            frozenset(self._paths),
            frozenset(self._folders),
        )
        if parts != self._last[0]:
            self._last = (parts, Sources(self.root, *parts))
        return self._last[1]

    def _codebase(self) -> Codebase:
        """Java, and the other files that are tagged or decided on."""
        java = self._java.codebase
        if not self._others:
            return java
        if self._joined[:2] != (java, self._others):
            files = dict(sorted({**java.files, **self._others}.items()))
            self._joined = (java, self._others, Codebase(files))
        return self._joined[2]

    def _read_other_files(self) -> None:
        self._others = read_other_files(
            self.root, self._paths, self._folders, self._requirements, self._ledger, self.settings
        )

    def _holds_requirements(self, path: str) -> bool:
        if path in self._requirements.files:
            return True
        if named := self.requirement_paths:
            file = Path(os.path.normpath(self.root / path))
            return any(file.is_relative_to(os.path.normpath(each)) for each in named)
        is_inside = not Path(path).is_absolute()
        return is_inside and may_hold_requirements(path) and self.tree.includes(path)

    def _read_settings(self) -> None:
        old, self.settings = self.settings, load_settings(self.root, self._overrides)
        if self.settings != old:
            self._stale |= {"tree", "requirements"}
        if (self.settings.java, self.settings.encoding) != (old.java, old.encoding):
            self._java = JavaFiles(self.root, self.settings, self._cache, self._workers)

    def _read_tree(self) -> None:
        tree = FileTree(self.root, self.settings.java.exclude)
        paths: set[str] = set()
        folders: set[str] = set()
        for path, entry in tree.walk():
            (folders if entry.is_dir(follow_symlinks=False) else paths).add(path)
        self.tree, self._paths, self._folders = tree, paths, folders
        self._unread = {path for path in paths if path.endswith(".java")}
        for path, text in self.buffers.items():
            if path.endswith(".java"):
                self._java.set_buffer(path, text if tree.includes(path) else None)

    def _read_requirements(self) -> None:
        try:
            self._requirements = read_requirements(
                self.root, self.requirement_paths, sorted(self._paths), self.settings, self.buffers
            )
        except InputError:
            self._requirements = RequirementSet()
            raise

    def _read_ledger(self) -> None:
        self._ledger = read_ledger(self.root)


def open_reader(root: Path, named: Sequence[Path], cache: Cache, workers: Workers) -> SourceReader:
    """A reader for one run of a command, which stops at bad settings instead of bearing them."""
    if not root.is_dir():
        raise InputError(f"{root}: no such folder")
    reader = SourceReader(root, named, cache, workers)
    reader.read_all_but_java()
    if reader.settings_error:
        raise reader.settings_error
    return reader
