"""How requirement files are read."""

from reqlens.settings.section import Section


class ReadingSettings(Section, frozen=True):
    """The `[reading]` table."""
