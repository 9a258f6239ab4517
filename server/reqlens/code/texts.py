"""The text of Java files, which `CodeFile` does not keep."""

import hashlib
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from reqlens.base.settings import Settings

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Texts:
    # "" for a file that cannot be read.
    read: Callable[[str], str] = lambda _: ""
    settings: Settings = field(default_factory=Settings)
    # By path: what stands for its content. A file without one never changes.
    keys: Mapping[str, bytes] = field(default_factory=dict)
    # Shared with earlier and later states of the workspace.
    remembered: dict[Hashable, tuple[object, Any]] = field(default_factory=dict)

    def digest_of(self, path: str) -> str:
        return self.remember(path, self.keys.get(path), lambda: digest_of_text(self.read(path)))

    def remember(self, subject: Hashable, inputs: object, compute: Callable[[], Value]) -> Value:
        """Computes again only if the inputs differ from the last ones for this subject."""
        last = self.remembered.get(subject)
        if last is None or last[0] != inputs:
            last = self.remembered[subject] = (inputs, compute())
        value: Value = last[1]
        return value


def digest_of_plain(content: bytes) -> str:
    """That of its text, if that takes no decoding. Else empty."""
    is_plain = content.isascii() and b"\r" not in content and b"\0" not in content
    return hashlib.sha256(content).hexdigest()[:16] if is_plain else ""


def digest_of_text(text: str) -> str:
    """Of decoded text, so it is the same whatever the encoding and the line ends."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
