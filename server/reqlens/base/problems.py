"""What can be wrong with the user's input."""

from typing import Literal

from msgspec import Struct


class InputError(Exception):
    """Input that nothing can be done with. The message is one line, written for the user."""


class Finding(Struct, frozen=True):
    """A flaw in one file, reported while everything else keeps working."""

    path: str
    line: int | None
    code: str
    message: str
    severity: Literal["error", "warning"] = "error"
    # The id of the requirement that it is about, where a baseline must tell it from others.
    requirement: str = ""

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.message}"
