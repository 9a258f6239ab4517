"""Records what the names in reached code stand for, and notices when that changes."""

import re
from collections.abc import Iterable, Sequence, Set
from functools import cached_property, lru_cache
from itertools import pairwise

from reqlens.code.codebase import Codebase
from reqlens.code.java.anatomy import Anatomy
from reqlens.code.java.shapes import Shape
from reqlens.links.files import JavaPaths

_TYPE_NAME = re.compile(r"[A-Z][A-Z\d]*[a-z]\w*")
_SOURCE_ROOT = re.compile(r"^.*?/src/[^/]+/java/")
_PACKAGE = re.compile(r"(?:[a-z_][\w$]*\.)*")


class Imports:
    """A project's own type is recorded without its package if it can be, so that it may move."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._paths = JavaPaths(codebase)

    def recorded(self, file: Anatomy, shape: Shape) -> tuple[str, ...]:
        found = [f"{each}.*" for each in file.wildcards]
        for name in _names_in([shape]):
            if name in file.imports:
                found += [self._shortened(each) or each for each in file.imports[name]]
            elif len(self._paths.namesakes(f"{name}.java")) == 1:
                found.append(name)
        return tuple(found)

    def unimported(self, file: Anatomy, shape: Shape) -> tuple[str, ...]:
        """The names of a library's types that a new type of the project would hide."""
        names = filter(_TYPE_NAME.fullmatch, _names_in([shape]).difference(file.imports))
        folders = tuple(f"/{each.replace('.', '/')}/" for each in file.wildcards)
        return tuple(
            name
            for name in names
            if not self.hidden(name, file.path) and not declares(file, name)
            if not any(_folder(e).endswith(folders) for e in self._paths.namesakes(f"{name}.java"))
        )

    def hidden(self, names: str, path: str) -> list[str]:
        """Those of these, joined by spaces, that name a file in this one's package."""
        package = self._packages.get(_package_folder(path.rpartition("/")[0]), {})
        if package.keys().isdisjoint(names.split()):
            return []
        is_test = self._codebase.is_test
        return [
            name
            for name in names.split()
            if any(is_test(path) or not is_test(each) for each in package.get(name, ()))
        ]

    @cached_property
    def _packages(self) -> dict[str, dict[str, list[str]]]:
        """The paths of each package's files, by their names."""
        paths = self._codebase.java_paths

        def grouped() -> dict[str, dict[str, list[str]]]:
            found: dict[str, dict[str, list[str]]] = {}
            for path in paths:
                folder, _, name = path.removesuffix(".java").rpartition("/")
                found.setdefault(_package_folder(folder), {}).setdefault(name, []).append(path)
            return found

        return self._codebase.texts.remember(("packages",), paths, grouped)

    def changed(
        self, recorded: Sequence[str], file: Anatomy, shapes: Iterable[Shape], reached: Set[str]
    ) -> list[str]:
        """The names that mean something else today. `reached` are the paths in the reach."""
        wildcards = {each.removesuffix(".*") for each in recorded if each.endswith(".*")}
        by_name: dict[str, list[str]] = {}
        for each in recorded:
            by_name.setdefault(each.rpartition(".")[2], []).append(each)

        def is_as_before(imported: str) -> bool:
            before = by_name.get(imported.rpartition(".")[2])
            if not before:
                return imported.rpartition(".")[0] in wildcards
            return imported in before or self._shortened(imported, reached) in before

        def needs_no_import(before: str) -> bool:
            packages = (file.package, *file.wildcards)
            in_sight = {*packages, *(self._shortened(each) for each in packages), ""}
            return before.rpartition(".")[0] in in_sight

        names = [
            name
            for name in _names_in(shapes)
            if not all(map(is_as_before, file.imports.get(name, ())))
            or (name not in file.imports and not all(map(needs_no_import, by_name.get(name, ()))))
        ]
        # Code that still compiles did not need a wildcard that is gone, unless another took over.
        if set(file.wildcards) - wildcards:
            names += [f"{each}.*" for each in wildcards.difference(file.wildcards)]
        return sorted(names)

    def _shortened(self, imported: str, reached: Set[str] = frozenset()) -> str | None:
        """Without the package, if it is the project's only type of that name, or a reached one."""
        package = match[0] if (match := _PACKAGE.match(imported)) else ""
        rest = imported.removeprefix(package)
        name = rest.partition(".")[0] + ".java"
        paths = self._paths.namesakes(name)
        meant = [
            each for each in paths if f"/{each}".endswith(f"/{package.replace('.', '/')}{name}")
        ]
        return rest if meant and (len(paths) == 1 or not reached.isdisjoint(meant)) else None


def _folder(path: str) -> str:
    return f"/{path}".rpartition("/")[0] + "/"


@lru_cache(maxsize=1 << 14)
def _package_folder(folder: str) -> str:
    """The same in every module and source root."""
    return _SOURCE_ROOT.sub("/", f"/{folder}/")


def declares(file: Anatomy, name: str) -> bool:
    return any(name in each.nested for each in file.types.values())


def _names_in(shapes: Iterable[Shape]) -> set[str]:
    """The words that no dot comes before."""
    words = {
        token
        for shape in shapes
        for before, token in pairwise([b"", *shape.tokens])
        if before != b"." and token != b"*"
    }
    return {each.decode(errors="replace") for each in words}
