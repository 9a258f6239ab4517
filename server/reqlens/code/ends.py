"""The kinds of code that a link can end in."""

from collections.abc import Iterator

from msgspec import Struct


class _NamedEnd(Struct, frozen=True, array_like=True, gc=False):
    # The name alone would not do: two modules may share it.
    path: str
    name: str

    @property
    def short_name(self) -> str:
        """Without the package and any outer types."""
        owner, mark, member = self.name.partition("#")
        return owner.rpartition(".")[2] + mark + member


class MethodEnd(_NamedEnd, frozen=True, tag="method"):
    """A method or a constructor, named `pkg.Type#name(ParamTypes)`."""


class FieldEnd(_NamedEnd, frozen=True, tag="field"):
    """A field or an enum's constant, named `pkg.Type#name`."""


class TypeEnd(_NamedEnd, frozen=True, tag="type"):
    """Named `pkg.Type`."""


class FileEnd(Struct, frozen=True, array_like=True, gc=False, tag="file"):
    """A file that declares no type, such as a build script."""

    path: str

    @property
    def name(self) -> str:
        """Stored files and rows of output give a file no name beside its path."""
        return ""

    @property
    def short_name(self) -> str:
        return self.path.rpartition("/")[2]


CodeEnd = MethodEnd | FieldEnd | TypeEnd | FileEnd


def code_end(path: str, name: str) -> CodeEnd:
    """From the two strings that stand for it in stored files and in the protocol."""
    if not name:
        return FileEnd(path)
    if "#" not in name:
        return TypeEnd(path, name)
    return MethodEnd(path, name) if "(" in name else FieldEnd(path, name)


def without_parameters(end: CodeEnd) -> str:
    """Its short name, as overloads share it."""
    return end.short_name.partition("(")[0]


def and_enclosing(end: CodeEnd) -> Iterator[CodeEnd]:
    """Itself, every shorter name that could be a type around it, and its file."""
    for name in enclosing_names(end.name):
        yield code_end(end.path, name)
    yield FileEnd(end.path)


def enclosing_names(name: str) -> Iterator[str]:
    while name:
        yield name
        name = name.partition("#")[0] if "#" in name else name.rpartition(".")[0]
