"""What all sections of `reqlens.toml` have in common."""

from msgspec import Struct


class Section(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """A table of settings. A misspelt key is an error, never a silent default."""
