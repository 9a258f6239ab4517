"""What reqlens keeps of a Java file. It depends on the file's text alone, so it can be cached."""

from functools import lru_cache
from operator import attrgetter, indexOf
from sys import intern
from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from reqlens.base.text import Position

Kind = Literal[
    "method", "constructor", "class", "interface", "enum", "record", "annotation", "anonymous"
]
Visibility = Literal["public", "protected", "package", "private"]

_FULL_NAME = attrgetter("full_name")


@lru_cache(maxsize=1 << 14)
def _shared(position: Position) -> Position:
    return position


def arity_of(method_name: str) -> int:
    return 0 if method_name.endswith("()") else method_name.count(",") + 1


class Declaration(Struct, frozen=True, array_like=True, gc=False):
    """A method, a constructor or a type."""

    kind: Kind
    name: str
    # `pkg.Type#name(ParamTypes)` or `pkg.Type`. Unique in its file.
    full_name: str
    # The full name of the enclosing type, or "".
    owner: str
    name_at: Position
    # Where the annotations and modifiers begin.
    start: Position
    # The lines that it covers, with the comment above it.
    first_line: int
    last_line: int
    # The comment above it, as plain prose.
    doc: str
    # These three are distinct items joined by spaces, which takes far less memory than tuples.
    # For a type they cover what lies outside its methods: fields, constants and annotations.
    identifiers: str
    strings: str
    # `name` for an unqualified call, `.name` for a qualified one, `+Type` for a constructor.
    calls: str
    # The comments inside it.
    comments: str
    supertypes: tuple[str, ...]
    visibility: Visibility
    is_static: bool
    is_override: bool
    has_body: bool
    # False for plain accessors, constructors that only assign, and their like.
    has_logic: bool
    is_generated: bool
    # Whether the grammar stumbled inside it. Some valid Java does that too.
    is_damaged: bool
    token_count: int
    fingerprint: str

    def __post_init__(self) -> None:
        # These repeat so often that sharing them saves a fifth of what all declarations take.
        force_setattr(self, "name", intern(self.name))
        force_setattr(self, "owner", intern(self.owner))
        force_setattr(self, "name_at", _shared(self.name_at))
        force_setattr(self, "start", _shared(self.start))

    @property
    def is_method(self) -> bool:
        return self.kind == "method" or self.kind == "constructor"

    @property
    def owner_name(self) -> str:
        """The enclosing type's simple name."""
        return self.owner.rpartition(".")[2]

    @property
    def arity(self) -> int:
        return arity_of(self.full_name)


class Marker(Struct, frozen=True, array_like=True, gc=False):
    """One requirement id that a comment or an annotation ties to the code."""

    # The id as written, with its revision if it has one.
    requirement: str
    at: Position
    # The full name of the marked declaration, or "" in a file that declares nothing.
    target: str
    dialect: str
    # What the marker says that the code is, such as `impl` or `utest`. "" where it does not say.
    role: str = ""
    revision: int | None = None


class JavaFile(Struct, frozen=True, array_like=True, gc=False):
    package: str
    # In source order, so a type comes before its members.
    declarations: tuple[Declaration, ...]
    markers: tuple[Marker, ...]
    imports_test_framework: bool
    is_damaged: bool
    # Only a file with no type is linked as a whole, so only such a file has one.
    fingerprint: str = ""

    def named(self, full_name: str) -> Declaration | None:
        place = self.place_of(full_name)
        return None if place is None else self.declarations[place]

    def place_of(self, full_name: str) -> int | None:
        try:
            return indexOf(map(_FULL_NAME, self.declarations), full_name)
        except ValueError:
            return None

    def around(self, line: int) -> Declaration | None:
        """The declaration named on that line, else the innermost one that covers it."""
        covering = [
            each
            for each in reversed(self.declarations)
            if each.first_line <= line <= each.last_line and each.kind != "anonymous"
        ]
        named_here = (each for each in covering if each.name_at.line == line)
        return next(named_here, covering[0] if covering else None)

    def main_type(self, file_stem: str) -> Declaration | None:
        """The top-level type that the file is named after, else its first."""
        types = [each for each in self.declarations if not each.owner and not each.is_method]
        return next((each for each in types if each.name == file_stem), types[0] if types else None)
