"""`reqlens.toml` and its defaults."""

import codecs
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import regex

from reqlens.problems import InputError
from reqlens.settings.reading import ReadingSettings
from reqlens.settings.section import Section
from reqlens.text import DEFAULT_LEGACY_ENCODING, decode

SETTINGS_FILE = "reqlens.toml"

Severity = Literal["error", "warning", "information", "hint"]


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


class Settings(Section, frozen=True):
    version: Literal[1] = 1
    requirements: tuple[str, ...] | str = ()
    encoding: str = DEFAULT_LEGACY_ENCODING
    model: str = ""
    java: JavaSettings = JavaSettings()
    reading: ReadingSettings = ReadingSettings()
    suggestions: SuggestionSettings = SuggestionSettings()
    untraced: UntracedSettings = UntracedSettings()
    check: CheckSettings = CheckSettings()

    def __post_init__(self) -> None:
        try:
            codecs.lookup(self.encoding)
        except LookupError as error:
            raise ValueError(f"`encoding` names no known encoding: {self.encoding}") from error

    @property
    def requirement_paths(self) -> tuple[str, ...]:
        return (self.requirements,) if isinstance(self.requirements, str) else self.requirements


def load_settings(root: Path, overrides: Mapping[str, Any] | None = None) -> Settings:
    """Read the root's settings. `overrides` has the file's shape and wins over it."""
    file = root / SETTINGS_FILE
    try:
        table = tomllib.loads(decode(file.read_bytes())) if file.exists() else {}
        settings = msgspec.convert(table, Settings)
    except (OSError, tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"{SETTINGS_FILE}: {_explain(error)}") from error
    if not overrides:
        return settings
    try:
        return msgspec.convert(_merge(table, overrides), Settings)
    except msgspec.ValidationError as error:
        raise InputError(f"editor settings: {_explain(error)}") from error


def _merge(table: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(table)
    for key, value in overrides.items():
        if isinstance(value, Mapping) and isinstance(inner := table.get(key, {}), Mapping):
            merged[key] = _merge(inner, value)
        elif value is not None:
            merged[key] = value
    return merged


def _explain(error: Exception) -> str:
    message = str(error).replace("Object contains unknown field", "unknown setting")
    return message.replace("Invalid enum value", "no such choice as").replace(" - at `$.", " at `")
