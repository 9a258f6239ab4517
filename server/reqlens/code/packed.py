"""Parsed files as a workspace holds them: in a seventh of the memory, until one is looked into."""

import zlib
from collections.abc import (
    Callable,
    Collection,
    ItemsView,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
    ValuesView,
)
from functools import cached_property, lru_cache

from msgspec import Struct, msgpack

from reqlens.code.model import CodeFile, Marker

_FILES = msgpack.Decoder(CodeFile)


class PackedFile(Struct, frozen=True, array_like=True, dict=True):
    data: bytes
    # As in `CodeFile`. These are asked of every file.
    package: str
    markers: tuple[Marker, ...]
    flaw: str
    extended: tuple[str, ...]

    @cached_property
    def opened(self) -> CodeFile:
        return unpacked(self.data)


HeldFile = CodeFile | PackedFile


def packed(file: HeldFile) -> PackedFile:
    if isinstance(file, PackedFile):
        return file
    data = zlib.compress(msgpack.encode(file), 1)
    return PackedFile(data, file.package, file.markers, file.flaw, file.extended)


def opened(file: HeldFile) -> CodeFile:
    return file.opened if isinstance(file, PackedFile) else file


@lru_cache(maxsize=4)
def unpacked(data: bytes) -> CodeFile:
    return _FILES.decode(zlib.decompress(data))


class LazyFiles(Mapping[str, CodeFile]):
    """Opens a file when it is first looked into. One that is None is parsed then."""

    def __init__(
        self,
        files: Mapping[str, HeldFile | None],
        parse: Callable[[Sequence[str]], Iterable[HeldFile]],
    ) -> None:
        self._files = files
        self._parse = parse
        self._parsed: dict[str, HeldFile] = {}

    def __getitem__(self, path: str) -> CodeFile:
        return opened(self._files[path] or self.held([path])[path])

    def __contains__(self, path: object) -> bool:
        return path in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._files))

    def __len__(self) -> int:
        return len(self._files)

    def items(self) -> ItemsView[str, CodeFile]:
        self.held(self._files.keys())
        return super().items()

    def values(self) -> ValuesView[CodeFile]:
        self.held(self._files.keys())
        return super().values()

    def is_unparsed(self, path: str) -> bool:
        return path in self._files and not self._files[path] and path not in self._parsed

    def held(self, paths: Collection[str]) -> dict[str, HeldFile]:
        """Parses them together, and opens none."""
        if missing := [path for path in paths if self.is_unparsed(path)]:
            self._parsed.update(zip(missing, self._parse(missing), strict=True))
        return {path: self._files[path] or self._parsed[path] for path in paths}


class PassingFiles(Mapping[str, CodeFile]):
    """For work that passes through all files in order, and must leave none of them open."""

    def __init__(self, held: Mapping[str, HeldFile]) -> None:
        self.held = held

    def __getitem__(self, path: str) -> CodeFile:
        file = self.held[path]
        return unpacked(file.data) if isinstance(file, PackedFile) else file

    def __iter__(self) -> Iterator[str]:
        return iter(self.held)

    def __len__(self) -> int:
        return len(self.held)
