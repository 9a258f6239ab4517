"""Changes to `reqlens.toml` that a user asks for in the editor."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import tomlkit
from msgspec import Struct, to_builtins

from reqlens.base.atomic import write_whole
from reqlens.base.confinement import insist_inside, read_regular
from reqlens.base.problems import InputError
from reqlens.base.settings import SETTINGS_FILE, FileSettings, load_settings
from reqlens.base.text import count, decode
from reqlens.features.requirements import label
from reqlens.requirements.columns import absent_names
from reqlens.requirements.file import Reading
from reqlens.requirements.formats import DOCUMENTS
from reqlens.requirements.loading import read_all


class Choice(Struct, frozen=True):
    # What was read, once it is recorded.
    summary: str = ""
    # Else the table's columns, among which the user must name the id and the text.
    columns: Sequence[str] = ()


@contextmanager
def editing_settings(root: Path) -> Iterator[tomlkit.TOMLDocument]:
    """Keeps the file's comments and layout."""
    file = root / SETTINGS_FILE
    insist_inside(root, file)
    try:
        data = read_regular(file) if file.exists() else b""
        settings = tomlkit.parse(decode(data))
        yield settings
    except (ValueError, AttributeError) as error:
        raise InputError(f"{SETTINGS_FILE} was not changed: mend it first") from error
    line_end = "\r\n" if b"\r\n" in data else "\n"
    write_whole(file, tomlkit.dumps(settings).replace("\n", line_end))


def choose_requirements(root: Path, files: Sequence[Path], columns: Mapping[str, str]) -> Choice:
    """Records the files in place of any others, but only if each of them gives requirements."""
    settings = load_settings(root, {"reading": {"columns": columns}})
    reading = Reading(root, settings, {})
    found = read_all(reading, files, [])
    paths = [reading.path_of(file) for file in files]
    for path in paths:
        own = [each for each in found.requirements if f"{each.path}/".startswith(f"{path}/")]
        if path in reading.headers and not columns and all(each.is_unstable for each in own):
            return Choice(columns=[name for name in reading.headers[path] if name.strip()])
        if not own:
            causes = (str(each) for each in found.problems if each.path == path)
            raise InputError(next(causes, f"{path}: no requirements") + ". Nothing was changed.")
    headers = [name for header in reading.headers.values() for name in header]
    # Those were named for an earlier choice. Formats such as ReqIF use them with no header.
    is_known = headers or all(file.suffix.lower() in DOCUMENTS for file in files)
    stale = list(absent_names(headers, settings.reading.columns)) if is_known else []
    with editing_settings(root) as document:
        document["requirements"] = [as_setting(file, root) for file in files]
        if columns or stale:
            named = document.setdefault("reading", {}).setdefault("columns", {})
            named.update(columns)
            for part in [part for part, name in named.items() if not name or name in stale]:
                del named[part]
            if not named:
                del document["reading"]["columns"]
            if not document["reading"]:
                del document["reading"]
    number = count(len(found.requirements), "requirement")
    return Choice(f"Read {number}. The first is {label(found.requirements[0], 60)}")


def settle_reading(root: Path, path: Path, choices: FileSettings) -> None:
    """Records how a file or a folder is read, but only if that gives requirements."""
    name = as_setting(path, root)
    entry = {key: value for key, value in to_builtins(choices).items() if value}
    settings = load_settings(root, {"reading": {"files": {name: to_builtins(choices)}}})
    reading = Reading(root, settings, {})
    found = read_all(reading, [path], [])
    if unknown := [title for (_, title), is_found in reading.titles.items() if not is_found]:
        raise InputError(f'{name} has no section "{unknown[0]}". Nothing was changed.')
    if not found.requirements:
        raise InputError(f"{name}: no requirements when read that way. Nothing was changed.")
    with editing_settings(root) as document:
        document.setdefault("reading", {}).setdefault("files", {})[name] = entry


def as_setting(path: Path, root: Path) -> str:
    """So that the file works in another checkout. On another drive, there is no such path."""
    return Path(os.path.relpath(path, root) if path.drive == root.drive else path).as_posix()
