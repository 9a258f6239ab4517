"""Finds the code that a person means by a path and a line, or by a name."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.code.ends import CodeEnd, code_end
from reqlens.engine.sources import Sources

_PLACE = re.compile(r"(.+?):(\d{1,9})(?::\d+)?")
_MOST_NAMED = 4


def locate(sources: Sources, place: str, lost: Iterable[CodeEnd] = ()) -> CodeEnd:
    """For `PATH`, `PATH:LINE`, `Type` or `Type#method`. `lost` is code that no longer exists."""
    path, line = split_place(place)
    if line is not None:
        return code_at(sources, path, line)
    if place.endswith(".java"):
        path = relative_path(sources, place)
        gone = {each for each in lost if each.path == path and path not in sources.codebase.files}
        return _only(place, gone) if gone else code_at(sources, place, None)
    existing = (code_end(path, declaration.full_name) for path, declaration in sources.codebase)
    named = {each for each in (*lost, *existing) if _is_named(each, place)}
    if not named:
        raise InputError(f"{place} is no Java file, type or method under {sources.root}")
    return _only(place, named)


def split_place(place: str) -> tuple[str, int | None]:
    """A column after the line, as compilers print it, is ignored."""
    match = _PLACE.fullmatch(place)
    return (match[1], int(match[2])) if match else (place, None)


def code_at(sources: Sources, spelt: str, line: int | None) -> CodeEnd:
    """The method or else the type around a line. With no line, the file's main type."""
    codebase, path = sources.codebase, relative_path(sources, spelt)
    if path not in codebase.files:
        raise InputError(f"{spelt} {_why_unknown(sources, path)}")
    file = codebase.files[path]
    if line is None or not file.declarations:
        return codebase.main_end(path)
    if declaration := file.around(line):
        return code_end(path, declaration.full_name)
    raise InputError(f"line {line} of {path} is in no method or type")


def relative_path(sources: Sources, spelt: str) -> str:
    """A path counts from the root or, if nothing is there, from the current folder."""
    if spelt in sources.codebase.files:
        return spelt
    root, given = sources.root, spelt.replace("\\", "/")
    file = Path(os.path.normpath(root / given))
    if not os.path.lexists(file) and os.path.lexists(given):
        file = Path(os.path.normpath(Path(given).absolute()))
    with suppress(ValueError, OSError):
        if file.is_relative_to(root):
            return file.relative_to(root).as_posix()
        return file.resolve().relative_to(root.resolve()).as_posix()
    return file.as_posix()


def _why_unknown(sources: Sources, path: str) -> str:
    for problem in sources.file_problems:
        if problem.path == path:
            return problem.message
    if Path(path).is_absolute():
        return f"lies outside {sources.root}"
    if os.path.lexists(sources.root / path):
        return "is ignored or excluded" if path.endswith(".java") else "is no Java file"
    name = "/" + path.rpartition("/")[2].casefold()
    alike = [each for each in sources.codebase.paths if ("/" + each).casefold().endswith(name)]
    return "does not exist" + (f"; did you mean {alike[0]}?" if len(alike) == 1 else "")


def _is_named(end: CodeEnd, name: str) -> bool:
    wanted = "." + name.replace(" ", "")
    whole = "." + end.name
    return whole.endswith(wanted) or ("#" in name and whole.partition("(")[0].endswith(wanted))


def _only(place: str, ends: set[CodeEnd]) -> CodeEnd:
    if len(ends) > 1:
        names = sorted({each.name for each in ends})
        choices = " or ".join(names[:_MOST_NAMED]) if len(names) > 1 else "PATH:LINE"
        raise InputError(f"{place} is ambiguous: write {choices}")
    return ends.pop()
