"""What can be wrong with the user's input, or with the links in it."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning", "information", "hint"]


class InputError(Exception):
    """Input that nothing can be done with. The message is one line, written for the user."""


class Underline(Struct, frozen=True, gc=False):
    """Some text within a line. `column` and `wide` are those of its `Position`."""

    text: str
    column: int
    wide: str


class Finding(Struct, frozen=True, gc=False):
    """One complaint, the same for the editor, the gate and the report."""

    path: str
    line: int | None
    # The rule that it breaks.
    code: str
    message: str
    severity: Severity = "error"
    # These four say what it is about, in words that outlive an edit, as a baseline needs them.
    requirement: str = ""
    need: str = ""
    subject_name: str = ""
    subject_path: str = ""
    # None for the whole line.
    underline: Underline | None = None
    # Where one change made several links suspect: the requirement and the end's name of each.
    links: tuple[tuple[str, str], ...] = ()
    # Other places that it stands for.
    related: tuple["Finding", ...] = ()

    @property
    def location(self) -> str:
        return self.path if self.line is None else f"{self.path}:{self.line}"

    def __str__(self) -> str:
        return f"{self.location}: {self.message}"
