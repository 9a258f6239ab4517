"""What reqlens keeps of a file of code."""

from operator import attrgetter, indexOf
from typing import Literal

import msgspec
from msgspec import Struct

from reqlens.base.text import Position

DeclarationKind = Literal[
    "method", "constructor", "class", "interface", "enum", "record", "annotation", "anonymous"
]
Visibility = Literal["public", "protected", "package", "private"]

_FULL_NAME = attrgetter("full_name")


def arity_of(method_name: str) -> int:
    return 0 if method_name.endswith("()") else method_name.count(",") + 1


class Element(Struct, frozen=True, array_like=True, gc=False):
    """Anything with a name that a link can end in. Of a field, no more than this is kept."""

    name: str
    # As in `code.ends`. Unique in its file.
    full_name: str
    name_at: Position
    # Where the annotations and modifiers begin.
    start: Position
    last_line: int
    token_count: int
    fingerprint: str


class Declaration(Element, frozen=True):
    """A method, a constructor or a type."""

    kind: DeclarationKind
    # The full name of the enclosing type, or "".
    owner: str
    # That of the comment above it, if it has one.
    first_line: int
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
    # Whether a request, an event, a command or a schedule starts it.
    is_triggered: bool
    # False for plain accessors, constructors that only assign, and their like.
    has_logic: bool
    is_generated: bool
    # Whether the grammar stumbled inside it. Some valid Java does that too.
    is_damaged: bool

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
    marked: str
    dialect: str
    # What the marker says that the code is, such as `impl` or `utest`. "" where it does not say.
    role: str = ""
    revision: int | None = None
    # An OpenFastTrace tag can have a `name~revision`, and need coverage itself.
    own_id: str = ""
    needs: tuple[str, ...] = ()


class CodeFile(Struct, frozen=True, array_like=True, gc=False):
    """Only Java declares anything. Another file has just its markers and its fingerprint."""

    package: str = ""
    # In source order, so a type comes before its members.
    declarations: tuple[Declaration, ...] = ()
    # A list of `Element` as MessagePack. Fields are many, and few are ever looked at.
    packed_fields: bytes = b""
    # The full names of those that an annotation sets a rule for, joined by spaces.
    ruled_fields: str = ""
    markers: tuple[Marker, ...] = ()
    # What looks like an id and is no marker: its `id_key`, and its declaration's place above.
    cited: tuple[tuple[str, int], ...] = ()
    is_test: bool = False
    imports_test_framework: bool = False
    is_damaged: bool = False
    # Only a file with no type is linked as a whole, so only such a file has one.
    fingerprint: str = ""
    # Why it could not be read, as the rest of a sentence that starts with its name.
    flaw: str = ""
    # The simple names that its text seems to extend. A file that is not parsed gives the same.
    extended: tuple[str, ...] = ()

    @property
    def fields(self) -> list[Element]:
        return _FIELDS.decode(self.packed_fields) if self.packed_fields else []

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


_FIELDS = msgspec.msgpack.Decoder(list[Element])
