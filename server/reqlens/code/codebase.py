"""All code of a workspace, and ways to find a link's end in it."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain

from reqlens.code.ends import CodeEnd, FieldEnd, FileEnd, code_end
from reqlens.code.loader import is_java
from reqlens.code.model import CodeFile, Declaration, Element


@dataclass(frozen=True, eq=False)
class Codebase:
    """On the command line a file is parsed when it is first looked into, so look into few."""

    # Sorted by path, so that no result depends on the order in which files were edited. Beside
    # all Java it has the other files that are tagged or decided on.
    files: Mapping[str, CodeFile] = field(default_factory=dict)

    @cached_property
    def marked_paths(self) -> Sequence[str]:
        """No other file has a marker."""
        return [path for path, file in self.files.items() if file.markers]

    @cached_property
    def java_paths(self) -> list[str]:
        return [path for path in self.files if is_java(path)]

    def is_test(self, path: str) -> bool:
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

    @cached_property
    def method_count(self) -> int:
        return sum(declaration.is_method for _, declaration in self)

    # Graphs and matrices know a declaration by its number: its place in `declarations`.

    @cached_property
    def declarations(self) -> tuple[Declaration, ...]:
        return tuple(chain.from_iterable(file.declarations for file in self.files.values()))

    @cached_property
    def paths(self) -> list[str]:
        return list(self.files)

    @cached_property
    def starts(self) -> list[int]:
        """The number of each file's first declaration, and then the count of all."""
        return [0, *accumulate(len(file.declarations) for file in self.files.values())]

    def numbers_in(self, path: str) -> range:
        index = bisect_right(self.paths, path) - 1
        if index < 0 or self.paths[index] != path:
            return range(0)
        return range(self.starts[index], self.starts[index + 1])

    def number_of(self, end: CodeEnd) -> int | None:
        file = self.files.get(end.path)
        place = file.place_of(end.name) if file else None
        return None if place is None else self.numbers_in(end.path)[place]

    def path_at(self, number: int) -> str:
        return self.paths[bisect_right(self.starts, number) - 1]

    def end_at(self, number: int) -> CodeEnd:
        return code_end(self.path_at(number), self.declarations[number].full_name)

    @cached_property
    def _by_fingerprint(self) -> dict[str, list[CodeEnd]]:
        ends: dict[str, list[CodeEnd]] = {}
        for path, each in self:
            if each.kind != "anonymous":
                ends.setdefault(each.fingerprint, []).append(code_end(path, each.full_name))
        return ends
