"""All code of a workspace, and ways to find a link's end in it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reqlens.base.overlay import differing
from reqlens.code.configuration import is_configuration
from reqlens.code.ends import CodeEnd, FieldEnd, FileEnd, code_end
from reqlens.code.loader import is_java, is_test_by_head
from reqlens.code.model import CodeFile, Declaration, Element
from reqlens.code.packed import LazyFiles, PassingFiles
from reqlens.code.texts import Texts

# Each is looked into, which does not pay for many.
_MOST_EDITED = 100


@dataclass(frozen=True, eq=False)
class Codebase:
    """A file is unpacked or even parsed when it is first looked into, so look into few."""

    # Sorted by path, so that no result depends on the order in which files were edited. Beside
    # all Java it has the configuration, and the other files that are tagged or decided on.
    files: Mapping[str, CodeFile] = field(default_factory=dict)
    # No other file has a marker. None if any may.
    maybe_marked: Sequence[str] | None = None
    texts: Texts = field(default_factory=Texts)
    # `CodeFile.extended` of each file that has any. None to look into every file.
    extended: Mapping[str, tuple[str, ...]] | None = None

    @cached_property
    def heirs(self) -> Mapping[str, Sequence[str]]:
        """By a simple name: the files that may extend or implement such a type."""
        extended = self.extended
        if extended is None:
            extended = {path: file.extended for path, file in self.files.items()}

        def inverted() -> dict[str, list[str]]:
            heirs: dict[str, list[str]] = {}
            for path, names in extended.items():
                for name in names:
                    heirs.setdefault(name, []).append(path)
            return heirs

        # In a tuple, the same object is equal at a glance.
        return self.texts.remember(("heirs",), (extended,), inverted)

    @cached_property
    def marked_paths(self) -> Sequence[str]:
        paths = self.files if self.maybe_marked is None else self.maybe_marked
        return [path for path in paths if self.files[path].markers]

    @cached_property
    def java_paths(self) -> list[str]:
        return list(self.texts.keys) or [path for path in self.files if is_java(path)]

    @cached_property
    def configuration_paths(self) -> list[str]:
        return list(filter(is_configuration, self.files))

    def edited_since(self, earlier: "Codebase") -> set[str] | None:
        """The Java files whose text differs, or None if that may not be all.

        So the same files are there, the same are tests, and they extend the same types.
        """
        if (earlier.java_paths, earlier.extended) != (self.java_paths, self.extended):
            return None
        paths = differing(earlier.texts.keys, self.texts.keys)
        # What an unparsed file was like is lost once it is written again.
        if len(paths) > _MOST_EDITED or any(map(earlier._is_unparsed, paths)):
            return None
        return paths if all(earlier.is_test(p) == self.is_test(p) for p in paths) else None

    def in_passing(self, paths: Collection[str]) -> PassingFiles:
        if isinstance(self.files, LazyFiles):
            return PassingFiles(self.files.held(paths))
        return PassingFiles({path: self.files[path] for path in paths})

    def is_test(self, path: str) -> bool:
        if self._is_unparsed(path):
            return is_test_by_head(path, self.texts.read(path), self.texts.settings)
        return path in self.files and self.files[path].is_test

    def find(self, end: CodeEnd) -> Element | None:
        """None for a file too."""
        if isinstance(end, FileEnd) or not (file := self.files.get(end.path)):
            return None
        if isinstance(end, FieldEnd):
            return next((each for each in file.fields if each.full_name == end.name), None)
        return file.named(end.name)

    def fingerprint_of(self, end: CodeEnd) -> str | None:
        """None if it does not exist."""
        found = self.files.get(end.path) if isinstance(end, FileEnd) else self.find(end)
        return (found.fingerprint or None) if found else None

    def has(self, end: CodeEnd) -> bool:
        return self.fingerprint_of(end) is not None

    def with_fingerprint(self, fingerprint: str) -> list[CodeEnd]:
        """Methods and types. This looks into every file."""
        return self._by_fingerprint.get(fingerprint, [])

    def main_end(self, path: str) -> CodeEnd:
        """What a link to a whole file means."""
        main_type = self.files[path].main_type(path.rpartition("/")[2].removesuffix(".java"))
        return code_end(path, main_type.full_name if main_type else "")

    def line_of(self, end: CodeEnd) -> int:
        element = self.find(end)
        return element.name_at.line if element else 1

    def __iter__(self) -> Iterator[tuple[str, Declaration]]:
        return ((path, each) for path, file in self.files.items() for each in file.declarations)

    def _is_unparsed(self, path: str) -> bool:
        return isinstance(self.files, LazyFiles) and self.files.is_unparsed(path)

    @cached_property
    def _by_fingerprint(self) -> dict[str, list[CodeEnd]]:
        ends: dict[str, list[CodeEnd]] = {}
        for path, each in self:
            if each.kind != "anonymous":
                ends.setdefault(each.fingerprint, []).append(code_end(path, each.full_name))
        return ends
