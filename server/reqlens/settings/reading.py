"""How requirement files are read."""

import regex

from reqlens.settings.section import Section

# One name, or a list of them.
Names = tuple[str, ...] | str


def as_names(names: Names) -> tuple[str, ...]:
    return tuple(filter(None, [names] if isinstance(names, str) else names))


class ColumnSettings(Section, frozen=True):
    """The names of a table's columns, a ReqIF file's attributes or a JSON record's keys."""

    id: str = ""
    title: str = ""
    # Several are joined.
    text: Names = ()
    status: str = ""
    type: str = ""
    parent: str = ""


class ReadingSettings(Section, frozen=True):
    """The `[reading]` table."""

    # What an id looks like in Markdown, Word and Gherkin tags.
    id_pattern: str = ""
    separator: str = ""
    sheet: Names = ()
    columns: ColumnSettings = ColumnSettings()
    statuses: Names = ()
    skip_statuses: Names = ()
    types: Names = ()
    skip_types: Names = ()

    def __post_init__(self) -> None:
        try:
            regex.compile(self.id_pattern)
        except regex.error as error:
            raise ValueError(f"`id-pattern` is not a regular expression: {error}") from error
        if len(self.separator) > 1 or self.separator in ('"', "\n", "\r"):
            raise ValueError('`separator` must be one character, such as ";" or "\\t"')
