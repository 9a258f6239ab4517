"""Is told what may have changed in a workspace, and reads just that."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from reqlens.base.paths import FileTree, is_folder, named_in_settings, shapes_the_tree
from reqlens.base.problems import Finding, InputError
from reqlens.base.settings import SETTINGS_FILE, Settings, load_settings
from reqlens.code.configuration import is_configuration
from reqlens.code.loader import is_java
from reqlens.code.model import CodeFile
from reqlens.engine.java_files import Eagerness, JavaFiles
from reqlens.engine.left_out import find_left_out
from reqlens.engine.memo import Memo
from reqlens.engine.other_files import read_other_files
from reqlens.engine.signatures import requirement_signatures
from reqlens.engine.sources import Sources
from reqlens.history.tracked import workspace_tree
from reqlens.links.files import may_be_tagged, uses_openfasttrace
from reqlens.links.ledger import Ledger, is_ledger_path, read_ledger
from reqlens.links.reach import paths_of
from reqlens.links.rewording import follow_requirements, marked_names
from reqlens.links.store import FOLDER
from reqlens.links.tag_items import tag_items, with_items
from reqlens.requirements.discovery import may_hold_requirements
from reqlens.requirements.loading import read_requirements
from reqlens.requirements.model import RequirementSet
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers

_MOST_FILES_READ_AT_ONCE = 5
_LINKED_OUT = (
    "this symbolic link leaves the workspace, so no code behind it is read; move the folder "
    f"here, or list the link under `java.exclude` in {SETTINGS_FILE}"
)
_INNER_LEDGER = (
    "these decisions belong to the folder around them, and are not read from here; name that "
    f"folder with `--root`, or list it under `java.exclude` in {SETTINGS_FILE}"
)

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class _Listing:
    tree: FileTree
    # Every file that is not ignored, whatever its kind.
    paths: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    # Where a project within this one keeps its own decisions.
    inner_ledgers: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, root: Path, exclude: Sequence[str], ledger: Ledger) -> "_Listing":
        listing = cls(workspace_tree(root, exclude, partial(_paths_in, ledger)))
        for path, entry in listing.tree.walk():
            found = listing.folders if entry.is_dir(follow_symlinks=False) else listing.paths
            found.add(path)
        ledgers = (f"{folder}/{FOLDER}" for folder in listing.folders)
        listing.inner_ledgers.update(each for each in ledgers if is_folder(root / each))
        return listing


class SourceReader:
    """Cancelled work is taken up again."""

    def __init__(
        self,
        root: Path,
        named: Sequence[Path],
        cache: Cache,
        workers: Workers,
        eagerness: Eagerness = "all",
    ) -> None:
        """`named` are requirement files and folders that win over the settings."""
        self.root = root
        self.memo = Memo(root, cache, workers)
        self.settings = Settings()
        # What is wrong with them, or with the files that they name. The last good ones stay.
        self.settings_error: InputError | None = None
        self.buffers: dict[str, str] = {}
        self._named = named
        self._eagerness = eagerness
        self._overrides: Mapping[str, Any] = {}
        # The disk as an input of steps: how often each part of it was said to have changed.
        self._touches = Counter[str]()
        self._listing = _Listing(FileTree(root))
        self._folders: set[str] = set()
        self._java: JavaFiles | None = None
        self._requirements = RequirementSet()
        self._ledger = Ledger()
        self._other_files: Mapping[str, CodeFile] = {}
        self._has_tags = False

    @property
    def requirement_paths(self) -> list[Path]:
        named = (named_in_settings(self.root, each) for each in self.settings.requirement_paths)
        return [*self._named] or [*named]

    @property
    def tree(self) -> FileTree:
        return self._listing.tree

    @property
    def top_folders(self) -> list[str]:
        return [path for path in self._folders if "/" not in path]

    def cares_about(self, path: str) -> bool:
        """Whether a change to this file or folder can matter. Safe to call from any thread."""
        if path in ("", SETTINGS_FILE) or is_ledger_path(path) or path in self.tree.linked_out:
            return True
        if path in self._folders or path in self._other_files or self._holds_requirements(path):
            return True
        if Path(path).is_absolute():
            return False
        if path.endswith(f"/{FOLDER}"):
            return True
        if is_folder(self.root / path):
            return self._listing.tree.includes(path, is_folder=True)
        may_matter = (
            is_java(path) or shapes_the_tree(path) or (self._has_tags and may_be_tagged(path))
        )
        return (may_matter or is_configuration(path)) and self._listing.tree.includes(path)

    def touch(self, path: str) -> None:
        """Note that a file or folder may have changed on disk. "" is the whole workspace."""
        is_file = path not in self._folders and not is_folder(self.root / path)
        is_inside = not Path(path).is_absolute()
        is_plain_requirements = path in self._requirements.files and path not in self._other_files
        if self._java and is_java(path) and is_file and is_inside:
            if self._listing.tree.includes(path):
                self._java.touch(path)
                # A client may report a new file without its folder, and later only that one's end.
                self._folders.update(map(str, PurePosixPath(path).parents[:-1]))
        elif is_ledger_path(path):
            self._touches["ledger"] += 1
        elif is_plain_requirements and is_file and os.path.lexists(self.root / path):
            self._touches["requirements"] += 1
        else:
            self._touches["anything"] += 1

    def set_buffer(self, path: str, text: str | None) -> bool:
        """Unsaved text wins over the disk until it is None. False if that changes nothing."""
        if text is None:
            self.buffers.pop(path, None)
        else:
            self.buffers[path] = text
        if is_java(path) and (text is None or self._listing.tree.includes(path)):
            if self._java:
                self._java.set_buffer(path, text)
        elif self._holds_requirements(path):
            self._touches["requirements"] += 1
        else:
            return False
        return True

    def configure(self, overrides: Mapping[str, Any]) -> None:
        self._overrides = overrides

    def read(self) -> Sources:
        java = self._read_all_but_java()
        java.read(self._needed(java) if java.unread and self._eagerness != "all" else ())
        return self._sources(java)

    def read_quickly(self) -> Sources:
        """Saved Java files are left as they were last read, unless only a few have changed."""
        java = self._read_all_but_java()
        if self._eagerness == "all" and 0 < len(java.unread) <= _MOST_FILES_READ_AT_ONCE:
            java.read()
        return self._sources(java)

    def skim_first(self) -> Mapping[str, bytes]:
        """As `JavaFiles` does. The sources then have all files, and parse them on demand."""
        return self._read_all_but_java().skim_first({each.path for each in self._ledger.decisions})

    def _needed(self, java: JavaFiles) -> set[str]:
        """A linked file whose text is as a decision recorded it need not be parsed."""
        digest_of = cache(java.digest_of)
        return {
            each.path
            for each in self._ledger.decisions
            if each.path in java.unread
            and not (each.reach and each.reach[0].digest == digest_of(each.path))
        }

    def _read_all_but_java(self) -> JavaFiles:
        get, touches = self.memo.get, self._touches
        self.settings_error = None
        load = partial(load_settings, self.root, self._overrides)
        settings = self._tried(
            "settings", (touches["anything"], self._overrides), load, self.settings
        )
        self.settings = settings
        written = (touches["anything"], touches["ledger"])
        self._ledger = get("ledger", written, partial(read_ledger, self.root))
        walk = partial(_Listing.of, self.root, settings.java.exclude, self._ledger)
        # It lacks the Java files that came since, so Java that is read anew needs a new one.
        reading = (settings.java, settings.encoding)
        listing = get("listing", (touches["anything"], reading), walk)
        start = partial(JavaFiles, self.memo, settings, self._eagerness)
        java = get("java", reading, start)
        if (listing, java) != (self._listing, self._java):
            self._listing, self._java, self._folders = listing, java, set(listing.folders)
            java.expect(set(filter(is_java, listing.paths)))
            for path, text in self.buffers.items():
                if is_java(path):
                    java.set_buffer(path, text if listing.tree.includes(path) else None)
        known = (self.root, self.requirement_paths, listing.paths, self._requirements.files)
        on_disk = get("signatures", (listing, settings), partial(requirement_signatures, *known))
        inputs = (on_disk, settings, touches["requirements"])
        self._requirements = self._tried(
            "requirements", inputs, self._read_requirements, RequirementSet()
        )
        self._has_tags = uses_openfasttrace(self._requirements)
        wanted = (self._ledger, self._has_tags)
        self._other_files = get("other files", (listing, settings, wanted), self._read_other_files)
        return java

    def _tried(
        self, step: str, inputs: object, read: Callable[[], Value], otherwise: Value
    ) -> Value:
        def attempt() -> Value | InputError:
            try:
                return read()
            except InputError as error:
                return error

        result: Value | InputError = self.memo.get(step, inputs, attempt)
        if isinstance(result, InputError):
            self.settings_error = self.settings_error or result
            return otherwise
        return result

    def _read_requirements(self) -> RequirementSet:
        paths = sorted(self._listing.paths)
        return read_requirements(
            self.root, self.requirement_paths, paths, self.settings, self.buffers
        )

    def _read_other_files(self) -> Mapping[str, CodeFile]:
        paths, folders = self._listing.paths, self._listing.folders
        return read_other_files(
            self.root, paths, folders, self._requirements, self._ledger, self.settings
        )

    def _sources(self, files: JavaFiles) -> Sources:
        """The same object, for as long as all that has been read stays the same."""
        java = files.current()
        join = partial(files.codebase, java, self._other_files)
        codebase = self.memo.get("codebase", (java, self._other_files), join)
        problems = [
            Finding(path, None, "unreadable-file", f"cannot be listed: {cause}")
            for path, cause in self._listing.tree.unreadable.items()
        ]
        problems += [
            Finding(path, None, "unread-folder", _LINKED_OUT, "warning")
            for path in sorted(self.tree.linked_out)
        ]
        problems += [
            Finding(path, None, "inner-ledger", _INNER_LEDGER)
            for path in sorted(self._listing.inner_ledgers)
        ]
        written = (self._requirements, tag_items(codebase, self._requirements))
        whole = self.memo.get("tag items", written, partial(with_items, *written))
        stored = (whole, self._ledger, marked_names(codebase, whole))
        requirements, ledger = self.memo.get(
            "followed", stored, partial(follow_requirements, *stored)
        )
        parts = (
            self.settings,
            requirements,
            codebase,
            ledger,
            problems + java.problems,
        )
        searched = (self.tree, self.settings, not self.requirement_paths, self._has_tags)
        left_out = cache(partial(find_left_out, *searched))
        return self.memo.get(
            "sources", parts, lambda: Sources(self.root, *parts, java.keys, left_out)
        )

    def _holds_requirements(self, path: str) -> bool:
        if path in self._requirements.files:
            return True
        if named := self.requirement_paths:
            file = Path(os.path.normpath(self.root / path))
            return any(file.is_relative_to(os.path.normpath(each)) for each in named)
        is_inside = not Path(path).is_absolute()
        return is_inside and may_hold_requirements(path) and self._listing.tree.includes(path)


def _paths_in(ledger: Ledger) -> set[str]:
    reached = {path for each in ledger.decisions for path in paths_of(each.reach)}
    return reached.union(each.path for each in ledger.decisions)


def open_reader(root: Path, named: Sequence[Path], cache: Cache, workers: Workers) -> SourceReader:
    """A reader for one run of a command, which stops at bad settings instead of bearing them."""
    if not root.is_dir():
        raise InputError(f"{root}: no such folder")
    reader = SourceReader(root, named, cache, workers, "changed" if cache.file else "marked")
    reader.read_quickly()
    if reader.settings_error:
        raise reader.settings_error
    return reader
