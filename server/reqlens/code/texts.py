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
    # By path: what stands for its content, in the order of the paths.
    # A file without one never changes.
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


def is_plain(content: bytes) -> bool:
    """Whether it takes no decoding, and so has the digest of its text."""
    return content.isascii() and b"\r" not in content and b"\0" not in content


def digest_of_text(text: str) -> str:
    """Of decoded text, so it is the same whatever the encoding and the line ends."""
    return digest_of_bytes(text.encode(errors="replace"))


def digest_of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
