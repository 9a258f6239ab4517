"""Gives each declaration a number, by which graphs and matrices know it.

A declaration keeps its number through edits. A new one takes the next, and the number of one that
is gone is never used again. So an edit leaves all that is known about other files valid.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from reqlens.base.cancellation import checkpoint
from reqlens.base.overlay import overlaid
from reqlens.code.ends import CodeEnd, code_end, without_parameters
from reqlens.code.model import CodeFile

Numbers = NDArray[np.int32]
Flags = NDArray[np.bool_]

_FACTS = np.dtype(
    [
        ("file", np.int32),
        # The type around it and the top-level type, or -1. A top-level type is its own.
        ("owner", np.int32),
        ("top", np.int32),
        ("tokens", np.int32),
        ("is_live", np.bool_),
        ("is_test", np.bool_),
        ("is_method", np.bool_),
        ("is_anonymous", np.bool_),
        ("is_private", np.bool_),
        ("has_supertypes", np.bool_),
        # Production code with logic, which a person wrote.
        ("is_significant", np.bool_),
        # Such a method that a framework starts, with logic or not.
        ("is_triggered", np.bool_),
    ],
    align=True,
)


@dataclass(frozen=True, eq=False)
class Catalogue:
    # Each file's declarations in source order. A deleted file stays, and has none.
    numbers: Mapping[str, list[int]] = field(default_factory=dict)
    # These are by number, but for `paths`, which is by the fact `file`.
    names: list[str] = field(default_factory=list)
    facts: NDArray[np.void] = field(default_factory=lambda: np.zeros(0, _FACTS))
    paths: list[str] = field(default_factory=list)
    # By path, as in `CodeFile`. Only files that have some, or had.
    ruled_fields: Mapping[str, str] = field(default_factory=dict)
    # Likewise, with numbers for places. It stays the same object while it stays equal.
    cited: Mapping[str, list[tuple[str, int]]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.names)

    def path_at(self, number: int) -> str:
        return self.paths[int(self.facts["file"][number])]

    def end_at(self, number: int) -> CodeEnd:
        return code_end(self.path_at(number), self.names[number])

    def simple_name(self, number: int) -> str:
        return without_parameters(self.end_at(number)).rpartition("#")[2]

    def number_of(self, end: CodeEnd) -> int | None:
        numbers = self.numbers.get(end.path, ())
        return next((number for number in numbers if self.names[number] == end.name), None)

    def numbers_in(self, paths: Iterable[str]) -> Numbers:
        listed = (self.numbers.get(path, ()) for path in paths)
        return np.fromiter(chain.from_iterable(listed), np.int32)

    def flags(self, numbers: NDArray[np.integer] | list[int]) -> Flags:
        """For each number, whether it is one of these."""
        flags = np.zeros(len(self), np.bool_)
        flags[numbers] = True
        return flags

    def updated(self, files: Mapping[str, CodeFile]) -> "Catalogue":
        """With these files as they are now. An empty one stands for one that was deleted."""
        numbers: dict[str, list[int]] = {}
        new_names: list[str] = []
        new_paths: list[str] = []
        ruled: dict[str, str] = {}
        cited: dict[str, list[tuple[str, int]]] = {}
        rows = []
        for path, file in files.items():
            checkpoint()
            if path in self.numbers:
                index = self._index_of(path)
            else:
                index = len(self.paths) + len(new_paths)
                new_paths.append(path)
            numbers[path] = self._numbered(path, file, new_names)
            rows.append(np.fromiter(_facts(index, file, numbers[path]), _FACTS).tobytes())
            if file.ruled_fields or path in self.ruled_fields:
                ruled[path] = file.ruled_fields
            numbered = [(key, numbers[path][place]) for key, place in file.cited]
            if numbered != self.cited.get(path, []):
                cited[path] = numbered
        names = self.names + new_names if new_names else self.names
        paths = self.paths + new_paths if new_paths else self.paths
        facts = np.zeros(len(names), _FACTS)
        # As plain bytes they are copied ten times faster.
        facts.view(np.uint8)[: self.facts.nbytes] = self.facts.view(np.uint8)
        all_ruled = overlaid(self.ruled_fields, ruled)
        all_cited = overlaid(self.cited, cited) if cited else self.cited
        updated = Catalogue(
            overlaid(self.numbers, numbers), names, facts, paths, all_ruled, all_cited
        )
        gone = self.numbers_in(files)
        facts["is_live"][gone] = facts["is_significant"][gone] = False
        facts["is_triggered"][gone] = False
        facts[updated.numbers_in(files)] = np.frombuffer(b"".join(rows), _FACTS)
        return updated

    def _index_of(self, path: str) -> int:
        numbers = self.numbers[path]
        return int(self.facts["file"][numbers[0]]) if numbers else self.paths.index(path)

    def _numbered(self, path: str, file: CodeFile, new_names: list[str]) -> list[int]:
        """It adds to `new_names`. Code that became a test, or ceased to be one, is new."""
        was_test = self.facts["is_test"]
        known = {
            self.names[n]: n for n in self.numbers.get(path, ()) if was_test[n] == file.is_test
        }
        numbers, size = [], len(self)
        for declaration in file.declarations:
            number = known.pop(declaration.full_name, None)
            if number is None:
                number = size + len(new_names)
                new_names.append(declaration.full_name)
            numbers.append(number)
        return numbers


def _facts(index: int, file: CodeFile, numbers: list[int]) -> Iterator[tuple[int, ...]]:
    # Helpers for tests may lie among production code, so that several modules can use them.
    is_production = not file.is_test and not file.imports_test_framework
    types: dict[str, int] = {}
    top = -1
    for number, each in zip(numbers, file.declarations, strict=True):
        is_method = each.is_method
        if not each.owner:
            # Only a compact source file has methods outside a type.
            top = -1 if is_method else number
        yield (
            index,
            types.get(each.owner, -1),
            top,
            each.token_count,
            True,
            file.is_test,
            is_method,
            each.kind == "anonymous",
            each.visibility == "private",
            bool(each.supertypes),
            is_production and each.has_logic and not each.is_generated,
            is_production and is_method and each.is_triggered and not each.is_generated,
        )
        if not is_method:
            types[each.full_name] = number
