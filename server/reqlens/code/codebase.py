"""All Java files of a workspace, and ways to find a declaration among them."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain
from typing import Literal, NamedTuple

from reqlens.code.model import Declaration, JavaFile


class Target(NamedTuple):
    """The code side of a link. The name alone would not do: two modules may share it."""

    path: str
    # A declaration's full name, or "" for a file that has no type.
    name: str

    @property
    def level(self) -> Literal["method", "type", "requirement"]:
        """With no path, the name is the id of a lower-level requirement."""
        return "requirement" if not self.path else "method" if "#" in self.name else "type"

    @property
    def is_method(self) -> bool:
        return self.level == "method"

    @property
    def short_name(self) -> str:
        """`Type#method(ParamTypes)`, `Type`, the file's name, or a requirement's id."""
        if self.level == "requirement":
            return self.name
        owner, mark, member = self.name.partition("#")
        return owner.rpartition(".")[2] + mark + member or self.path.rpartition("/")[2]

    def and_enclosing(self) -> Iterator["Target"]:
        """Itself, and every shorter name that could be a type around it."""
        if self.level == "requirement":
            yield self
        else:
            yield from (Target(self.path, name) for name in (*enclosing_names(self.name), ""))


def enclosing_names(name: str) -> Iterator[str]:
    while name:
        yield name
        name = name.partition("#")[0] if "#" in name else name.rpartition(".")[0]


@dataclass(frozen=True, eq=False)
class Codebase:
    # Sorted by path, so that no result depends on the order in which files were edited.
    files: Mapping[str, JavaFile] = field(default_factory=dict)
    test_paths: Set[str] = frozenset()

    def find(self, target: Target) -> Declaration | None:
        file = self.files.get(target.path)
        return file.named(target.name) if file else None

    def fingerprint_of(self, target: Target) -> str | None:
        """None if the target does not exist."""
        if not target.name:
            return self.files[target.path].fingerprint if target.path in self.files else None
        declaration = self.find(target)
        return declaration.fingerprint if declaration else None

    def with_fingerprint(self, fingerprint: str) -> list[Target]:
        return [self.target_at(number) for number in self._by_fingerprint.get(fingerprint, ())]

    def main_target(self, path: str) -> Target:
        """What a link to a whole file means."""
        main_type = self.files[path].main_type(path.rpartition("/")[2].removesuffix(".java"))
        return Target(path, main_type.full_name if main_type else "")

    def line_of(self, target: Target) -> int:
        declaration = self.find(target)
        return declaration.name_at.line if declaration else 1

    def __iter__(self) -> Iterator[tuple[str, Declaration]]:
        return ((path, each) for path, file in self.files.items() for each in file.declarations)

    @cached_property
    def method_count(self) -> int:
        return sum(declaration.is_method for declaration in self.declarations)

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

    def number_of(self, target: Target) -> int | None:
        file = self.files.get(target.path)
        place = file.place_of(target.name) if file else None
        return None if place is None else self.numbers_in(target.path)[place]

    def path_at(self, number: int) -> str:
        return self.paths[bisect_right(self.starts, number) - 1]

    def target_at(self, number: int) -> Target:
        return Target(self.path_at(number), self.declarations[number].full_name)

    @cached_property
    def _by_fingerprint(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, declaration in enumerate(self.declarations):
            if declaration.kind != "anonymous":
                numbers.setdefault(declaration.fingerprint, []).append(number)
        return numbers
