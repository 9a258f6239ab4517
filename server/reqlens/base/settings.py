"""`reqlens.toml` and its defaults."""

import codecs
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import regex

from reqlens.base.confinement import read_regular
from reqlens.base.problems import InputError, Severity
from reqlens.base.text import decode

SETTINGS_FILE = "reqlens.toml"

# One name, or a list of them.
Names = tuple[str, ...] | str
UnitName = Literal["auto", "statements", "items", "sections"]


def as_names(names: Names) -> tuple[str, ...]:
    return tuple(filter(None, [names] if isinstance(names, str) else names))


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """A table of settings. A misspelt key is an error, never a silent default."""


class JavaSettings(Section, frozen=True):
    exclude: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    marker: str = ""

    def __post_init__(self) -> None:
        try:
            groups = regex.compile(self.marker).groups
        except regex.error as error:
            raise ValueError(f"`marker` is not a regular expression: {error}") from error
        if self.marker and groups != 1:
            raise ValueError("`marker` needs exactly one group, in parentheses, around the id")


class ColumnSettings(Section, frozen=True):
    """The names of a table's columns, a ReqIF file's attributes or a JSON record's keys."""

    id: str = ""
    title: str = ""
    # Several are joined.
    text: Names = ()
    status: str = ""
    type: str = ""
    parent: str = ""


class FileSettings(Section, frozen=True):
    """What a person has settled about a file or a folder whose reading was a guess."""

    # What one requirement is, where it has no id.
    unit: UnitName = "auto"
    # The titles of the sections that hold requirements, and of those that hold none.
    sections: Names = ()
    skip_sections: Names = ()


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
    # By the path of a file or a folder.
    files: dict[str, FileSettings] = {}

    def __post_init__(self) -> None:
        try:
            regex.compile(self.id_pattern)
        except regex.error as error:
            raise ValueError(f"`id-pattern` is not a regular expression: {error}") from error
        if len(self.separator) > 1 or self.separator in ('"', "\n", "\r"):
            raise ValueError('`separator` must be one character, such as ";" or "\\t"')


class SuggestionSettings(Section, frozen=True):
    # The least probability at which a link is suggested.
    cutoff: Annotated[float, msgspec.Meta(ge=0.01, le=1)] = 0.08
    history: bool = True


class UntracedSettings(Section, frozen=True):
    severity: Severity = "information"
    scope: Literal["workspace", "open-files", "off"] = "workspace"
    exempt: tuple[str, ...] = ()


class CheckSettings(Section, frozen=True):
    require_tests: bool = False
    require_confirmed_code: bool = False
    require_levels: bool = False
    require_watched: bool = True


class Settings(Section, frozen=True):
    version: Literal[1] = 1
    requirements: tuple[str, ...] | str = ()
    # Highest first. Each is a pattern, or several, for a requirement's id, type or path.
    levels: tuple[Names, ...] = ()
    # Of files that are not Unicode. "" has it detected.
    encoding: str = ""
    model: str = ""
    java: JavaSettings = JavaSettings()
    reading: ReadingSettings = ReadingSettings()
    suggestions: SuggestionSettings = SuggestionSettings()
    untraced: UntracedSettings = UntracedSettings()
    check: CheckSettings = CheckSettings()

    def __post_init__(self) -> None:
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError as error:
            raise ValueError(f"`encoding` names no known encoding: {self.encoding}") from error
        if len(self.levels) == 1 or not all(map(as_names, self.levels)):
            raise ValueError('`levels` needs two patterns or more, such as ["BR-*", "SR-*"]')

    @property
    def requirement_paths(self) -> tuple[str, ...]:
        return (self.requirements,) if isinstance(self.requirements, str) else self.requirements


def load_settings(root: Path, overrides: Mapping[str, Any] | None = None) -> Settings:
    """Read the root's settings. `overrides` has the file's shape and wins over it."""
    file = root / SETTINGS_FILE
    try:
        text = decode(read_regular(file)) if file.exists() else ""
        table = tomllib.loads(text)
    except (OSError, InputError) as error:
        raise InputError(f"{SETTINGS_FILE}: {error}") from error
    except tomllib.TOMLDecodeError as error:
        from reqlens.base.setting_errors import explain_syntax

        raise InputError(f"{SETTINGS_FILE}: {explain_syntax(error, text)}") from error
    settings = _checked(table, SETTINGS_FILE)
    return _checked(_merge(table, overrides), "editor settings") if overrides else settings


def _checked(table: Mapping[str, Any], origin: str) -> Settings:
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        # Sound settings should not pay for its imports.
        from reqlens.base.setting_errors import explain_content

        raise InputError(f"{origin}: {explain_content(error, table, Settings)}") from error


def _merge(table: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(table)
    for key, value in overrides.items():
        if isinstance(value, Mapping) and isinstance(inner := table.get(key, {}), Mapping):
            merged[key] = _merge(inner, value)
        elif value is not None:
            merged[key] = value
    return merged
